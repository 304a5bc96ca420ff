/* Branches and loops. A uniform one is the CPU's own. A divergent one runs under a mask of the lanes that are running,
 * and is skipped or left as soon as no lane wants it:
 *
 *     f2 = if b1                           f2 = 1;
 *         f3 = acos f4                     if (any(running & b1))
 *         yield f3                 =>          f2 = select(running & b1, acos(f4), 1);
 *     else
 *         yield 1f
 */
#include "jit/emitter.h"

#include "base/limits.h"
#include "opt/passes.h"

#include <string.h>

enum {
    /* In a loop whose body costs no more, going from one register to the next would take a good part of the time. */
    TIGHT_LOOP_COST = 30,
    NARROWING_COST = 120, /* a side of a branch that costs more is worth a list of its own registers */
};

LLVMBasicBlockRef emit_new_block(const emitter *self) {
    return LLVMCreateBasicBlockInContext(self->context, "");
}

void emit_enter(const emitter *self, LLVMBasicBlockRef block) {
    LLVMAppendExistingBasicBlock(self->function, block);
    LLVMPositionBuilderAtEnd(self->builder, block);
}

static void set_odds(const emitter *self, LLVMValueRef branch, likelihood odds) {
    static const char name[] = "branch_weights";
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(self->context, name, strlen(name)),
                               LLVMValueAsMetadata(emit_int(self, odds == LIKELY ? 16 : 1)),
                               LLVMValueAsMetadata(emit_int(self, odds == LIKELY ? 1 : 64))};
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(self->context, "prof", strlen("prof")),
                    LLVMMetadataAsValue(self->context, LLVMMDNodeInContext2(self->context, parts, COUNT_OF(parts))));
}

LLVMBasicBlockRef emit_leave_if(const emitter *self, LLVMValueRef condition, LLVMBasicBlockRef away, likelihood odds) {
    LLVMBasicBlockRef from = LLVMGetInsertBlock(self->builder);
    LLVMBasicBlockRef onward = emit_new_block(self);
    LLVMValueRef branch = LLVMBuildCondBr(self->builder, condition, away, onward);
    if (odds != EITHER)
        set_odds(self, branch, odds);
    emit_enter(self, onward);
    return from;
}

LLVMValueRef emit_phi(const emitter *self, LLVMValueRef value, LLVMBasicBlockRef from) {
    LLVMValueRef phi = LLVMBuildPhi(self->builder, LLVMTypeOf(value), "");
    LLVMAddIncoming(phi, &value, &from, 1);
    return phi;
}

/* From the current block. */
void emit_feed_phi(const emitter *self, LLVMValueRef phi, LLVMValueRef value) {
    LLVMBasicBlockRef from = LLVMGetInsertBlock(self->builder);
    LLVMAddIncoming(phi, &value, &from, 1);
}

LLVMBasicBlockRef emit_fall_into(const emitter *self, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef from = LLVMGetInsertBlock(self->builder);
    LLVMBuildBr(self->builder, block);
    emit_enter(self, block);
    return from;
}

LLVMValueRef emit_count_from(const emitter *self, LLVMValueRef start) {
    return emit_phi(self, start, emit_fall_into(self, emit_new_block(self)));
}

void emit_count_to(const emitter *self, LLVMValueRef index, LLVMValueRef end) {
    LLVMValueRef next = LLVMBuildNSWAdd(self->builder, index, emit_int(self, 1), "");
    emit_feed_phi(self, index, next);
    emit_leave_if(self, LLVMBuildICmp(self->builder, LLVMIntSLT, next, end, ""), LLVMGetInstructionParent(index),
                  EITHER);
}

/* For a branch of the machine's own: a uniform value, or the one lane of a thread. Ends the sweep. */
static LLVMValueRef use_condition(emitter *self, const ir_node *node) {
    const ir_node *condition = node->args.at[0];
    LLVMValueRef value = emit_use(self, condition, ir_varies(condition));
    emit_end_sweep(self);
    return ir_varies(condition) ? emit_lane_bits(self, value) : value;
}

