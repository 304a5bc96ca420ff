/* Emits cell memos. The kernel itself only checks whether it has the results already. If not, it calls runtime/cells.c,
 * which keeps a table for a window of cells, and asks for the memo's body to be run where that has no row:
 *
 *     f5 = memo.cell f2, f4 as f6, f7      write the keys to the records;
 *         f8 = fma f7, 57f, f6             if (the results are not at hand)
 *         f9 = sin f8              =>          while (the runtime asks for work)
 *         yield f9                                 run the body, for the block's records or for a new window;
 *
 * What is most likely at hand depends on the loops around the memo.
 * - In a march, a ray's next step is often in the same cell. So the records are kept, and only the registers whose keys
 *   have changed are looked up.
 * - Elsewhere the whole block often has the results of an earlier one: it is in the same cell, or in one of a box of
 *   cells that are all alike. The window keeps that box.
 *
 * Where the lattice lies along the frame's axes, whole columns and rows of registers have the same keys. Only the first
 * of each is looked up, and stands in for the others. */
#include "jit/memos.h"

#include "opt/passes.h"

enum {
    CELL_BYTES = 2 << 20, /* for the records of one memo, and again for its windows */
    MOST_OCTAVES = 16,
};

_Static_assert(IR_CELL_KEYS - CELL_KEYS == 0 && IR_CELL_RESULTS - CELL_RESULTS == 0, "cell memos fit");

typedef struct cell_memo {
    const ir_node *node;
    uint32_t keys, results;
    bool keeps_records;
    LLVMValueRef site, records, window;
    entry_choice window_choice;
} cell_memo;

void emit_prepare_cells(emitter *self) {
    self->facts.has_cells = ir_contains(&self->shader->root, ir_is_cell_memo);
    if (!self->facts.has_cells)
        return;
    self->shows_zero_sign = opt_find_visible_zero_signs(self->shader, self->options.format == NACRE_RGBA32F);
    self->cell_exchange =
        memo_reserve(self, sizeof(cell_exchange) + (CELL_KEYS + CELL_RESULTS) * emit_block_size(self));
    emit_store(self, self->whole_list, self->cell_exchange, offsetof(cell_exchange, all));
    /* A frame may have been cancelled while a window was being filled. */
    emit_store(self, emit_int(self, 0), self->cell_exchange, offsetof(cell_exchange, cells_listed));
}

/* The registers that the kernel and the runtime want of each other. */
static register_list wanted_registers(const emitter *self) {
    return (register_list){emit_offset(self, self->cell_exchange, offsetof(cell_exchange, first)),
                           emit_offset(self, self->cell_exchange, offsetof(cell_exchange, end))};
}

/* A key, or a result after the keys. */
static location place_in(const emitter *self, LLVMValueRef records, uint32_t index) {
    return (location){.base = records, .offset = index * emit_block_size(self)};
}

static location *home_of_key(const emitter *self, const cell_memo *memo, uint32_t key) {
    return &self->values[memo->node->args.at[key]->id].home;
}

static LLVMValueRef key_bits(emitter *self, const cell_memo *memo, uint32_t key) {
    return LLVMBuildBitCast(self->builder, emit_use(self, memo->node->args.at[key], true),
                            emit_type(self, IR_INT, true), "");
}

/* Writes the tags, and returns `flag` if they were others, or else 0. */
static LLVMValueRef claim(const emitter *self, const entry_choice *choice, LLVMValueRef tags, int flag) {
    LLVMValueRef stale = memo_tags_differ(self, choice, tags);
    memo_write_tags(self, choice, tags);
    return LLVMBuildSelect(self->builder, stale, emit_int(self, flag), emit_int(self, 0), "");
}

/* ---- Asking the runtime ---- */

static void choose_window(emitter *self, cell_memo *memo) {
    size_t table_size = (size_t)CELL_WINDOW(memo->keys) * CELL_QUADS(memo->results) * 4 * sizeof(uint32_t);
    size_t size = sizeof(cell_window) + table_size;
    const entry_choice *choice = &memo->window_choice;
    memo->window_choice =
        memo_choose_entry(self, memo->node->depends & ~IR_ON_PIXEL, memo->node->construct->inputs, CELL_BYTES / size);
    memo->window = emit_index(self, memo_reserve(self, choice->count * size), choice->index, size);
}

