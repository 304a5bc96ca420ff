/* Emits memos: work whose results the kernel keeps, and reuses for later blocks.
 *
 * Each memo is a direct-mapped cache in the thread's scratch memory. It has an entry for each iteration, column or row
 * that it depends on, as far as there is room. An entry's tags say which frame, iteration, column or row it holds, so
 * two that share an entry are slow but never wrong. A rate memo that depends on the column:
 *
 *     f3 = memo.rate                       entry = &entries[column % count];
 *         f4 = fmul COORD[0], f1           if (entry->tags != {frame, column}) {
 *         f5 = sin f4              =>          entry->f3 = sin(x * f1);
 *         yield f5                             entry->tags = {frame, column};
 *                                          }
 *
 * Results stay in memory, and are loaded where they are used. */
#include "jit/memos.h"

#include "base/limits.h"

enum {
    RATE_BYTES = 128 << 10, /* for the entries of one memo */
    MEMO_BYTES = 48 << 20,  /* for all; past it, memos have one entry */
    OPEN_LOOP_ENTRIES = 32, /* for a loop whose trips are not known */
    COLUMN_ENTRIES = 512,
    ROW_ENTRIES = 32,
};

LLVMValueRef memo_reserve(emitter *self, size_t bytes) {
    return emit_offset(self, self->scratch, emit_reserve_scratch(self, bytes));
}

/* Makes the choice of entry depend on one more counter, which is below `bound` if that is not 0. Where there is no room
 * for an entry for each of its values, or no bound, several values share one (`wish` entries, for no bound). The
 * counter then becomes a tag, if the memo's results change with it (`matters`). */
static void add_dimension(const emitter *self, entry_choice *choice, LLVMValueRef counter, size_t bound, size_t wish,
                          bool matters) {
    size_t count = bound;
    LLVMValueRef index = counter;
    if (!bound || bound > choice->room) {
        count = (size_t)1 << (63 - __builtin_clzll(bound ? choice->room : MIN_OF(choice->room, wish)));
        index = LLVMBuildAnd(self->builder, counter, emit_int(self, (int64_t)count - 1), "");
        if (matters)
            choice->tags[choice->tag_count++] = counter;
    }
    index = LLVMBuildMul(self->builder, index, emit_int(self, (int64_t)choice->count), "");
    choice->index = LLVMBuildAdd(self->builder, choice->index, index, "");
    choice->count *= count;
    choice->room /= count;
}

/* The block's place among the frame's columns or rows of blocks. */
static LLVMValueRef block_number(const emitter *self, unsigned axis) {
    int side = axis ? self->facts.block_height : self->facts.block_width;
    return LLVMBuildUDiv(self->builder, self->block[axis], emit_int(self, side), "");
}

entry_choice memo_choose_entry(const emitter *self, ir_dependence spread, ir_dependence matters, size_t room) {
    room = self->facts.scratch_size > MEMO_BYTES ? 1 : MAX_OF(room, 1);
    entry_choice choice = {
        .index = emit_int(self, 0), .count = 1, .room = room, .tags = {self->serial}, .tag_count = 1};
    for (const loop_frame *loop = self->loop; loop; loop = loop->outer)
        if (spread & IR_ON_ITERATION(loop->depth))
            add_dimension(self, &choice, loop->counter, loop->node->construct->loop.trips, OPEN_LOOP_ENTRIES,
                          matters & IR_ON_ITERATION(loop->depth));
    for (unsigned axis = 0; axis < 2; axis++)
        if (spread & IR_ON_COLUMN << axis)
            add_dimension(self, &choice, block_number(self, axis), 0, axis ? ROW_ENTRIES : COLUMN_ENTRIES, true);
    return choice;
}

LLVMValueRef memo_tags_differ(const emitter *self, const entry_choice *choice, LLVMValueRef tags) {
    LLVMValueRef difference = emit_int(self, 0);
    for (unsigned i = 0; i < choice->tag_count; i++) {
        LLVMValueRef kept = emit_load(self, self->i32, tags, i * sizeof(uint32_t));
        difference = LLVMBuildOr(self->builder, LLVMBuildXor(self->builder, kept, choice->tags[i], ""), difference, "");
    }
    return LLVMBuildIsNotNull(self->builder, difference, "");
}

void memo_write_tags(const emitter *self, const entry_choice *choice, LLVMValueRef tags) {
    for (unsigned i = 0; i < choice->tag_count; i++)
        emit_store(self, choice->tags[i], tags, i * sizeof(uint32_t));
}

void memo_run_body(emitter *self, const ir_node *node, const location *places, const register_list *list) {
    const ir_construct *memo = node->construct;
    lane_mask *running = self->running;
    const register_list *outer = self->list;
    if (ir_varies(node)) {
        self->running = NULL;
        self->list = list;
    }
    emit_region(self, &memo->body[0]);
    for (uint32_t i = 0; i < memo->results.count; i++)
        if (memo->results.at[i]->type != IR_MEMORY)
            emit_write(self, &places[i],
                       emit_use(self, memo->body[0].last->args.at[i], ir_varies(memo->results.at[i])));
    emit_end_sweep(self);
    self->running = running;
    self->list = outer;
}

