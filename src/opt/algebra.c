/* Identities on one node at a time, for simplify.c. */
#include "opt/passes.h"

#include "base/limits.h"

#include <math.h>

enum {
    MOST_STORES_PASSED = 64, /* on the way back from a load to its value */
    MEASURE_DEPTH = 3,
};

static bool is_float(const ir_node *node, float value) {
    return ir_is_bits(node, ir_float_to_bits(value));
}

static bool is_any_zero(const ir_node *node) {
    return is_float(node, 0.0F) || is_float(node, -0.0F);
}

static float float_of(const ir_node *constant) {
    return ir_bits_to_float(constant->immediate);
}

static bool has_only_constants(const ir_node *node) {
    for (uint32_t i = 0; i < node->args.count; i++)
        if (node->args.at[i]->op != IR_CONST)
            return false;
    return true;
}

static ir_node *fold(ir_shader *shader, const ir_node *node) {
    uint32_t operands[3];
    uint32_t result = 0;
    for (uint32_t i = 0; i < MIN_OF(node->args.count, COUNT_OF(operands)); i++)
        operands[i] = node->args.at[i]->immediate;
    return ir_evaluate(shader, node, operands, &result) ? ir_leaf(shader, IR_CONST, node->type, result) : NULL;
}

static void swap_operands(ir_node *node) {
    ir_node *first = node->args.at[0];
    node->args.at[0] = node->args.at[1];
    node->args.at[1] = first;
}

/* A constant comes second, and otherwise the older value first. */
static void order_operands(ir_node *node) {
    const ir_node *a = node->args.at[0];
    const ir_node *b = node->args.at[1];
    if ((a->op == IR_CONST) == (b->op == IR_CONST) ? a->id > b->id : a->op == IR_CONST)
        swap_operands(node);
}

static ir_node *rewrite_select(ir_shader *shader, ir_node *condition, ir_node *then, ir_node *otherwise) {
    if (condition->op == IR_CONST || then == otherwise)
        return ir_is_bits(condition, false) ? otherwise : then;
    if (condition->op == IR_NOT)
        return IR(shader, IR_SELECT, condition->args.at[0], otherwise, then);
    if (then->op == IR_SELECT && then->args.at[0] == condition)
        return IR(shader, IR_SELECT, condition, then->args.at[1], otherwise);
    if (otherwise->op == IR_SELECT && otherwise->args.at[0] == condition)
        return IR(shader, IR_SELECT, condition, then, otherwise->args.at[2]);
    if (then->type != IR_BOOL)
        return NULL;
    if (then->op == IR_CONST)
        return then->immediate ? IR(shader, IR_OR, condition, otherwise)
                               : IR(shader, IR_AND, IR(shader, IR_NOT, condition), otherwise);
    if (otherwise->op == IR_CONST)
        return otherwise->immediate ? IR(shader, IR_OR, IR(shader, IR_NOT, condition), then)
                                    : IR(shader, IR_AND, condition, then);
    return NULL;
}

static ir_node *rewrite_logic(ir_shader *shader, ir_op op, ir_node *a, ir_node *b) {
    bool none = ir_is_bits(b, 0);
    bool all = ir_is_bits(b, b->type == IR_BOOL ? 1 : UINT32_MAX);
    if (op == IR_XOR) {
        if (all && b->type == IR_BOOL)
            return IR(shader, IR_NOT, a);
        return none ? a : NULL;
    }
    if (a == b || (op == IR_AND ? all : none))
        return a;
    if ((a->op == IR_NOT && a->args.at[0] == b) || (b->op == IR_NOT && b->args.at[0] == a))
        return ir_bool(shader, op == IR_OR);
    return none || all ? b : NULL;
}

static ir_node *rewrite_integer(ir_shader *shader, ir_op op, ir_node *a, ir_node *b) {
    if (b->op != IR_CONST)
        return NULL;
    switch (op) {
    case IR_IADD:
        if (a->op == IR_IADD && a->args.at[1]->op == IR_CONST)
            return IR(shader, IR_IADD, a->args.at[0], IR(shader, IR_IADD, a->args.at[1], b));
        return b->immediate == 0 ? a : NULL;
    case IR_ISUB: return IR(shader, IR_IADD, a, ir_int(shader, (int32_t)(0U - b->immediate)));
    case IR_IMUL:
    case IR_SDIV:
    case IR_UDIV:
        if (op == IR_SDIV && b->immediate == UINT32_MAX)
            return IR(shader, IR_ISUB, ir_int(shader, 0), a);
        if (b->immediate == 0)
            return b;
        return b->immediate == 1 ? a : NULL;
    default: return b->immediate % 32 == 0 ? a : NULL;
    }
}

