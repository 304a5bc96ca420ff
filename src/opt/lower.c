/* Expands POW and SPAN, once simplify.c has shown which of their operands are constant or equal. Needs SSA. */
#include "opt/passes.h"

#include <math.h>

/* Above this, a chain of products would lose more precision than the general form. */
enum { LARGEST_MULTIPLIED_POWER = 128 };

static ir_node *whole_power(ir_shader *shader, ir_node *base, unsigned exponent) {
    if (exponent <= 1)
        return exponent ? base : ir_float(shader, 1);
    ir_node *root = whole_power(shader, base, exponent / 2);
    ir_node *square = IR(shader, IR_FMUL, root, root);
    return exponent % 2 ? IR(shader, IR_FMUL, square, base) : square;
}

static ir_node *is_whole(ir_shader *shader, ir_node *x) {
    return IR(shader, IR_FEQ, IR(shader, IR_FLOOR, x), x);
}

static ir_node *positive_power(ir_shader *shader, ir_node *base, ir_node *exponent) {
    return IR(shader, IR_EXP2, IR(shader, IR_FMUL, IR(shader, IR_LOG2, base), exponent));
}

/* Written so that all the tests on the exponent fold or hoist where it does not vary. */
static ir_node *any_power(ir_shader *shader, ir_node *base, ir_node *exponent) {
    ir_node *zero = ir_float(shader, 0);
    ir_node *one = ir_float(shader, 1);
    ir_node *even = is_whole(shader, IR(shader, IR_FMUL, exponent, ir_float(shader, 0.5F)));
    ir_node *sign = IR(shader, IR_SELECT, is_whole(shader, exponent),
                       IR(shader, IR_SELECT, even, one, ir_float(shader, -1)), ir_float(shader, NAN));
    ir_node *power = IR(shader, IR_FMUL, positive_power(shader, IR(shader, IR_FABS, base), exponent),
                        IR(shader, IR_SELECT, IR(shader, IR_FLT, base, zero), sign, one));
    return IR(shader, IR_SELECT, IR(shader, IR_FEQ, exponent, zero), one, power);
}

static ir_node *lower_power(ir_shader *shader, ir_node *base, ir_node *exponent) {
    if (exponent->op != IR_CONST)
        return any_power(shader, base, exponent);
    float value = ir_bits_to_float(exponent->immediate);
    if (value == 0.5F)
        return IR(shader, IR_SQRT, base);
    if (value != floorf(value))
        return positive_power(shader, base, exponent);
    if (fabsf(value) > LARGEST_MULTIPLIED_POWER)
        return any_power(shader, base, exponent);
    ir_node *power = whole_power(shader, base, (unsigned)fabsf(value));
    return value < 0 ? IR(shader, IR_FDIV, ir_float(shader, 1), power) : power;
}

static void lower_node(ir_node *node, void *context) {
    ir_shader *shader = context;
    ir_node *const *x = node->args.at;
    shader->cursor = node;
    if (node->op == IR_POW)
        node->replacement = lower_power(shader, x[0], x[1]);
    else if (node->op == IR_SPAN)
        node->replacement = ir_multiply_add(shader, IR(shader, IR_FSUB, x[1], x[0]), x[2], x[0]);
}

void opt_lower(ir_shader *shader) {
    ir_walk(&shader->root, lower_node, shader);
    opt_remove_dead(shader);
}
