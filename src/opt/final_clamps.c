/* Where pixels are whole numbers, the kernel clamps each channel from 0 to 1 as it writes it, and takes NaN for 0. So
 * the clamp that many shaders end with does nothing:
 *
 *     f2 = fmax f1, 0f
 *     f3 = fmin f2, 1f             =>      yield f1, f1, f1, 1f
 *     yield f3, f3, f3, 1f
 *
 * An upper bound alone has to stay, because it turns NaN into white. */
#include "opt/passes.h"

static bool is_lower_bound(const ir_node *node) {
    return node->op == IR_FMAX && node->args.at[1]->op == IR_CONST &&
           ir_bits_to_float(node->args.at[1]->immediate) <= 0;
}

static bool is_upper_bound(const ir_node *node) {
    return node->op == IR_FMIN && node->args.at[1]->op == IR_CONST &&
           ir_bits_to_float(node->args.at[1]->immediate) >= 1;
}

static ir_node *unclamped(ir_node *value) {
    while (is_lower_bound(value) || (is_upper_bound(value) && is_lower_bound(value->args.at[0])))
        value = value->args.at[0];
    return value;
}

void opt_drop_final_clamps(ir_shader *shader) {
    ir_list *channels = &shader->root.last->args;
    for (uint32_t i = 0; i < channels->count; i++)
        channels->at[i] = unclamped(channels->at[i]);
    opt_remove_dead(shader);
}