static size_t varying_cost(const ir_region *region) {
    size_t cost = 0;
    for (const ir_node *node = region->first; node; node = node->next)
        cost += !ir_varies(node) ? 0 : ir_is_rate_memo(node) ? ir_ops[IR_MEMO].cost : opt_running_cost(node);
    return cost;
}

/* Whether sweeps in a region of a divergent construct are to skip idle registers. */
static bool narrows(const emitter *self, const ir_region *region) {
    size_t least = region->owner->op == IR_IF ? NARROWING_COST : TIGHT_LOOP_COST;
    return !self->values[region->owner->id].feeds_memo && varying_cost(region) > least;
}

/* ---- Branches ---- */

static void run_side(emitter *self, const ir_region *side, bool masked) {
    emit_region(self, side);
    emit_assign(self, &side->owner->construct->results, side->last->args.at, masked);
    emit_end_sweep(self);
}

static void emit_uniform_if(emitter *self, const ir_node *node) {
    LLVMBasicBlockRef sides[] = {emit_new_block(self), emit_new_block(self)}, join = emit_new_block(self);
    LLVMBuildCondBr(self->builder, use_condition(self, node), sides[0], sides[1]);
    for (unsigned side = 0; side < 2; side++) {
        emit_enter(self, sides[side]);
        if (&node->construct->body[side] != emit_empty_side(node))
            run_side(self, &node->construct->body[side], false);
        LLVMBuildBr(self->builder, join);
    }
    emit_enter(self, join);
}

static void emit_divergent_if(emitter *self, const ir_node *node) {
    const ir_region *sides = node->construct->body, *empty = emit_empty_side(node);
    LLVMValueRef condition = emit_use(self, node->args.at[0], true), summaries[2] = {0};
    lane_mask *outer = self->running, *masks[2] = {0};
    for (unsigned side = 0; side < 2; side++) {
        if (&sides[side] == empty)
            continue;
        masks[side] = emit_new_mask(self, emit_running_where(self, condition, side == 0), narrows(self, &sides[side]),
                                    self->values[sides[side].last->id].position);
        summaries[side] = emit_summary(self, masks[side]);
    }
    emit_end_sweep(self);
    const register_list *list = self->list;
    for (unsigned side = 0; side < 2; side++) {
        if (!masks[side])
            continue;
        emit_run_under(self, masks[side]);
        LLVMBasicBlockRef join = emit_new_block(self);
        emit_leave_if_none(self, summaries[side], join);
        run_side(self, &sides[side], empty || side == 1);
        emit_fall_into(self, join);
    }
    self->running = outer;
    self->list = list;
}

static void emit_if(emitter *self, const ir_node *node) {
    bool is_masked = ir_varies(node->args.at[0]) && !emit_thread_branches_alone(self, node);
    emit_start_results_of_if(self, node);
    (is_masked ? emit_divergent_if : emit_uniform_if)(self, node);
}

/* ---- Loops ---- */

/* Lanes that have left may go on computing, so the test for the last one can wait until the sweep ends. */
static void emit_divergent_break(emitter *self, const ir_node *node) {
    lane_mask *running = self->running;
    LLVMValueRef holds = emit_use(self, node->args.at[0], true), staying = emit_running_where(self, holds, false);
    if (emit_keeps_results_at_once(node)) {
        emit_keep_results(self, node);
        emit_set_mask(self, running, staying);
        self->sweep.staying = emit_summary(self, running);
        return;
    }
    lane_mask *leaving = emit_new_mask(self, emit_running_where(self, holds, true), false, self->position + 1);
    emit_set_mask(self, running, staying);
    LLVMValueRef summary = emit_summary(self, running), leavers = emit_summary(self, leaving);
    /* That of an earlier BREAK in this sweep would drop registers whose results are still to be kept. */
    LLVMValueRef had_break = self->sweep.staying;
    self->sweep.staying = NULL;
    emit_end_sweep(self);
    LLVMBasicBlockRef kept = emit_new_block(self), onward = had_break ? kept : emit_new_block(self);
    self->running = leaving;
    emit_leave_if_none(self, leavers, onward);
    emit_keep_results(self, node);
    emit_end_sweep(self);
    self->running = running;
    emit_fall_into(self, kept);
    emit_leave_if_none(self, summary, self->loop->exit);
    if (!had_break)
        emit_fall_into(self, onward);
}

