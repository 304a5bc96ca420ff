/* Images. A CPU's kernel calls the texture's own functions, or inlines the simplest reads where it makes many. A
 * GPU's is compiled for the form of each texture. */
#include "jit/emitter.h"

#include "base/limits.h"

enum {
    CHANNELS = 4,
    HOT_READS =
        4, /* of a slot's levels, for a pixel: fewer do not pay for making a plane of pairs. A loop counts as many. */
    MOST_INLINED_READS = 128, /* more would cost too much to compile */
};

/* There is one texture more than there are slots, and it is empty. */
static LLVMValueRef texture_of(emitter *self, const ir_node *node) {
    if (ir_varies(node->args.at[0]))
        ir_fail(self->shader, NACRE_ERROR_UNSUPPORTED, "the choice of a texture must not differ between pixels");
    LLVMBasicBlockRef current = emit_go_before_sweep(self);
    LLVMValueRef slot = emit_intrinsic(
        self, "llvm.umin", ARGUMENTS(emit_use(self, node->args.at[0], false), emit_int(self, LIMIT_IMAGE_SLOTS)));
    LLVMValueRef address = emit_index(self, JOB_FIELD(self, pointer, textures), slot, sizeof(texture));
    LLVMPositionBuilderAtEnd(self->builder, current);
    return address;
}

static void note_channel(ir_node *node, void *context) {
    const emitter *self = context;
    if (node->op == IR_CHANNEL)
        ir_push(self->shader, &self->values[node->args.at[0]->id].channels, node);
}

/* The highest that is used. */
static unsigned last_channel(const emitter *self, const ir_node *read) {
    const ir_list *channels = &self->values[read->id].channels;
    unsigned last = 0;
    for (uint32_t i = 0; i < channels->count; i++)
        last = MAX_OF(last, channels->at[i]->immediate);
    return last;
}

static bool has_fixed_slot(const ir_node *node) {
    const ir_node *slot = node->args.at[0];
    return slot->op == IR_CONST && slot->immediate < LIMIT_IMAGE_SLOTS;
}

/* Whether a plane of pairs would serve the read. */
static bool is_tiled(const emitter *self, const ir_node *node) {
    return node->op == IR_SAMPLE && ir_varies(node) && has_fixed_slot(node) &&
           self->options.forms[node->args.at[0]->immediate] & TEXTURE_TILED;
}

/* Whether runtime/hot_reads.c has a function for the read. */
static bool may_inline(const emitter *self, const ir_node *node) {
    ir_node *const *x = node->args.at;
    if (node->op == IR_FETCH)
        return ir_varies(node) && has_fixed_slot(node) && ir_is_bits(x[3], 0) && ir_is_bits(x[4], 0);
    return is_tiled(self, node) && x[4]->op == IR_CONST && ir_bits_to_float(x[4]->immediate) <= 0;
}

/* The smallest plane of pairs that has the channels of a SAMPLE. A sampler that is called gives red, or all four. */
static unsigned plane_for(const emitter *self, const ir_node *node) {
    unsigned last = last_channel(self, node);
    return last < (may_inline(self, node) ? 2 : 1) ? last : TEXTURE_PLANES - 1;
}

static texture_needs needs_of(const emitter *self, const ir_node *node) {
    return (texture_needs)(TEXTURE_SAME_FORM | (node->op == IR_SAMPLE ? 1U << plane_for(self, node) : 0));
}

typedef struct read_census {
    emitter *emitter;
    size_t reads[LIMIT_IMAGE_SLOTS]; /* that may be inlined, or use a plane */
} read_census;

static void count_read(ir_node *node, void *context) {
    read_census *census = context;
    if (!may_inline(census->emitter, node) && !is_tiled(census->emitter, node))
        return;
    size_t levels = ir_varies(node->args.at[4]) ? 2 : 1;
    census->reads[node->args.at[0]->immediate] += ir_enclosing_loop(node) ? HOT_READS : levels;
    census->emitter->facts.needs[node->args.at[0]->immediate] |= needs_of(census->emitter, node);
}

