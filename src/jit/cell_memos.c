/* Emits cell memos.
 *
 * The entry of a cell memo holds the last cell that it saw, and a table for a window of cells around that. The table
 * is the business of runtime/cells.c, which calls for the body by what it returns:
 *
 *     f5 = memo.cell f2, f4 as f6, f7      if (entry->backoff) {                   the window has not been paying
 *         f8 = fma f7, 57f, f6                 entry->backoff--;
 *         f9 = sin f8              =>          run the body for the block;
 *         yield f9                         } else if (tags match && every lane's keys == entry->last) {
 *                                              use the entry's last results;
 *                                          } else if ((wanted = look_up(entry, keys))) {       a miss
 *                                              run the body for what is wanted: the block, or a new window;
 *                                              look_up(entry, keys, wanted);
 *                                          }
 *
 * The keys and the results pass through records, which kernel.h describes. */
#include "jit/memos.h"

enum { CELL_BYTES = 2 << 20 }; /* for the entries of one memo */

_Static_assert(IR_CELL_KEYS - CELL_KEYS == 0 && IR_CELL_RESULTS - CELL_RESULTS == 0, "cell memos fit");
_Static_assert(sizeof(cell_entry) == KERNEL_ALIGNMENT, "vectors follow an entry");

/* One cell memo; kernel.h has the layout. */
typedef struct cell_memo {
    const ir_node *node;
    uint32_t keys, results;
    size_t record_size;
    LLVMValueRef record_step; /* its vectors */
    LLVMValueRef entry, records, site, lanes;
} cell_memo;

static LLVMValueRef describe_site(const emitter *self, const ir_node *node) {
    size_t cost = MIN_OF(ir_cost(node), 4096);
    union {
        cell_site site;
        uint32_t words[sizeof(cell_site) / sizeof(uint32_t)];
    } constant = {{(int32_t)self->register_count, (int32_t)node->construct->results.count, 0, (int32_t)cost}};
    for (uint32_t key = 0; key < node->args.count; key++)
        constant.site.float_keys |= (node->args.at[key]->type == IR_FLOAT) << key;
    return emit_constant_data(self, constant.words, COUNT_OF(constant.words));
}

/* Where the records that start at `first` have a key, or a result after the keys. */
static location place_in_records(const emitter *self, const cell_memo *memo, LLVMValueRef first, uint32_t index) {
    return (location){.base = first, .offset = index * self->vector_size, .step = memo->record_step};
}

/* Writes the keys to the block's records. Returns the union of the running lanes that are not in the last cell. */
static LLVMValueRef write_keys(emitter *self, const cell_memo *memo) {
    LLVMTypeRef type = emit_type(self, IR_INT, true);
    LLVMValueRef same = NULL;
    for (uint32_t key = 0; key < memo->keys; key++) {
        LLVMBasicBlockRef in_sweep = emit_go_before_sweep(self);
        size_t offset = offsetof(cell_entry, last) + key * sizeof(uint32_t);
        LLVMValueRef last = emit_splat(self, emit_load(self, self->i32, memo->entry, offset));
        LLVMPositionBuilderAtEnd(self->builder, in_sweep);
        location place = place_in_records(self, memo, memo->records, key);
        LLVMValueRef bits = LLVMBuildBitCast(self->builder, emit_use(self, memo->node->args.at[key], true), type, "");
        emit_write(self, &place, bits);
        LLVMValueRef equal = emit_mask(self, LLVMBuildICmp(self->builder, LLVMIntEQ, bits, last, ""));
        same = same ? LLVMBuildAnd(self->builder, same, equal, "") : equal;
    }
    return emit_union(self, emit_running_where(self, same, false));
}

/* The block's cell_lanes. A sweep under a mask fills them in, and leaves none in the registers that it skips. */
static LLVMValueRef note_running_lanes(emitter *self) {
    LLVMTypeRef word = LLVMInt16TypeInContext(self->context);
    if (!self->running) {
        union {
            cell_lanes lanes;
            uint32_t words[sizeof(cell_lanes) / sizeof(uint32_t)];
        } all = {0};
        for (unsigned reg = 0; reg < self->register_count; reg++)
            all.lanes.of[reg] = (uint16_t)((1U << self->lanes) - 1);
        return emit_constant_data(self, all.words, COUNT_OF(all.words));
    }
    LLVMValueRef bits = LLVMBuildZExtOrBitCast(self->builder, emit_lane_bits(self, emit_running(self)), word, "");
    LLVMBasicBlockRef in_sweep = emit_go_before_sweep(self);
    LLVMValueRef lanes = memo_reserve(self, sizeof(cell_lanes));
    emit_store(self, LLVMConstNull(LLVMVectorType(word, KERNEL_MOST_REGISTERS)), lanes, 0);
    LLVMPositionBuilderAtEnd(self->builder, in_sweep);
    LLVMValueRef reg = LLVMBuildUDiv(self->builder, emit_register_offset(self),
                                     LLVMConstInt(self->i64, self->vector_size, false), "");
    emit_store(self, bits, emit_index(self, lanes, reg, sizeof(uint16_t)), 0);
    return lanes;
}