/* All the running lanes leave together. */
static void emit_uniform_break(emitter *self, const ir_node *node) {
    LLVMBasicBlockRef leaving = emit_new_block(self), staying = emit_new_block(self);
    LLVMBuildCondBr(self->builder, use_condition(self, node), leaving, staying);
    emit_enter(self, leaving);
    emit_keep_results(self, node);
    emit_end_sweep(self);
    LLVMBuildBr(self->builder, self->loop->exit);
    emit_enter(self, staying);
}

static void emit_break(emitter *self, const ir_node *node) {
    (self->loop->divergent && ir_varies(node->args.at[0]) ? emit_divergent_break : emit_uniform_break)(self, node);
}

/* Adds an iteration to the steps of each running lane, and returns whether any is past the limit. */
static LLVMValueRef add_steps(emitter *self, uint32_t weight) {
    LLVMValueRef steps = emit_read(self, &self->steps, IR_INT, true);
    LLVMValueRef step = emit_select(self, emit_running(self), emit_splat(self, emit_int(self, weight)),
                                    LLVMConstNull(LLVMTypeOf(steps)));
    steps = LLVMBuildAdd(self->builder, steps, step, "");
    emit_write(self, &self->steps, steps);
    LLVMValueRef past =
        LLVMBuildICmp(self->builder, LLVMIntUGT, steps, emit_splat(self, emit_int(self, LIMIT_LOOP_STEPS)), "");
    return emit_any(self, emit_union(self, emit_mask(self, past)));
}

/* An iteration runs only if a pixel needs it, so an innermost loop's own counter is that pixel's count. In a nest,
 * pixels differ in how they spent their steps, so each has its own. */
static void check_steps(emitter *self, bool has_counted_inside) {
    const loop_frame *loop = self->loop;
    uint32_t weight = loop->node->construct->loop.weight;
    LLVMValueRef past =
        has_counted_inside || ir_is_in_counted_loop(loop->node->region) ? add_steps(self, weight) : NULL;
    if (!has_counted_inside)
        past = LLVMBuildICmp(self->builder, LLVMIntUGT, loop->counter, emit_int(self, LIMIT_LOOP_STEPS / weight), "");
    ir_push(self->shader, &self->facts.counted_loops, (ir_node *)loop->node);
    emit_return_if(self, past, self->facts.counted_loops.count);
    if (self->has_threads)
        emit_thread_poll(self);
}

static loop_frame describe_loop(const emitter *self, const ir_node *node) {
    loop_frame loop = {.node = node, .outer = self->loop, .depth = self->loop ? self->loop->depth + 1 : 0};
    const ir_node *first_exit = ir_next_exit(node, NULL);
    for (const ir_node *exit = first_exit; exit; exit = ir_next_exit(node, exit))
        loop.divergent |= ir_varies(exit->args.at[0]);
    loop.divergent = loop.divergent && !emit_thread_branches_alone(self, node);
    loop.only_exit = !loop.divergent && !ir_next_exit(node, first_exit) ? first_exit : NULL;
    loop.is_tight = varying_cost(&node->construct->body[0]) <= TIGHT_LOOP_COST;
    loop.exit = emit_new_block(self);
    return loop;
}

static void emit_iterations(emitter *self, loop_frame *loop, bool has_counted_inside) {
    const ir_construct *construct = loop->node->construct;
    loop->counter = emit_count_from(self, emit_int(self, 0));
    self->loop = loop;
    if (construct->loop.weight)
        check_steps(self, has_counted_inside);
    emit_region(self, &construct->body[0]);
    emit_assign(self, &construct->parameters, construct->body[0].last->args.at, false);
    emit_end_sweep(self);
    self->loop = loop->outer;
    emit_feed_phi(self, loop->counter, LLVMBuildNSWAdd(self->builder, loop->counter, emit_int(self, 1), ""));
    LLVMBuildBr(self->builder, LLVMGetInstructionParent(loop->counter));
    emit_enter(self, loop->exit);
}