void emit_plan_reads(emitter *self) {
    ir_walk(&self->shader->root, note_channel, self);
    if (self->has_threads)
        return;
    read_census census = {.emitter = self};
    ir_walk(&self->shader->root, count_read, &census);
    for (size_t slot = 0; slot < LIMIT_IMAGE_SLOTS; slot++)
        if (census.reads[slot] < HOT_READS)
            self->facts.needs[slot] = 0;
}

/* `colour` has a vector for each channel. */
static void define_channels(emitter *self, const ir_node *node, LLVMValueRef colour) {
    const ir_list *channels = &self->values[node->id].channels;
    for (uint32_t i = 0; i < channels->count; i++) {
        const ir_node *channel = channels->at[i];
        emit_define(self, channel,
                    emit_load(self, emit_type(self, IR_FLOAT, ir_varies(node)), colour,
                              channel->immediate * self->vector_size));
    }
}

static void read_texels_inline(emitter *self, const ir_node *node) {
    emit_begin_sweep(self);
    static const char *const blends[TEXTURE_PLANES] = {"blend_pairs_1", "blend_pairs_2", "blend_pairs_4"};
    bool has_floats = self->options.forms[node->args.at[0]->immediate] & TEXTURE_FLOATS;
    const char *locate = node->op == IR_SAMPLE ? "locate_square" : "locate_texel";
    const char *read = node->op == IR_SAMPLE ? blends[plane_for(self, node)]
                       : has_floats          ? "fetch_floats"
                                             : "fetch_bytes";
    LLVMValueRef source = texture_of(self, node);
    location places = emit_temporary(self, CHANNELS, self->position);
    emit_runtime_call(self, locate, true,
                      ARGUMENTS(source, emit_use(self, node->args.at[1], true), emit_use(self, node->args.at[2], true),
                                emit_address(self, &places)));
    emit_end_sweep(self);
    LLVMValueRef colour = emit_stack_memory(self, CHANNELS * self->vector_size);
    emit_runtime_call(self, read, true, ARGUMENTS(source, emit_address(self, &places), colour));
    define_channels(self, node, colour);
}

static bool afford_inlining(emitter *self, const ir_node *node) {
    if (!may_inline(self, node) || !self->facts.needs[node->args.at[0]->immediate] ||
        self->inlined_reads >= (self->loop ? MOST_INLINED_READS : MOST_INLINED_READS / 2))
        return false;
    self->inlined_reads++;
    return true;
}

/* The four vectors of the register in hand, in an area that has none for the registers that the sweep skips. */
static LLVMValueRef place_in_area(emitter *self, const ir_node *node, LLVMValueRef area) {
    return ir_varies(node) ? emit_index(self, area, emit_turn(self), CHANNELS * self->vector_size) : area;
}

static LLVMValueRef sampler_of(const emitter *self, const ir_node *node, LLVMValueRef source, bool is_grid) {
    size_t field = node->op == IR_SAMPLE ? offsetof(texture, sample) : offsetof(texture, fetch);
    if (last_channel(self, node))
        field += is_grid ? offsetof(texture_reads, whole_grid) : offsetof(texture_reads, whole);
    else
        field += is_grid ? offsetof(texture_reads, red_grid) : offsetof(texture_reads, red);
    return emit_load(self, self->pointer, source, field);
}

/* See texture_grid_function. A sweep that skips registers may not have made the first row and column. */
static bool is_grid(const emitter *self, const ir_node *node) {
    ir_node *const *x = node->args.at;
    return emit_sweeps_are_loops(self) && !self->list && ir_is_per_pixel(node) && !(x[1]->depends & IR_ON_ROW) &&
           !(x[2]->depends & IR_ON_COLUMN) && !ir_varies(x[3]) && !ir_varies(x[4]);
}

/* The coordinates are copied from their homes, with no sweep. */
static void write_grid(emitter *self, const ir_node *node, LLVMValueRef area) {
    const unsigned steps[CHANNELS] = {1, self->registers_across, self->register_count, self->register_count};
    for (unsigned i = 0; i < CHANNELS; i++) {
        const ir_node *coordinate = node->args.at[1 + i];
        for (size_t reg = 0; reg < (i ? self->register_count : self->registers_across); reg += steps[i])
            emit_store(self,
                       ir_varies(coordinate) ? emit_use_register(self, coordinate, reg)
                                             : emit_use(self, coordinate, true),
                       area, (reg * CHANNELS + i) * self->vector_size);
    }
}