/* The axis along which a rate memo's results differ, if there is just one. */
static ir_dependence axis_of(const ir_node *node) {
    return ir_is_rate_memo(node) && !ir_is_per_pixel(node) ? node->depends & IR_ON_PIXEL : 0;
}

/* An entry holds the vectors, then the scalars, then the tags. Returns the offset of the tags. */
static size_t lay_out_results(const emitter *self, const ir_node *node, size_t *offsets) {
    const ir_list *results = &node->construct->results;
    size_t size = 0, registers = emit_distinct_registers(self, axis_of(node) ? axis_of(node) : IR_ON_PIXEL);
    for (int varying = 1; varying >= 0; varying--) {
        for (uint32_t i = 0; i < results->count; i++) {
            if (ir_varies(results->at[i]) != varying || results->at[i]->type == IR_MEMORY)
                continue;
            offsets[i] = size;
            size += varying ? registers * self->vector_size : sizeof(uint32_t);
        }
    }
    return size;
}

/* Unless the tags are those that are `wanted`, runs the body, stores its results and leaves the tags `written`. */
static void refresh_entry(emitter *self, const ir_node *node, LLVMValueRef entry, const size_t *offsets,
                          size_t tags_offset, const entry_choice *wanted, const entry_choice *written) {
    const ir_list *results = &node->construct->results;
    location *places = IR_NEW(self->shader, location, results->count);
    for (uint32_t i = 0; i < results->count; i++)
        places[i] = self->values[results->at[i]->id].home =
            (location){.base = entry, .offset = offsets[i], .rate = axis_of(node)};
    LLVMValueRef tags = emit_offset(self, entry, tags_offset);
    LLVMBasicBlockRef done = emit_new_block(self);
    emit_leave_if(self, LLVMBuildNot(self->builder, memo_tags_differ(self, wanted, tags), ""), done,
                  node->immediate == IR_MEMO_RATE ? LIKELY : EITHER);
    memo_run_body(self, node, places, axis_of(node) ? self->firsts[axis_of(node) == IR_ON_ROW] : NULL);
    memo_write_tags(self, written, tags);
    emit_fall_into(self, done);
}

static void emit_rate_memo(emitter *self, const ir_node *node) {
    const ir_list *results = &node->construct->results;
    size_t *offsets = IR_NEW(self->shader, size_t, results->count);
    size_t tags = lay_out_results(self, node, offsets);
    entry_choice choice = memo_choose_entry(self, node->depends, node->depends, RATE_BYTES / (tags + 16));
    size_t size = ROUND_UP(tags + choice.tag_count * sizeof(uint32_t), ir_varies(node) ? self->vector_size : 4);
    LLVMValueRef entry = emit_index(self, memo_reserve(self, choice.count * size), choice.index, size);
    refresh_entry(self, node, entry, offsets, tags, &choice, &choice);
}

/* Each block of the frame has an entry for each iteration. Where the job has no memory for them, one entry in the
 * thread's scratch memory stands in, and is never marked as filled. */
static void emit_steady_memo(emitter *self, const ir_node *node) {
    LLVMBuilderRef builder = self->builder;
    const ir_list *results = &node->construct->results;
    size_t *offsets = IR_NEW(self->shader, size_t, results->count);
    size_t tags = lay_out_results(self, node, offsets);
    size_t size = ROUND_UP(tags + sizeof(uint32_t), self->vector_size);
    entry_choice wanted = {.index = emit_int(self, 0), .count = 1, .room = LIMIT_STEADY_WORDS, .tag_count = 1};
    wanted.tags[0] = JOB_FIELD(self, i32, steady_serial);
    for (const loop_frame *loop = self->loop; loop; loop = loop->outer)
        add_dimension(self, &wanted, loop->counter, loop->node->construct->loop.trips, 0, true);

    LLVMValueRef memory = JOB_FIELD(self, pointer, steady);
    LLVMValueRef entry = emit_index(self, emit_offset(self, memory, self->facts.steady_size), wanted.index, size);
    self->facts.steady_size += wanted.count * size;
    for (unsigned axis = 0; axis < 2; axis++) {
        LLVMValueRef step =
            emit_load(self, self->i64, self->job, offsetof(kernel_job, steady_steps) + axis * sizeof(int64_t));
        LLVMValueRef number = LLVMBuildZExt(builder, block_number(self, axis), self->i64, "");
        entry = emit_index(self, entry, LLVMBuildMul(builder, number, step, ""), 1);
    }
    LLVMValueRef lacks_memory = LLVMBuildIsNull(builder, memory, "");
    entry = LLVMBuildSelect(builder, lacks_memory, memo_reserve(self, size), entry, "");
    entry_choice written = wanted;
    written.tags[0] = LLVMBuildSelect(builder, lacks_memory, emit_int(self, 0), wanted.tags[0], "");
    refresh_entry(self, node, entry, offsets, tags, &wanted, &written);
}

void emit_memo(emitter *self, const ir_node *node) {
    if (node->immediate == IR_MEMO_CELL) {
        emit_cell_memo(self, node);
        return;
    }
    emit_end_sweep(self);
    (node->immediate == IR_MEMO_RATE ? emit_rate_memo : emit_steady_memo)(self, node);
}
