/* Parameters and results. Each is a variable in memory, which the ways into it write. Where a value is already in a
 * temporary that it no longer needs, the phi takes that over, and nothing is copied. An array needs no phi. */
#include "jit/emitter.h"

static void make_variable(emitter *self, const ir_node *phi, uint32_t until) {
    emitted *own = &self->values[phi->id];
    if (phi->type != IR_MEMORY && !own->home.base)
        own->home = emit_variable(self, phi->type, ir_varies(phi), MAX_OF(until, own->last_use));
}

/* For a phi whose first value is `first`, and that is next written at `position` or later. */
static void make_variable_from(emitter *self, const ir_node *phi, const ir_node *first, uint32_t position) {
    const location *home = &self->values[first->id].home;
    if (phi->type != IR_MEMORY && emit_may_overwrite(home, position)) {
        self->values[phi->id].home = *home;
        self->values[phi->id].home_read_until = home->temporary->busy_until;
        emit_keep_until(home, MAX_OF(position + 1, self->values[phi->id].last_use));
    }
    make_variable(self, phi, position + 1);
}

static bool is_in_place(const emitter *self, const ir_node *phi, const ir_node *operand) {
    const location *to = &self->values[phi->id].home, *from = &self->values[operand->id].home;
    return phi->type == IR_MEMORY || (to->base == from->base && to->offset == from->offset);
}

/* All are read before any is written, since one phi may be handed to another. */
void emit_assign(emitter *self, const ir_list *phis, ir_node *const *operands, bool masked) {
    LLVMValueRef *values = IR_NEW(self->shader, LLVMValueRef, phis->count);
    for (uint32_t i = 0; i < phis->count; i++)
        if (!is_in_place(self, phis->at[i], operands[i]))
            values[i] = emit_use(self, operands[i], ir_varies(phis->at[i]));
    for (uint32_t i = 0; i < phis->count; i++) {
        const location *home = &self->values[phis->at[i]->id].home;
        if (values[i] && (masked || self->values[phis->at[i]->id].shares_home)) {
            LLVMValueRef running = emit_running(self);
            values[i] = emit_select(self, running, values[i], emit_read(self, home, phis->at[i]->type, true));
        }
        if (values[i])
            emit_write(self, home, values[i]);
    }
}

/* Early returns nest branches that only hand their results outwards, and each level would copy them all. So an inner
 * result lives where the outer one does, and is only ever written in the running lanes. `first` is what the inner
 * branch's empty side gives, if it has one. Returns false where the place is still needed for something else. */
static bool share_home(emitter *self, const ir_node *result, const ir_node *first) {
    emitted *own = &self->values[result->id];
    const ir_node *outer = own->yielded_as;
    if (!outer || !emit_sweeps_are_loops(self) || result->type == IR_MEMORY || !ir_varies(result) ||
        self->values[outer->owner->id].feeds_memo)
        return false;
    const emitted *shared = &self->values[outer->id];
    bool is_written_at_once = first && first != shared->held;
    uint32_t last_read = is_written_at_once ? self->position - 1 : emit_end_of(self, result->owner);
    if (shared->home_read_until > last_read)
        return false;
    own->shares_home = true;
    own->home = shared->home;
    own->held = shared->held;
    own->home_read_until = shared->home_read_until;
    return true;
}

/* The values of an empty side are assigned first, and those of the other side then replace them. */
void emit_start_results_of_if(emitter *self, const ir_node *fork) {
    const ir_list *results = &fork->construct->results;
    const ir_region *empty = emit_empty_side(fork);
    uint32_t end = emit_end_of(self, fork);
    ir_node **firsts = IR_NEW(self->shader, ir_node *, results->count);
    for (uint32_t i = 0; i < results->count; i++) {
        ir_node *result = results->at[i], *first = empty ? empty->last->args.at[i] : NULL;
        if (!share_home(self, result, first)) {
            if (first)
                make_variable_from(self, result, first, end);
            else
                make_variable(self, result, end + 1);
        }
        emitted *own = &self->values[result->id];
        firsts[i] = first && first != own->held ? first : result;
        own->held = first ? first : own->held;
    }
    emit_assign(self, results, firsts, false);
}

/* With one way out, a result can stay where the loop has it, if that is in memory and in the same form. */
static bool may_stay_in_place(const loop_frame *loop, uint32_t result) {
    const ir_node *value = loop->only_exit ? loop->only_exit->args.at[1 + result] : NULL;
    return value && ir_varies(value) == ir_varies(loop->node->construct->results.at[result]) &&
           ir_is_inside(value, loop->node);
}

void emit_start_phis_of_loop(emitter *self, const loop_frame *loop) {
    const ir_construct *construct = loop->node->construct;
    uint32_t end = emit_end_of(self, loop->node);
    for (uint32_t i = 0; i < construct->parameters.count; i++) {
        make_variable_from(self, construct->parameters.at[i], loop->node->args.at[i], self->position);
        temporary *own = self->values[construct->parameters.at[i]->id].home.temporary;
        if (own)
            own->held_until = MAX_OF(own->held_until, end);
    }
    emit_assign(self, &construct->parameters, loop->node->args.at, false);
    for (uint32_t i = 0; i < construct->results.count; i++)
        if (!may_stay_in_place(loop, i))
            make_variable(self, construct->results.at[i], end + 1);
}

void emit_keep_results(emitter *self, const ir_node *exit) {
    const ir_list *results = &self->loop->node->construct->results;
    for (uint32_t i = 0; i < results->count; i++) {
        if (may_stay_in_place(self->loop, i))
            self->values[results->at[i]->id].home = self->values[exit->args.at[1 + i]->id].home;
        make_variable(self, results->at[i], self->position + 1);
    }
    emit_assign(self, results, exit->args.at + 1, self->loop->divergent);
}