/* A window that depends on more loops than it has tags for is never trusted. */
static LLVMValueRef claim_window(const emitter *self, const cell_memo *memo) {
    if (memo->window_choice.tag_count > CELL_TAGS)
        return emit_int(self, CELL_STALE_WINDOW);
    return claim(self, &memo->window_choice, emit_offset(self, memo->window, offsetof(cell_window, tags)),
                 CELL_STALE_WINDOW);
}

static LLVMValueRef describe_site(const emitter *self, const cell_memo *memo) {
    union {
        cell_site site;
        uint32_t words[sizeof(cell_site) / sizeof(uint32_t)];
    } constant = {{.registers = (int32_t)self->register_count,
                   .results = (int32_t)memo->results,
                   .cost = (int32_t)MIN_OF(ir_cost(memo->node), 4096),
                   .is_bounded = !memo->keeps_records,
                   .columns = (int32_t)emit_distinct_registers(self, IR_ON_COLUMN),
                   .rows = (int32_t)emit_distinct_registers(self, IR_ON_ROW)}};
    for (uint32_t key = 0; key < memo->keys; key++) {
        constant.site.float_keys |= (memo->node->args.at[key]->type == IR_FLOAT) << key;
        constant.site.row_keys |= (home_of_key(self, memo, key)->rate == IR_ON_ROW) << key;
    }
    return emit_constant_data(self, constant.words, COUNT_OF(constant.words));
}

/* From one of the arrays in kernel_runtime. */
static LLVMValueRef runtime_function(const emitter *self, size_t array, size_t index) {
    return emit_load(self, self->pointer, JOB_FIELD(self, pointer, runtime), array + index * sizeof(void *));
}

static void run_body_as_asked(emitter *self, const cell_memo *memo) {
    LLVMValueRef records = emit_load(self, self->pointer, self->cell_exchange, offsetof(cell_exchange, records));
    for (uint32_t key = 0; key < memo->keys; key++)
        self->values[memo->node->construct->parameters.at[key]->id].home = place_in(self, records, key);
    location *places = IR_NEW(self->shader, location, memo->results);
    for (uint32_t i = 0; i < memo->results; i++)
        places[i] = place_in(self, records, memo->keys + i);
    register_list list = wanted_registers(self);
    memo_run_body(self, memo->node, places, &list);
}

/* Fills in the results of the wanted registers' records, unless it returns CELL_ALIKE. */
static LLVMValueRef look_up(emitter *self, const cell_memo *memo, LLVMValueRef stale) {
    LLVMBuilderRef builder = self->builder;
    LLVMBasicBlockRef ask = emit_new_block(self), done = emit_new_block(self);
    emit_fall_into(self, ask);
    size_t shape = (memo->keys - 1) * CELL_QUADS(CELL_RESULTS) + CELL_QUADS(memo->results) - 1;
    LLVMValueRef function = runtime_function(self, offsetof(kernel_runtime, cells), shape);
    LLVMValueRef answer = emit_call(self, self->i32, function,
                                    ARGUMENTS(self->cell_exchange, memo->site, memo->window, memo->records, stale));
    emit_leave_if(self, LLVMBuildICmp(builder, LLVMIntULT, answer, emit_int(self, CELL_WORK), ""), done, EITHER);
    run_body_as_asked(self, memo);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, answer, emit_int(self, CELL_WORK), ""), done, ask);
    emit_enter(self, done);
    return answer;
}

/* ---- In a march ---- */

/* The loops around the memo whose iterations are taken to be steps along a ray, and not the octaves of a noise. */
static ir_dependence find_marches(const emitter *self, const ir_node *node) {
    ir_dependence found = 0;
    for (const loop_frame *loop = self->loop; loop; loop = loop->outer)
        if (loop->divergent || loop->node->construct->loop.trips > MOST_OCTAVES + 1)
            found |= IR_ON_ITERATION(loop->depth);
    return found & node->depends & ~node->construct->inputs;
}

/* Writes the running lanes' keys, and lists the registers in which any has changed. Returns the end of the list. */
static LLVMValueRef update_keys(emitter *self, const cell_memo *memo, LLVMValueRef list) {
    LLVMValueRef changes = NULL;
    for (uint32_t key = 0; key < memo->keys; key++) {
        location place = place_in(self, memo->records, key);
        LLVMValueRef old = emit_read(self, &place, IR_INT, true);
        LLVMValueRef bits = emit_select(self, emit_running(self), key_bits(self, memo, key), old);
        emit_write(self, &place, bits);
        LLVMValueRef change = LLVMBuildXor(self->builder, bits, old, "");
        changes = changes ? LLVMBuildOr(self->builder, changes, change, "") : change;
    }
    return emit_list_register_if(self, list, emit_mask(self, LLVMBuildIsNotNull(self->builder, changes, "")));
}