static ir_node *rewrite_sum(ir_shader *shader, ir_op op, ir_node *a, ir_node *b, opt_mode mode) {
    if (mode == OPT_INEXACT && is_any_zero(b))
        return a;
    if (mode == OPT_INEXACT && op == IR_FSUB && is_any_zero(a))
        return IR(shader, IR_FNEG, b);
    if (b->op == IR_FNEG)
        return IR(shader, op == IR_FADD ? IR_FSUB : IR_FADD, a, b->args.at[0]);
    return op == IR_FADD && a->op == IR_FNEG ? IR(shader, IR_FSUB, b, a->args.at[0]) : NULL;
}

/* GPU compilers turn (x * 1000) * 0.1031 into x * 103.1, and a hash magnifies the difference. For an FMUL or an FMA
 * whose factors have that form, returns the product of the two constants; otherwise NULL. */
static ir_node *merged_factor(ir_shader *shader, const ir_node *node, opt_mode mode) {
    const ir_node *inner = node->args.at[0];
    const ir_node *factor = node->args.at[1];
    if (mode != OPT_INEXACT || node->immediate == IR_PRECISE || factor->op != IR_CONST || inner->op != IR_FMUL ||
        inner->immediate == IR_PRECISE || inner->args.at[1]->op != IR_CONST)
        return NULL;
    float product = float_of(inner->args.at[1]) * float_of(factor);
    return isnormal(product) ? ir_float(shader, product) : NULL;
}

static ir_node *rewrite_product(ir_shader *shader, const ir_node *node, opt_mode mode) {
    ir_node *a = node->args.at[0];
    ir_node *b = node->args.at[1];
    ir_node *factor = merged_factor(shader, node, mode);
    if (factor)
        return IR(shader, IR_FMUL, a->args.at[0], factor);
    /* Not exact, because the product would flush a denormal. */
    if (mode == OPT_INEXACT && (is_float(b, 1) || is_float(b, -1)))
        return is_float(b, 1) ? a : IR(shader, IR_FNEG, a);
    if (a->op == IR_FNEG && b->op == IR_CONST)
        return IR_WITH(shader, IR_FMUL, IR_FLOAT, node->immediate, a->args.at[0], IR(shader, IR_FNEG, b));
    return mode == OPT_INEXACT && is_any_zero(b) ? b : NULL;
}

static bool is_exact_product(const ir_node *a, const ir_node *b) {
    if (a->op != IR_CONST || b->op != IR_CONST)
        return false;
    float product = float_of(a) * float_of(b);
    return isnormal(float_of(a)) && isnormal(float_of(b)) && isnormal(product) &&
           (double)float_of(a) * float_of(b) == product;
}

static ir_node *rewrite_fma(ir_shader *shader, const ir_node *node, opt_mode mode) {
    ir_node *a = node->args.at[0];
    ir_node *b = node->args.at[1];
    ir_node *c = node->args.at[2];
    ir_node *factor = merged_factor(shader, node, mode);
    if (factor)
        return IR(shader, IR_FMA, a->args.at[0], factor, c);
    bool inexact = mode == OPT_INEXACT;
    if (inexact && (is_any_zero(a) || is_any_zero(b)))
        return c;
    if (inexact && is_any_zero(c))
        return IR_WITH(shader, IR_FMUL, IR_FLOAT, node->immediate, a, b);
    if (is_float(b, 1) || is_float(b, -1))
        return IR(shader, is_float(b, 1) ? IR_FADD : IR_FSUB, c, a);
    if (is_exact_product(a, b))
        return IR(shader, IR_FADD, IR(shader, IR_FMUL, a, b), c);
    if (a->op == IR_FNEG && b->op == IR_CONST)
        return IR_WITH(shader, IR_FMA, IR_FLOAT, node->immediate, a->args.at[0], IR(shader, IR_FNEG, b), c);
    return NULL;
}

