/* Constant evaluation. */
#include "ir/ir.h"

#include <float.h>
#include <math.h>

static bool evaluate_integer(ir_op op, uint32_t a, uint32_t b, uint32_t *result) {
    int32_t signed_a = (int32_t)a;
    int32_t signed_b = (int32_t)b;
    switch (op) {
    case IR_AND: *result = a & b; break;
    case IR_OR: *result = a | b; break;
    case IR_XOR: *result = a ^ b; break;
    case IR_NOT: *result = !a; break;
    case IR_IADD: *result = a + b; break;
    case IR_ISUB: *result = a - b; break;
    case IR_IMUL: *result = a * b; break;
    case IR_SDIV: *result = b ? (uint32_t)((int64_t)signed_a / signed_b) : 0; break;
    case IR_UDIV: *result = b ? a / b : 0; break;
    case IR_SHL: *result = a << (b & 31); break;
    case IR_USHR: *result = a >> (b & 31); break;
    case IR_SSHR: *result = (uint32_t)(signed_a >> (b & 31)); break;
    case IR_SMIN: *result = (uint32_t)MIN_OF(signed_a, signed_b); break;
    case IR_SMAX: *result = (uint32_t)MAX_OF(signed_a, signed_b); break;
    case IR_UMIN: *result = MIN_OF(a, b); break;
    case IR_UMAX: *result = MAX_OF(a, b); break;
    case IR_IEQ: *result = a == b; break;
    case IR_SLT: *result = signed_a < signed_b; break;
    case IR_ULT: *result = a < b; break;
    case IR_SIGNED_TO_FLOAT: *result = ir_float_to_bits((float)signed_a); break;
    case IR_UNSIGNED_TO_FLOAT: *result = ir_float_to_bits((float)a); break;
    case IR_BITS_TO_FLOAT: *result = a; break;
    default: return false;
    }
    return true;
}

static bool evaluate_to_float(ir_op op, float a, float b, float c, float *result) {
    switch (op) {
    case IR_FADD: *result = a + b; break;
    case IR_FSUB: *result = a - b; break;
    case IR_FMUL: *result = a * b; break;
    case IR_FDIV: *result = a / b; break;
    case IR_FMA: *result = fmaf(a, b, c); break;
    case IR_FNEG: *result = -a; break;
    case IR_FABS: *result = fabsf(a); break;
    case IR_FMIN: *result = isnan(b) || a < b ? a : b; break;
    case IR_FMAX: *result = isnan(b) || a > b ? a : b; break;
    case IR_FLOOR: *result = floorf(a); break;
    case IR_CEIL: *result = ceilf(a); break;
    case IR_TRUNC: *result = truncf(a); break;
    case IR_ROUND: *result = nearbyintf(a); break;
    case IR_SQRT: *result = sqrtf(a); break;
    default: return false;
    }
    return true;
}

static bool evaluate_from_float(ir_op op, float a, float b, uint32_t *result) {
    switch (op) {
    case IR_FEQ: *result = a == b; break;
    case IR_FLT: *result = a < b; break;
    case IR_FLE: *result = a <= b; break;
    case IR_FLOAT_TO_SIGNED: *result = isnan(a) ? 0 : (uint32_t)(int32_t)fmin(fmax(a, INT32_MIN), INT32_MAX); break;
    case IR_FLOAT_TO_UNSIGNED: *result = (uint32_t)fmin(fmax(a, 0), UINT32_MAX); break;
    case IR_FLOAT_TO_BITS: *result = isnan(a) ? IR_NAN_BITS : ir_float_to_bits(a); break;
    default: return false;
    }
    return true;
}

/* Kernels take a denormal operand or result as zero, except in operations that only change a sign. */
static float flushed(ir_op op, float value) {
    return fabsf(value) < FLT_MIN && op != IR_FNEG && op != IR_FABS ? copysignf(0, value) : value;
}

bool ir_evaluate(const ir_shader *shader, const ir_node *node, const uint32_t *operands, uint32_t *result) {
    uint32_t count = node->args.count;
    if (count == 0 || count > 3)
        return false;
    uint32_t bits[3] = {operands[0], count > 1 ? operands[1] : 0, count > 2 ? operands[2] : 0};
    if (node->op == IR_SELECT) {
        *result = bits[0] ? bits[1] : bits[2];
        return true;
    }
    if (node->args.at[0]->type != IR_FLOAT)
        return evaluate_integer(node->op, bits[0], bits[1], result);
    float a = flushed(node->op, ir_bits_to_float(bits[0]));
    float b = flushed(node->op, ir_bits_to_float(bits[1]));
    float c = flushed(node->op, ir_bits_to_float(bits[2]));
    if (node->type != IR_FLOAT)
        return evaluate_from_float(node->op, a, b, result);
    float value = 0;
    if (ir_has(node, IR_RUNTIME) && shader->fold_function)
        value = shader->fold_function(node->op, a, b);
    else if (!evaluate_to_float(node->op, a, b, c, &value))
        return false;
    *result = isnan(value) ? IR_NAN_BITS : ir_float_to_bits(flushed(node->op, value));
    return true;
}