static void emit_loop(emitter *self, const ir_node *node) {
    const ir_construct *construct = node->construct;
    bool has_counted_inside = ir_contains(&construct->body[0], ir_is_counted);
    if (has_counted_inside && construct->loop.weight && !ir_is_in_counted_loop(node->region)) {
        self->steps = emit_variable(self, IR_INT, true, emit_end_of(self, node));
        emit_write(self, &self->steps, LLVMConstNull(emit_type(self, IR_INT, true)));
    }
    loop_frame loop = describe_loop(self, node);
    emit_start_phis_of_loop(self, &loop);
    lane_mask *outer = self->running, *own = outer;
    const register_list *list = self->list;
    if (loop.divergent) {
        LLVMValueRef lanes = outer ? emit_running(self) : LLVMConstAllOnes(emit_type(self, IR_BOOL, true));
        own = emit_new_mask(self, lanes, narrows(self, &construct->body[0]), emit_end_of(self, node));
    }
    emit_end_sweep(self);
    if (loop.divergent)
        emit_run_under(self, own);
    emit_iterations(self, &loop, has_counted_inside);
    self->running = outer;
    self->list = list;
    for (uint32_t i = 0; i < construct->results.count; i++) {
        const emitted *result = &self->values[construct->results.at[i]->id];
        emit_keep_until(&result->home, result->last_use);
    }
}

/* ---- Regions ---- */

static void emit_plain_node(emitter *self, const ir_node *node) {
    switch (node->op) {
    case IR_TABLE:
    case IR_ARRAY:
    case IR_LOAD:
    case IR_STORE: emit_array_access(self, node); break;
    case IR_IMAGE_SIZE:
    case IR_SAMPLE:
    case IR_FETCH: emit_image_access(self, node); break;
    default: emit_operation(self, node);
    }
}

/* Uniform work goes ahead of the open sweep, unless it writes memory that the sweep may read. */
static void emit_uniform_node(emitter *self, const ir_node *node) {
    if (node->type == IR_MEMORY || node->type == IR_TEXEL)
        emit_end_sweep(self);
    self->position = self->values[node->id].position;
    bool is_in_loop = self->sweep.before;
    emit_go_before_sweep(self);
    emit_plain_node(self, node);
    if (is_in_loop)
        LLVMPositionBuilderAtEnd(self->builder, self->sweep.body);
}

/* The test that a BREAK has left for later may rewrite the list of registers, so it comes before any copy of that. */
static void emit_control(emitter *self, const ir_node *node) {
    if (self->sweep.staying && node->op != IR_BREAK)
        emit_end_sweep(self);
    self->position = self->values[node->id].position;
    switch (node->op) {
    case IR_IF: emit_if(self, node); break;
    case IR_LOOP: emit_loop(self, node); break;
    case IR_BREAK: emit_break(self, node); break;
    default: (self->has_threads ? emit_thread_memo : emit_memo)(self, node);
    }
}

void emit_region(emitter *self, const ir_region *region) {
    for (const ir_node *node = region->first; node != region->last; node = node->next) {
        if (node->op == IR_CHANNEL) /* its read has defined it */
            continue;
        lines_enter(self->facts.lines, node->site);
        emit_cut_long_block(self);
        if (ir_body_count(node) || node->op == IR_BREAK) {
            emit_control(self, node);
        } else if (ir_varies(node)) {
            emit_make_room(self, node);
            emit_plain_node(self, node);
        } else {
            emit_uniform_node(self, node);
        }
    }
    self->position = self->values[region->last->id].position;
    lines_enter(self->facts.lines, region->owner ? region->owner->site : NULL);
}