static bool is_sum_of_squares(const ir_node *node) {
    ir_node *const *x = node->args.at;
    return (node->op == IR_FMUL || node->op == IR_FMA) && x[0] == x[1] &&
           (node->op == IR_FMUL || is_sum_of_squares(x[2]));
}

/* A length or its square, perhaps scaled, shifted or bounded by a constant. */
static bool is_measure(const ir_node *node, int depth) {
    ir_node *const *x = node->args.at;
    if (node->op == IR_SQRT || (node->op == IR_FMA && is_sum_of_squares(node)))
        return true;
    bool adjusts = node->op == IR_FADD || node->op == IR_FMUL || node->op == IR_FMIN || node->op == IR_FMAX;
    return adjusts && depth > 0 && x[1]->op == IR_CONST && is_measure(x[0], depth - 1);
}

/* A reciprocal can miss an exact quotient, and floor() then makes that a whole unit. So it only replaces a divisor that
 * exact quotients are not expected of: a constant that is neither whole nor a short binary fraction, or a measure that
 * a whole vector is divided by, as in p / dot(p, p). */
static ir_node *rewrite_quotient(ir_shader *shader, const ir_node *node, opt_mode mode) {
    ir_node *a = node->args.at[0];
    ir_node *b = node->args.at[1];
    if (mode == OPT_INEXACT && node->immediate == IR_SHARED_DIVISOR && is_measure(b, MEASURE_DEPTH))
        return IR(shader, IR_FMUL, a, IR(shader, IR_FDIV, ir_float(shader, 1), b));
    if (b->op != IR_CONST || !isnormal(float_of(b)) || !isnormal(1 / float_of(b)))
        return NULL;
    bool power_of_two = (b->immediate & 0x7fffff) == 0;
    bool rounded = (b->immediate & 0xfff) != 0 && float_of(b) != floorf(float_of(b));
    if (power_of_two || (rounded && mode == OPT_INEXACT))
        return IR(shader, IR_FMUL, a, ir_float(shader, 1 / float_of(b)));
    return NULL;
}

/* The greatest number whose rounded root is below `bound`, or at most `bound`. */
static float last_square(float bound, bool may_equal) {
    float square = bound * bound;
    while (sqrtf(square) <= bound)
        square = nextafterf(square, INFINITY);
    while (may_equal ? sqrtf(square) > bound : sqrtf(square) >= bound)
        square = nextafterf(square, 0);
    return square;
}

/* A length is compared with a constant by its square, with the same outcome for every length. */
static ir_node *rewrite_comparison(ir_shader *shader, ir_op op, ir_node *const *x) {
    bool root_first = x[0]->op == IR_SQRT;
    const ir_node *root = x[!root_first];
    const ir_node *bound = x[root_first];
    if (root->op != IR_SQRT || bound->op != IR_CONST || !(float_of(bound) > 1e-15F && float_of(bound) < 1e15F) ||
        !is_sum_of_squares(root->args.at[0]))
        return NULL;
    ir_node *last = ir_float(shader, last_square(float_of(bound), root_first == (op == IR_FLE)));
    return root_first ? IR(shader, IR_FLE, root->args.at[0], last) : IR(shader, IR_FLT, last, root->args.at[0]);
}

/* Where a load's word lies among those that a store writes; UINT32_MAX if their indices cannot be compared. */
static int64_t place_in_store(const ir_node *load, const ir_node *store) {
    const ir_node *read = load->args.at[1];
    const ir_node *written = store->args.at[1];
    int64_t place = (int64_t)load->immediate - store->immediate;
    if (read->op == IR_CONST && written->op == IR_CONST)
        return place + (int32_t)read->immediate - (int32_t)written->immediate;
    return read == written ? place : UINT32_MAX;
}

static ir_node *rewrite_load(ir_shader *shader, const ir_node *load) {
    const ir_node *array = load->args.at[0];
    const ir_node *index = load->args.at[1];
    uint32_t operand = array->op == IR_TABLE && index->op == IR_CONST ? index->immediate + load->immediate : UINT32_MAX;
    for (int passed = 0; array->op == IR_STORE && passed < MOST_STORES_PASSED; passed++, array = array->args.at[0]) {
        int64_t place = place_in_store(load, array);
        if (place == UINT32_MAX)
            return NULL;
        if (place >= 0 && place < array->args.count - 2) {
            operand = 2 + (uint32_t)place;
            break;
        }
    }
    if (array->op == IR_ARRAY)
        return ir_zero(shader, load->type);
    return operand < array->args.count && array->args.at[operand]->type == load->type ? array->args.at[operand] : NULL;
}