static location reuse_records(emitter *self, cell_memo *memo, ir_dependence marches) {
    LLVMBuilderRef builder = self->builder;
    emit_begin_sweep(self);
    LLVMBasicBlockRef in_sweep = emit_go_before_sweep(self);
    size_t tags = (memo->keys + memo->results) * emit_block_size(self);
    size_t size = tags + ROUND_UP(MEMO_MOST_TAGS * sizeof(uint32_t), KERNEL_ALIGNMENT);
    entry_choice choice = memo_choose_entry(self, memo->node->depends & ~IR_ON_PIXEL & ~marches,
                                            memo->node->construct->inputs, CELL_BYTES / size);
    memo->records = emit_index(self, memo_reserve(self, choice.count * size), choice.index, size);
    LLVMValueRef missed = emit_offset(self, self->cell_exchange, offsetof(cell_exchange, missed));
    LLVMPositionBuilderAtEnd(builder, in_sweep);
    LLVMValueRef missed_end = update_keys(self, memo, missed);
    emit_end_sweep(self);

    LLVMValueRef stale = claim(self, &choice, emit_offset(self, memo->records, tags), CELL_STALE_RECORDS);
    LLVMValueRef none_missed = LLVMBuildICmp(builder, LLVMIntEQ, missed_end, missed, "");
    LLVMBasicBlockRef done = emit_new_block(self);
    emit_leave_if(self, LLVMBuildAnd(builder, none_missed, LLVMBuildIsNull(builder, stale, ""), ""), done, EITHER);
    emit_store(self, missed, self->cell_exchange, offsetof(cell_exchange, first));
    emit_store(self, missed_end, self->cell_exchange, offsetof(cell_exchange, end));
    choose_window(self, memo);
    look_up(self, memo, LLVMBuildOr(builder, stale, claim_window(self, memo), ""));
    emit_fall_into(self, done);
    return place_in(self, memo->records, memo->keys);
}

/* ---- Elsewhere ---- */

/* A key that the sweep has just made gets its home in the records. The others are copied there only for a look-up. */
static void house_keys(emitter *self, const cell_memo *memo, location place) {
    for (uint32_t key = 0; key < memo->keys; key++, place.offset += emit_block_size(self)) {
        const ir_node *node = memo->node->args.at[key];
        emitted *own = &self->values[node->id];
        if (!own->home.base && emit_sweeps_are_loops(self)) {
            emit_write(self, &place, emit_use(self, node, true));
            own->home = place;
        }
        emit_keep_until(&own->home, MAX_OF(own->last_use, emit_end_of(self, memo->node)));
    }
}

static void want_running_registers(emitter *self, const cell_memo *memo, location place) {
    for (uint32_t key = 0; key < memo->keys; key++, place.offset += emit_block_size(self)) {
        const location *home = home_of_key(self, memo, key);
        if (home->base != place.base || home->offset != place.offset)
            emit_write(self, &place, emit_use(self, memo->node->args.at[key], true));
    }
    emit_end_sweep(self);
    register_list wanted = wanted_registers(self);
    emit_copy_list(self, &wanted, self->list);
}

/* Whether each key is kept for each column or for each row, and all registers want results. */
static bool is_grid(const emitter *self, const cell_memo *memo) {
    for (uint32_t key = 0; key < memo->keys; key++)
        if (!home_of_key(self, memo, key)->rate)
            return false;
    return emit_sweeps_are_loops(self) && !self->list;
}

static void want_distinct_registers(emitter *self, const cell_memo *memo, LLVMValueRef stand_ins) {
    for (uint32_t key = 0; key < memo->keys; key++) {
        const location *home = home_of_key(self, memo, key);
        emit_store(self, emit_offset(self, home->base, home->offset), self->cell_exchange,
                   offsetof(cell_exchange, grid_keys) + key * sizeof(void *));
    }
    emit_call(self, LLVMVoidTypeInContext(self->context),
              runtime_function(self, offsetof(kernel_runtime, grids), memo->keys - 1),
              ARGUMENTS(self->cell_exchange, memo->site, memo->records, stand_ins));
}

