/* If-conversion: turns an IF into selects where running both sides costs less than deciding. Needs SSA.
 *
 *     f2 = if b1
 *         f3 = fneg COORD[1]               f2 = fneg COORD[1]
 *         yield f3                 =>      f3 = select b1, f2, 1f
 *     else
 *         yield 1f
 */
#include "opt/passes.h"

/* A divergent branch costs a test, and is often mispredicted if it changes with a loop's iterations. Otherwise it
 * mostly goes as it did for the last block. A uniform one costs next to nothing. */
enum { ITERATING_ALLOWANCE = 22, DIVERGENT_ALLOWANCE = 10, UNIFORM_ALLOWANCE = 3 };

/* `keeps_axes`: rates.c will keep what follows only the column, or only the row. A condition that follows the other
 * axis then saves little of that work. */
static bool is_worth_flattening(const ir_node *node, bool keeps_axes) {
    size_t cost = ir_varies(node->args.at[0]) ? node->construct->results.count : 0;
    for (unsigned side = 0; side < 2; side++) {
        const ir_region *body = &node->construct->body[side];
        for (const ir_node *inner = body->first; inner != body->last; inner = inner->next) {
            if (ir_has(inner, IR_PINNED))
                return false;
            bool is_kept =
                keeps_axes && !ir_is_per_pixel(inner) && node->args.at[0]->depends & IR_ON_PIXEL & ~inner->depends;
            cost += ir_varies(inner) && !is_kept ? ir_ops[inner->op].cost : 0;
        }
    }
    for (uint32_t i = 0; i < node->construct->results.count; i++)
        if (node->construct->results.at[i]->type == IR_MEMORY)
            return false;
    if (!ir_varies(node->args.at[0]))
        return cost <= UNIFORM_ALLOWANCE;
    size_t allowance = node->args.at[0]->depends & ~IR_ON_PIXEL ? ITERATING_ALLOWANCE : DIVERGENT_ALLOWANCE;
    return cost <= allowance && node->construct->results.count <= OPT_MOST_SELECTS;
}

/* Needs both of its operands to be outside the IF. */
static void select_result(ir_shader *shader, ir_node *node, uint32_t index) {
    ir_construct *fork = node->construct;
    shader->cursor = node;
    ir_node *select =
        IR(shader, IR_SELECT, node->args.at[0], fork->body[0].last->args.at[index], fork->body[1].last->args.at[index]);
    select->depends = fork->results.at[index]->depends;
    fork->results.at[index]->replacement = select;
}

static void flatten_if(ir_shader *shader, ir_node *node) {
    ir_move_region_before(&node->construct->body[0], node);
    ir_move_region_before(&node->construct->body[1], node);
    for (uint32_t i = 0; i < node->construct->results.count; i++)
        select_result(shader, node, i);
    ir_unlink(node);
}

static bool follows_axis(const ir_node *value, ir_dependence axis) {
    return !(value->depends & IR_ON_PIXEL & ~axis) && value->type != IR_MEMORY && value->type != IR_TEXEL;
}

static bool is_outside(ir_node *value, const ir_region *side) {
    return ir_home(ir_resolve(value)) != side;
}

static void lift_along_axis(ir_region *side, ir_dependence axis) {
    IR_EACH(inner, side) {
        bool lifts = !ir_has(inner, IR_PINNED) && inner->op != IR_LOAD && follows_axis(inner, axis);
        for (uint32_t i = 0; i < inner->args.count; i++)
            lifts &= is_outside(inner->args.at[i], side);
        if (lifts)
            ir_move_before(inner, side->owner);
    }
}

/* An IF that changes with every pixel may have results that follow only the column, or only the row. As selects,
 * rates.c can keep them, and all that follows from them. */
static void flatten_results_along_axis(ir_shader *shader, ir_node *node) {
    ir_construct *fork = node->construct;
    const ir_dependence axis = node->args.at[0]->depends & IR_ON_PIXEL;
    if (!axis || axis == IR_ON_PIXEL)
        return;
    bool has_lifted = false;
    for (uint32_t i = 0; i < fork->results.count; i++) {
        if (!follows_axis(fork->results.at[i], axis))
            continue;
        for (unsigned side = 0; side < 2 && !has_lifted; side++)
            lift_along_axis(&fork->body[side], axis);
        has_lifted = true;
        if (is_outside(fork->body[0].last->args.at[i], &fork->body[0]) &&
            is_outside(fork->body[1].last->args.at[i], &fork->body[1]))
            select_result(shader, node, i);
    }
}

static void flatten_region(ir_shader *shader, const opt_options *options, ir_region *region) {
    IR_EACH(node, region) {
        for (unsigned i = 0; i < ir_body_count(node); i++)
            flatten_region(shader, options, &node->construct->body[i]);
        if (node->op != IR_IF)
            continue;
        bool keeps_axes = ir_is_per_pixel(node) && !options->skip[OPT_RATES] && !options->for_threads;
        if (is_worth_flattening(node, keeps_axes))
            flatten_if(shader, node);
        else if (keeps_axes)
            flatten_results_along_axis(shader, node);
    }
}

void opt_flatten(ir_shader *shader, const opt_options *options) {
    opt_find_dependence(shader);
    flatten_region(shader, options, &shader->root);
    opt_remove_dead(shader);
}
