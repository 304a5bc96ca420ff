/* Memos on a GPU. A thread has no later pixel to keep anything for, so what all threads share is worked out by small
 * launches of the same kernel that come first. The launch that shades only reads it, and so needs no locks.
 *
 * The shader's first memo, if it depends only on the frame, is its preamble. One thread runs that and nothing else:
 *
 *     f1 = memo.rate                       if (job.stage == STAGE_PREAMBLE) {
 *         f2 = cos UNIFORM.f[0]                scratch->f1 = cos(job.words[0]);
 *         yield f2                 =>          return;
 *     f3 = fmul f1, COORD[0]               }
 *                                          f3 = scratch->f1 * x;
 *
 * Any other memo is inside a branch or a loop, and gets a table with an entry for each iteration. A few pixels, spread
 * over the picture, fill the entries that they come to. Those that write the same entry write the same bits. A pixel
 * that goes where none of them went does the work itself:
 *
 *     f5 = memo.rate                       if (job.stage == STAGE_PIXELS && table[iteration].is_filled) {
 *         f6 = sin f4                          f5 = table[iteration].f5;
 *         yield f6                 =>      } else {
 *                                              f5 = sin(f4);
 *                                              if (job.stage == STAGE_TABLES) table[iteration] = {true, f5};
 *                                          }
 */
#include "jit/emitter.h"

#include "opt/passes.h"
#include "runtime/threads.h"

enum {
    TABLE_BYTES = 64 << 10, /* of one memo, so that it stays in the first-level cache */
    ALL_TABLE_BYTES = 4 << 20,
    OPEN_LOOP_ENTRIES = 256, /* for a loop whose trips are not known */
    GUESSED_TRIPS = 8,
    LOOK_UP_COST = 12,
    /* Filling the tables takes as long as one pixel does, in which time a large card could shade a twentieth of a 1080p
     * frame. So they must save more than this share of the work. */
    LEAST_PERCENT_SAVED = 10,
};

static LLVMValueRef is_stage(const emitter *self, thread_stage stage) {
    return LLVMBuildICmp(self->builder, LLVMIntEQ, THREAD_FIELD(self, stage, 0), emit_int(self, stage), "");
}

static LLVMValueRef yielded(emitter *self, const ir_construct *memo, uint32_t index) {
    return emit_use(self, memo->body[0].last->args.at[index], false);
}

/* ---- The preamble ---- */

static bool is_preamble(const emitter *self, const ir_node *node) {
    return node == self->shader->root.first && node->op == IR_MEMO && !node->depends;
}