static LLVMValueRef leaves_box(emitter *self, const cell_memo *memo, LLVMValueRef bounds[CELL_KEYS][2]) {
    LLVMValueRef outside = NULL;
    for (uint32_t key = 0; key < memo->keys; key++)
        for (unsigned side = 0; side < 2; side++) {
            size_t offset = side ? offsetof(cell_window, alike.high) : offsetof(cell_window, alike.low);
            LLVMValueRef edge =
                emit_splat(self, emit_load(self, self->i32, memo->window, offset + key * sizeof(int32_t)));
            LLVMValueRef past = emit_mask(
                self, LLVMBuildICmp(self->builder, side ? LLVMIntSGT : LLVMIntSLT, bounds[key][side], edge, ""));
            outside = outside ? LLVMBuildOr(self->builder, outside, past, "") : past;
        }
    return emit_any(self, outside);
}

static location reuse_box(emitter *self, cell_memo *memo) {
    LLVMBuilderRef builder = self->builder;
    location room = emit_temporary(self, memo->keys + memo->results, emit_end_of(self, memo->node));
    location records = {.base = room.base, .offset = room.offset, .temporary = room.temporary};
    for (uint32_t i = 0; i < memo->results; i++)
        emit_keep_until(&records, self->values[memo->node->construct->results.at[i]->id].last_use);
    LLVMValueRef bounds[CELL_KEYS][2];
    house_keys(self, memo, records);
    cell_find_bounds(self, memo->node, bounds);
    choose_window(self, memo);
    memo->records = emit_offset(self, self->scratch, records.offset);
    LLVMValueRef leaves = leaves_box(self, memo, bounds), stale = claim_window(self, memo);
    size_t lines = emit_distinct_registers(self, IR_ON_COLUMN) + emit_distinct_registers(self, IR_ON_ROW);
    LLVMValueRef stand_ins = is_grid(self, memo) ? memo_reserve(self, lines * self->vector_size) : NULL;

    LLVMBasicBlockRef alike = emit_new_block(self), done = emit_new_block(self);
    emit_leave_if(self,
                  LLVMBuildAnd(builder, LLVMBuildNot(builder, leaves, ""), LLVMBuildIsNull(builder, stale, ""), ""),
                  alike, EITHER);
    for (uint32_t i = 0; i < 2 * memo->keys; i++)
        emit_store(self, bounds[i / 2][i % 2], self->cell_exchange,
                   offsetof(cell_exchange, bounds) + (size_t)i * KERNEL_ALIGNMENT);
    if (stand_ins)
        want_distinct_registers(self, memo, stand_ins);
    else
        want_running_registers(self, memo, records);
    LLVMValueRef differs =
        LLVMBuildICmp(builder, LLVMIntNE, look_up(self, memo, stale), emit_int(self, CELL_ALIKE), "");
    LLVMBasicBlockRef looked_up = LLVMGetInsertBlock(builder);
    LLVMBuildCondBr(builder, differs, done, alike);

    /* One vector of each result then serves every register. */
    emit_enter(self, alike);
    records.offset += memo->keys * emit_block_size(self);
    for (uint32_t i = 0; i < memo->results; i++) {
        size_t offset = offsetof(cell_window, results_alike) + i * sizeof(uint32_t);
        emit_store(self, emit_splat(self, emit_load(self, self->i32, memo->window, offset)), records.base,
                   records.offset + i * emit_block_size(self));
    }
    emit_fall_into(self, done);
    records.step = emit_phi(self, LLVMConstInt(self->i64, 1, false), looked_up);
    LLVMAddIncoming(records.step, (LLVMValueRef[]){LLVMConstNull(self->i64)}, &alike, 1);
    records.stand_ins = stand_ins;
    return records;
}

void emit_cell_memo(emitter *self, const ir_node *node) {
    ir_dependence marches = find_marches(self, node);
    cell_memo memo = {
        .node = node, .keys = node->args.count, .results = node->construct->results.count, .keeps_records = marches};
    memo.site = describe_site(self, &memo);
    location result = marches ? reuse_records(self, &memo, marches) : reuse_box(self, &memo);
    for (uint32_t i = 0; i < memo.results; i++, result.offset += emit_block_size(self))
        self->values[node->construct->results.at[i]->id].home = result;
}