static void read_grid(emitter *self, const ir_node *node) {
    self->position--; /* so that the coordinates outlast the sweep */
    emit_end_sweep(self);
    self->position++;
    location room = emit_temporary(self, CHANNELS, self->position);
    LLVMValueRef source = texture_of(self, node), area = emit_offset(self, room.base, room.offset);
    write_grid(self, node, area);
    emit_call(self, LLVMVoidTypeInContext(self->context), sampler_of(self, node, source, true),
              ARGUMENTS(source, area, emit_int(self, self->register_count), emit_int(self, self->registers_across)));
    define_channels(self, node, place_in_area(self, node, area));
}

static void read_texels(emitter *self, const ir_node *node) {
    location room = emit_temporary(self, CHANNELS, self->position);
    LLVMValueRef source = texture_of(self, node);
    LLVMBasicBlockRef current = emit_go_before_sweep(self);
    LLVMValueRef area = emit_offset(self, room.base, room.offset);
    LLVMValueRef count = ir_varies(node) ? emit_turn_count(self) : emit_int(self, 1);
    LLVMPositionBuilderAtEnd(self->builder, current);
    LLVMValueRef place = place_in_area(self, node, area);
    for (unsigned i = 0; i < CHANNELS; i++)
        emit_store(self, emit_use(self, node->args.at[1 + i], true), place, i * self->vector_size);
    emit_end_sweep(self);
    emit_call(self, LLVMVoidTypeInContext(self->context), sampler_of(self, node, source, false),
              ARGUMENTS(source, area, count));
    define_channels(self, node, place_in_area(self, node, area));
}

/* The name of a function of runtime/thread_sampler.c. Returns whether it is short enough to inline. */
static bool name_thread_sampler(emitter *self, const ir_node *node, char *name, size_t size) {
    const ir_node *slot = node->args.at[0];
    const char *verb = node->op == IR_SAMPLE ? "sample" : "fetch";
    if (!has_fixed_slot(node)) {
        (void)snprintf(name, size, "thread_%s_unknown", verb);
        return false;
    }
    texture_form form = self->options.forms[slot->immediate];
    self->facts.needs[slot->immediate] = TEXTURE_SAME_FORM;
    const char *filter = form & TEXTURE_LINEAR ? "_linear" : form & TEXTURE_NEAREST ? "_nearest" : "_general";
    (void)snprintf(name, size, "thread_%s%s_%s", verb, node->op == IR_SAMPLE ? filter : "",
                   form & TEXTURE_FLOATS ? "reals" : "bytes");
    return node->op == IR_FETCH || form & (TEXTURE_LINEAR | TEXTURE_NEAREST);
}

static void read_texel_in_thread(emitter *self, const ir_node *node) {
    char name[48];
    bool inlined = name_thread_sampler(self, node, name, sizeof name) && emit_afford_inlining(self, node);
    LLVMValueRef arguments[1 + CHANNELS] = {texture_of(self, node)};
    for (unsigned i = 1; i <= CHANNELS; i++)
        arguments[i] = LLVMBuildBitCast(self->builder, emit_use(self, node->args.at[i], true),
                                        emit_type(self, IR_FLOAT, true), "");
    LLVMValueRef texel = emit_runtime_call(self, name, inlined, arguments, COUNT_OF(arguments));
    const ir_list *channels = &self->values[node->id].channels;
    for (uint32_t i = 0; i < channels->count; i++) {
        LLVMValueRef value =
            LLVMBuildExtractElement(self->builder, texel, emit_int(self, channels->at[i]->immediate), "");
        emit_define(self, channels->at[i], ir_varies(node) ? emit_splat(self, value) : value);
    }
}

void emit_image_access(emitter *self, const ir_node *node) {
    if (node->op == IR_IMAGE_SIZE)
        self->values[node->id].value = emit_load(self, self->i32, texture_of(self, node),
                                                 offsetof(texture, size) + node->immediate * sizeof(int32_t));
    else if (self->has_threads)
        read_texel_in_thread(self, node);
    else if (afford_inlining(self, node))
        read_texels_inline(self, node);
    else
        (is_grid(self, node) ? read_grid : read_texels)(self, node);
}