static void emit_preamble(emitter *self, const ir_node *node) {
    const ir_construct *memo = node->construct;
    size_t start = emit_reserve_scratch(self, MAX_OF(memo->results.count, 1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < memo->results.count; i++)
        self->values[memo->results.at[i]->id].home =
            (location){.base = self->scratch, .offset = start + i * sizeof(uint32_t)};
    LLVMBasicBlockRef shading = emit_new_block(self);
    emit_leave_if(self, LLVMBuildNot(self->builder, is_stage(self, STAGE_PREAMBLE), ""), shading, LIKELY);
    self->facts.stages |= STAGE_PREAMBLE;
    self->in_preamble = true;
    emit_region(self, &memo->body[0]);
    self->in_preamble = false;
    for (uint32_t i = 0; i < memo->results.count; i++)
        if (memo->results.at[i]->type != IR_MEMORY)
            emit_write(self, &self->values[memo->results.at[i]->id].home, yielded(self, memo, i));
    emit_thread_return(self, 0);
    emit_enter(self, shading);
}

/* ---- Tables ---- */

/* Of one run of a memo, by a look-up. An array has its place in the thread's own memory, so it cannot be looked up. */
static size_t cost_saved(const ir_node *memo) {
    size_t cost = opt_running_cost(memo), price = LOOK_UP_COST + 2 * (size_t)memo->construct->results.count;
    return cost > price && !opt_gives_array(memo) ? cost - price : 0;
}

typedef struct estimate {
    double whole, saved;
} estimate;

static void estimate_region(const emitter *self, const ir_region *region, double runs, estimate *found) {
    for (const ir_node *node = region->first; node; node = node->next) {
        if (is_preamble(self, node))
            continue;
        found->whole += runs * ir_ops[node->op].cost;
        found->saved += node->op == IR_MEMO ? runs * (double)cost_saved(node) : 0;
        uint32_t trips = node->op == IR_LOOP ? node->construct->loop.trips : 1;
        for (unsigned i = 0; i < ir_body_count(node); i++)
            estimate_region(self, &node->construct->body[i], runs * (trips ? trips : GUESSED_TRIPS), found);
    }
}

void emit_choose_tables(emitter *self) {
    estimate found = {0};
    estimate_region(self, &self->shader->root, 1, &found);
    self->facts.stages |= 100 * found.saved > LEAST_PERCENT_SAVED * found.whole ? STAGE_TABLES : 0;
}

/* The entry for the present iterations. Those that the table has no room for share a last one, which is never filled.
 */
static LLVMValueRef find_entry(emitter *self, const ir_node *node, LLVMValueRef *has_room) {
    LLVMBuilderRef builder = self->builder;
    size_t size = (1 + node->construct->results.count) * sizeof(uint32_t), count = 1;
    LLVMValueRef index = emit_int(self, 0);
    *has_room = LLVMConstAllOnes(self->i1);
    for (const loop_frame *loop = self->loop; loop; loop = loop->outer) {
        if (!(node->depends & IR_ON_ITERATION(loop->depth)))
            continue;
        size_t trips = loop->node->construct->loop.trips, room = MAX_OF(TABLE_BYTES / size / count, 1);
        size_t side = MIN_OF(trips ? trips : OPEN_LOOP_ENTRIES, room);
        if (side != trips)
            *has_room =
                LLVMBuildAnd(builder, *has_room,
                             LLVMBuildICmp(builder, LLVMIntULT, loop->counter, emit_int(self, (int64_t)side), ""), "");
        index =
            LLVMBuildAdd(builder, index, LLVMBuildMul(builder, loop->counter, emit_int(self, (int64_t)count), ""), "");
        count *= side;
    }
    LLVMValueRef table = emit_offset(self, self->scratch, emit_reserve_scratch(self, (count + 1) * size));
    return emit_index(self, table, LLVMBuildSelect(builder, *has_room, index, emit_int(self, (int64_t)count), ""),
                      size);
}

/* An entry is a word that says whether it is filled, and then the results. */
static void emit_table_memo(emitter *self, const ir_node *node) {
    LLVMBuilderRef builder = self->builder;
    const ir_construct *memo = node->construct;
    LLVMValueRef has_room = NULL, entry = find_entry(self, node, &has_room), fills = is_stage(self, STAGE_TABLES);
    LLVMValueRef is_filled = LLVMBuildIsNotNull(builder, emit_load(self, self->i32, entry, 0), "");
    LLVMBasicBlockRef look_up = emit_new_block(self), worked = emit_new_block(self), done = emit_new_block(self);
    emit_leave_if(self, LLVMBuildAnd(builder, is_filled, LLVMBuildNot(builder, fills, ""), ""), look_up, LIKELY);

    emit_region(self, &memo->body[0]);
    LLVMValueRef *values = IR_NEW(self->shader, LLVMValueRef, memo->results.count);
    for (uint32_t i = 0; i < memo->results.count; i++)
        values[i] = yielded(self, memo, i);
    emit_leave_if(self, LLVMBuildNot(builder, LLVMBuildAnd(builder, fills, has_room, ""), ""), worked, LIKELY);
    emit_store(self, emit_int(self, true), entry, 0);
    for (uint32_t i = 0; i < memo->results.count; i++)
        emit_store(self, values[i], entry, (1 + i) * sizeof(uint32_t));
    emit_fall_into(self, worked);
    LLVMBuildBr(builder, done);

    emit_enter(self, look_up);
    LLVMValueRef *kept = IR_NEW(self->shader, LLVMValueRef, memo->results.count);
    for (uint32_t i = 0; i < memo->results.count; i++)
        kept[i] = LLVMBuildTruncOrBitCast(builder, emit_load(self, self->i32, entry, (1 + i) * sizeof(uint32_t)),
                                          LLVMTypeOf(values[i]), "");
    emit_fall_into(self, done);
    for (uint32_t i = 0; i < memo->results.count; i++) {
        LLVMValueRef phi = self->values[memo->results.at[i]->id].value = emit_phi(self, kept[i], look_up);
        LLVMAddIncoming(phi, &values[i], &worked, 1);
    }
}

static void emit_without_reuse(emitter *self, const ir_construct *memo) {
    emit_region(self, &memo->body[0]);
    for (uint32_t i = 0; i < memo->results.count; i++)
        if (memo->results.at[i]->type != IR_MEMORY)
            self->values[memo->results.at[i]->id].value = yielded(self, memo, i);
}

/* With `for_threads`, the optimiser makes no memo that depends on the pixel. */
void emit_thread_memo(emitter *self, const ir_node *node) {
    emit_end_sweep(self);
    if (is_preamble(self, node))
        emit_preamble(self, node);
    else if (self->facts.stages & STAGE_TABLES && cost_saved(node) && self->facts.scratch_size < ALL_TABLE_BYTES)
        emit_table_memo(self, node);
    else
        emit_without_reuse(self, node->construct);
}
