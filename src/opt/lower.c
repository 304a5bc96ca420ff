/* Expands POW, SPAN, MIX and GAP, once simplify.c has shown what their operands are. Needs SSA. */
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

static bool is_zero_or_one(const ir_node *node) {
    return ir_is_bits(node, 0) || ir_is_bits(node, ir_float_to_bits(1));
}

/* A weight from step() or from a bool chooses a side, as on a GPU, so a NaN on the other side does no harm. The general
 * form is exact at both ends too. */
static ir_node *lower_mix(ir_shader *shader, ir_node *from, ir_node *to, ir_node *weight) {
    ir_node *const *x = weight->args.at;
    if (is_zero_or_one(weight))
        return weight->immediate ? to : from;
    if (weight->op == IR_SELECT && is_zero_or_one(x[1]) && is_zero_or_one(x[2]))
        return IR(shader, IR_SELECT, x[0], x[1]->immediate ? to : from, x[2]->immediate ? to : from);
    return ir_multiply_add(shader, weight, to, ir_multiply_add(shader, IR(shader, IR_FNEG, weight), from, from));
}

/* What was added to `base` to make `sum`, or NULL. */
static ir_node *addend(ir_shader *shader, const ir_node *sum, const ir_node *base) {
    ir_node *const *x = sum->args.at;
    if (sum->op == IR_FADD && (x[0] == base || x[1] == base))
        return x[x[0] == base];
    if (sum->op == IR_FSUB && x[0] == base)
        return IR(shader, IR_FNEG, x[1]);
    return sum->op == IR_FMA && x[2] == base ? IR(shader, IR_FMUL, x[0], x[1]) : NULL;
}

/* The edges r and r - w are -w apart, as GPU compilers have it. When w shrinks to 0, the sign of that zero keeps the
 * step facing the same way; their difference would be +0, and turn it round. */
static ir_node *lower_gap(ir_shader *shader, ir_node *from, ir_node *to) {
    ir_node *forward = addend(shader, to, from);
    if (forward)
        return forward;
    ir_node *backward = addend(shader, from, to);
    return backward ? IR(shader, IR_FNEG, backward) : IR(shader, IR_FSUB, to, from);
}

static void lower_node(ir_node *node, void *context) {
    ir_shader *shader = context;
    ir_node *const *x = node->args.at;
    shader->cursor = node;
    if (node->op == IR_POW)
        node->replacement = lower_power(shader, x[0], x[1]);
    else if (node->op == IR_SPAN)
        node->replacement = ir_multiply_add(shader, IR(shader, IR_FSUB, x[1], x[0]), x[2], x[0]);
    else if (node->op == IR_MIX)
        node->replacement = lower_mix(shader, x[0], x[1], x[2]);
    else if (node->op == IR_GAP)
        node->replacement = lower_gap(shader, x[0], x[1]);
}

void opt_lower(ir_shader *shader) {
    ir_walk(&shader->root, lower_node, shader);
    opt_remove_dead(shader);
}
