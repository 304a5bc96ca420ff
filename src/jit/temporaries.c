/* Memory for the values that outlast a sweep, and for phis. It is a linear-scan allocator: a temporary is used again
 * once its value is dead, so that all of them together stay in the first-level cache.
 *
 * Where a sweep is no loop, and for a uniform phi, a temporary is a variable that LLVM turns back into SSA values. */
#include "jit/emitter.h"

enum { MOST_TRIED = 512 }; /* for one value, which keeps a huge shader from taking quadratic time */

/* A sweep stores each value as soon as it is made, so it cannot use what it may still have to load. */
static bool is_free(const emitter *self, const temporary *own) {
    uint32_t now = self->sweep.is_open ? self->sweep.start : self->position;
    return own->busy_until < now && own->held_until < now;
}

/* The newest come first, so those with long lives are soon out of the way. */
static temporary *find_free(const emitter *self, unsigned vectors) {
    temporary *own = self->temporaries;
    for (int tried = 0; own && tried < MOST_TRIED; own = own->next, tried++)
        if (own->vectors == vectors && is_free(self, own))
            return own;
    return NULL;
}

location emit_temporary(emitter *self, unsigned vectors, uint32_t until) {
    temporary *own = find_free(self, vectors);
    if (!own) {
        own = IR_NEW(self->shader, temporary, 1);
        *own = (temporary){.vectors = vectors, .next = self->temporaries};
        own->offset = emit_reserve_scratch(self, vectors * emit_block_size(self));
        self->temporaries = own;
    }
    own->busy_until = until;
    return (location){.base = self->scratch,
                      .offset = own->offset,
                      .step = vectors > 1 ? LLVMConstInt(self->i64, vectors, false) : NULL,
                      .temporary = own,
                      .is_typed = true};
}

location emit_variable(emitter *self, ir_type type, bool varying, uint32_t until) {
    if (varying && emit_sweeps_are_loops(self))
        return emit_temporary(self, 1, until);
    size_t size = varying ? self->vector_size : sizeof(uint32_t);
    location own = {.base = emit_stack_memory(self, size), .is_typed = true};
    /* Lanes that are not running may read it before any have written. */
    if (varying)
        emit_write(self, &own, LLVMConstNull(emit_type(self, type, true)));
    return own;
}

void emit_keep_until(const location *place, uint32_t until) {
    if (place->temporary)
        place->temporary->busy_until = MAX_OF(place->temporary->busy_until, until);
}

bool emit_may_overwrite(const location *place, uint32_t position) {
    return place->temporary && place->temporary->vectors == 1 && place->temporary->busy_until <= position;
}