static LLVMValueRef call_runtime(emitter *self, const cell_memo *memo, LLVMValueRef worked) {
    size_t shape = (memo->keys - 1) * CELL_QUADS(CELL_RESULTS) + CELL_QUADS(memo->results) - 1;
    LLVMValueRef function = emit_load(self, self->pointer, JOB_FIELD(self, pointer, runtime),
                                      offsetof(kernel_runtime, cells) + shape * sizeof(cell_function *));
    return emit_call(self, self->i32, function,
                     ARGUMENTS(memo->entry, memo->records, memo->site, memo->lanes, worked));
}

/* Runs the body on records of keys, a block's worth at a time, and stores its results beside them: on the block's own
 * records where `end` is their number, and else on the window's, which follow them. So it is emitted only once. */
static void work_out_records(emitter *self, const cell_memo *memo, LLVMValueRef end) {
    LLVMValueRef count = emit_int(self, self->register_count);
    LLVMValueRef is_window = LLVMBuildICmp(self->builder, LLVMIntSGT, end, count, "");
    const register_list *list = self->list ? emit_new_list(self) : NULL;
    if (list) {
        LLVMBasicBlockRef chosen = emit_new_block(self);
        emit_copy_list(self, list, NULL);
        emit_leave_if(self, is_window, chosen, EITHER);
        emit_copy_list(self, list, self->list);
        emit_fall_into(self, chosen);
    }
    LLVMValueRef index = emit_count_from(self, LLVMBuildZExt(self->builder, is_window, self->i32, ""));
    LLVMValueRef records = emit_index(self, memo->records, index, self->register_count * memo->record_size);
    for (uint32_t key = 0; key < memo->keys; key++)
        self->values[memo->node->construct->parameters.at[key]->id].home = place_in_records(self, memo, records, key);
    location *places = IR_NEW(self->shader, location, memo->results);
    for (uint32_t i = 0; i < memo->results; i++)
        places[i] = place_in_records(self, memo, records, memo->keys + i);
    memo_run_body(self, memo->node, places, list);
    emit_count_to(self, index, LLVMBuildUDiv(self->builder, end, count, ""));
}

/* While the entry is backing off, counts that down and goes straight to `work`. Returns the block that does. */
static LLVMBasicBlockRef leave_if_backing_off(const emitter *self, const cell_memo *memo, LLVMBasicBlockRef work) {
    LLVMBasicBlockRef backing_off = emit_new_block(self);
    LLVMValueRef backoff = emit_load(self, self->i32, memo->entry, offsetof(cell_entry, backoff));
    emit_leave_if(self, LLVMBuildIsNotNull(self->builder, backoff, ""), backing_off, EITHER);
    LLVMBasicBlockRef onward = LLVMGetInsertBlock(self->builder);
    emit_enter(self, backing_off);
    emit_store(self, LLVMBuildSub(self->builder, backoff, emit_int(self, 1), ""), memo->entry,
               offsetof(cell_entry, backoff));
    LLVMBuildBr(self->builder, work);
    LLVMPositionBuilderAtEnd(self->builder, onward);
    return backing_off;
}

/* Leaves the results in the block's records. `backing_off` has already gone to `work`. */
static void look_up_cells(emitter *self, const cell_memo *memo, LLVMBasicBlockRef backing_off, LLVMBasicBlockRef work) {
    LLVMBuilderRef builder = self->builder;
    LLVMBasicBlockRef done = emit_new_block(self);
    LLVMValueRef wanted = call_runtime(self, memo, emit_int(self, 0));
    LLVMBasicBlockRef asked = LLVMGetInsertBlock(builder);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, wanted, ""), done, work);
    emit_enter(self, work);
    LLVMValueRef answer = emit_phi(self, emit_int(self, 0), backing_off);
    LLVMAddIncoming(answer, &wanted, &asked, 1);
    LLVMValueRef unasked = LLVMBuildIsNull(builder, answer, "");
    work_out_records(self, memo, LLVMBuildSelect(builder, unasked, emit_int(self, self->register_count), answer, ""));
    emit_leave_if(self, unasked, done, EITHER);
    call_runtime(self, memo, answer);
    LLVMBuildBr(builder, done);
    emit_enter(self, done);
}

/* If the entry's tags are those of another frame or iteration, its window is stale: marks it empty, and goes to
 * `look_up`. Its credit is kept, since a window is likely to pay as well here as it did there. */