static bool counts_mipmap_levels(const ir_shader *shader, const ir_node *node) {
    if (node->op != IR_IMAGE_SIZE || node->immediate != IR_IMAGE_LEVELS)
        return false;
    const ir_node *slot = node->args.at[0];
    return slot->op == IR_CONST && slot->immediate < LIMIT_IMAGE_SLOTS && shader->mipmapped >> slot->immediate & 1;
}

static ir_node *rewrite_unary(ir_shader *shader, const ir_node *node, ir_node *a, opt_mode mode) {
    switch (node->op) {
    case IR_NOT:
    case IR_FNEG: return a->op == node->op ? a->args.at[0] : NULL;
    case IR_FABS:
        if (mode == OPT_INEXACT && a->op == IR_SQRT) /* not exact: the root of -0 is -0 */
            return a;
        return a->op == IR_FNEG || a->op == IR_FABS ? IR(shader, IR_FABS, a->args.at[0]) : NULL;
    case IR_SIN:
    case IR_COS:
        if (mode != OPT_INEXACT || a->op != IR_FNEG)
            return NULL;
        return node->op == IR_COS ? IR(shader, IR_COS, a->args.at[0])
                                  : IR(shader, IR_FNEG, IR(shader, IR_SIN, a->args.at[0]));
    case IR_FLOOR:
    case IR_CEIL:
    case IR_TRUNC:
    case IR_ROUND: return ir_has(a, IR_STEPS) || a->op == IR_SIGNED_TO_FLOAT ? a : NULL;
    case IR_FLOAT_TO_BITS: return mode == OPT_INEXACT && a->op == IR_BITS_TO_FLOAT ? a->args.at[0] : NULL;
    case IR_IMAGE_SIZE:
        if (node->immediate != IR_IMAGE_LEVELS || a->op != IR_CONST)
            return NULL;
        return counts_mipmap_levels(shader, node) ? NULL : ir_int(shader, 1);
    default: return NULL;
    }
}

ir_node *opt_rewrite(ir_shader *shader, ir_node *node, opt_mode mode) {
    if (node->op == IR_TABLE)
        return NULL;
    if (has_only_constants(node)) {
        ir_node *simpler = mode == OPT_INEXACT ? opt_as_folded_on_gpu(shader, node) : NULL;
        if (simpler || (simpler = fold(shader, node)))
            return simpler;
    }
    if (ir_has(node, IR_COMMUTES))
        order_operands(node);
    ir_node *const *x = node->args.at;
    switch (node->op) {
    case IR_SELECT: return rewrite_select(shader, x[0], x[1], x[2]);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return rewrite_logic(shader, node->op, x[0], x[1]);
    case IR_IADD:
    case IR_ISUB:
    case IR_IMUL:
    case IR_SDIV:
    case IR_UDIV:
    case IR_SHL:
    case IR_USHR:
    case IR_SSHR: return rewrite_integer(shader, node->op, x[0], x[1]);
    case IR_FADD:
    case IR_FSUB: return rewrite_sum(shader, node->op, x[0], x[1], mode);
    case IR_FMUL: return rewrite_product(shader, node, mode);
    case IR_FMA: return rewrite_fma(shader, node, mode);
    case IR_FDIV: return rewrite_quotient(shader, node, mode);
    case IR_SLT: return ir_is_bits(x[0], 1) && counts_mipmap_levels(shader, x[1]) ? ir_bool(shader, true) : NULL;
    case IR_FLT:
    case IR_FLE: return rewrite_comparison(shader, node->op, x);
    case IR_FMIN:
    case IR_FMAX:
        /* One instruction is enough where the second operand is a number. Swapping can change a zero's sign. */
        if (mode == OPT_INEXACT && ir_never_nan(x[0]) && !ir_never_nan(x[1]))
            swap_operands(node);
        return NULL;
    case IR_SPAN: return x[0] == x[1] ? x[0] : NULL;
    case IR_LOAD: return rewrite_load(shader, node);
    default: return rewrite_unary(shader, node, x[0], mode);
    }
}