static void claim_entry(const emitter *self, const cell_memo *memo, const entry_choice *choice,
                        LLVMBasicBlockRef look_up) {
    LLVMValueRef tags = emit_offset(self, memo->entry, offsetof(cell_entry, tags));
    LLVMBasicBlockRef stale = emit_new_block(self);
    emit_leave_if(self, memo_tags_differ(self, choice, tags), stale, UNLIKELY);
    LLVMBasicBlockRef onward = LLVMGetInsertBlock(self->builder);
    emit_enter(self, stale);
    memo_write_tags(self, choice, tags);
    emit_store(self, emit_int(self, false), memo->entry, offsetof(cell_entry, has_window));
    LLVMBuildBr(self->builder, look_up);
    LLVMPositionBuilderAtEnd(self->builder, onward);
}

/* For a memo that depends on more loops than an entry has tags for. */
static void emit_without_reuse(emitter *self, const ir_node *node) {
    const ir_construct *memo = node->construct;
    uint32_t end = emit_end_of(self, node);
    for (uint32_t i = 0; i < node->args.count; i++) {
        const location *home = &self->values[memo->parameters.at[i]->id].home;
        self->values[memo->parameters.at[i]->id].home = emit_variable(self, node->args.at[i]->type, true, end);
        emit_write(self, home, emit_use(self, node->args.at[i], true));
    }
    location *places = IR_NEW(self->shader, location, memo->results.count);
    for (uint32_t i = 0; i < memo->results.count; i++) {
        emitted *result = &self->values[memo->results.at[i]->id];
        places[i] = result->home = emit_variable(self, memo->results.at[i]->type, true, MAX_OF(result->last_use, end));
    }
    memo_run_body(self, node, places, self->list);
}

void emit_cell_memo(emitter *self, const ir_node *node) {
    cell_memo memo = {.node = node, .keys = node->args.count, .results = node->construct->results.count};
    memo.record_step = LLVMConstInt(self->i64, memo.keys + memo.results, false);
    memo.record_size = (memo.keys + memo.results) * self->vector_size;
    size_t window = CELL_WINDOW(memo.keys);
    size_t table_size = window * CELL_QUADS(memo.results) * 4 * sizeof(uint32_t);
    size_t size = ROUND_UP(sizeof(cell_entry) + memo.results * self->vector_size + table_size, KERNEL_ALIGNMENT);
    emit_begin_sweep(self);
    LLVMBasicBlockRef in_sweep = emit_go_before_sweep(self);
    entry_choice choice = memo_choose_entry(self, node->depends & ~IR_ON_PIXEL, node->construct->inputs, CELL_BYTES / size);
    if (choice.tag_count > CELL_TAGS) {
        LLVMPositionBuilderAtEnd(self->builder, in_sweep);
        emit_without_reuse(self, node);
        return;
    }
    self->facts.has_cells = true;
    memo.entry = emit_index(self, memo_reserve(self, choice.count * size), choice.index, size);
    memo.records = memo_reserve(self, (self->register_count + window / self->lanes) * memo.record_size);
    memo.site = describe_site(self, node);
    LLVMPositionBuilderAtEnd(self->builder, in_sweep);
    memo.lanes = note_running_lanes(self);
    LLVMValueRef leaves_last_cell = emit_any(self, write_keys(self, &memo));

    LLVMBasicBlockRef look_up = emit_new_block(self);
    LLVMBasicBlockRef done = emit_new_block(self);
    LLVMBasicBlockRef work = emit_new_block(self);
    LLVMValueRef last_results = emit_offset(self, memo.entry, sizeof(cell_entry));
    LLVMBasicBlockRef backing_off = leave_if_backing_off(self, &memo, work);
    claim_entry(self, &memo, &choice, look_up);
    LLVMBasicBlockRef in_last_cell = LLVMGetInsertBlock(self->builder);
    LLVMBuildCondBr(self->builder, leaves_last_cell, look_up, done);
    emit_enter(self, look_up);
    look_up_cells(self, &memo, backing_off, work);
    LLVMValueRef start = emit_offset(self, memo.records, memo.keys * self->vector_size);
    LLVMBasicBlockRef looked_up = LLVMGetInsertBlock(self->builder);
    LLVMBuildBr(self->builder, done);
    emit_enter(self, done);
    /* The last cell's results serve every register. */
    location results = {.base = emit_phi(self, start, looked_up), .step = emit_phi(self, memo.record_step, looked_up)};
    LLVMAddIncoming(results.base, &last_results, &in_last_cell, 1);
    LLVMAddIncoming(results.step, (LLVMValueRef[]){LLVMConstNull(self->i64)}, &in_last_cell, 1);
    for (uint32_t i = 0; i < memo.results; i++, results.offset += self->vector_size)
        self->values[node->construct->results.at[i]->id].home = results;
}
