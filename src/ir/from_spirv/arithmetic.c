/* SPIR-V's own arithmetic, comparisons, conversions and matrix products. */
#include "ir/from_spirv/reader.h"

#include <math.h>

/* Variables are still opaque here, so an operand is a product only if it was written in the same expression. */
ir_node *spirv_add(ir_shader *shader, ir_node *a, ir_node *b) {
    if (b->op == IR_FMUL)
        return ir_multiply_add(shader, b->args.at[0], b->args.at[1], a);
    if (a->op == IR_FMUL)
        return ir_multiply_add(shader, a->args.at[0], a->args.at[1], b);
    return IR(shader, IR_FADD, a, b);
}

ir_node *spirv_subtract(ir_shader *shader, ir_node *a, ir_node *b) {
    if (b->op == IR_FMUL)
        return ir_multiply_add(shader, IR(shader, IR_FNEG, b->args.at[0]), b->args.at[1], a);
    if (a->op == IR_FMUL)
        return ir_multiply_add(shader, a->args.at[0], a->args.at[1], IR(shader, IR_FNEG, b));
    return IR(shader, IR_FSUB, a, b);
}

/* Where a row or a column lies in a value. */
typedef struct line {
    spirv_value value;
    uint32_t start, step;
} line;

static ir_node *sum_of_products(const spirv_reader *reader, line a, line b, uint32_t count) {
    ir_node *sum = ir_float(reader->shader, 0);
    for (uint32_t i = 0; i < count; i++) {
        ir_node *left = spirv_scalar(reader, a.value, a.start + i * a.step);
        ir_node *right = spirv_scalar(reader, b.value, b.start + i * b.step);
        sum = i ? ir_multiply_add(reader->shader, left, right, sum) : IR(reader->shader, IR_FMUL, left, right);
    }
    return sum;
}

ir_node *spirv_dot(const spirv_reader *reader, spirv_value a, spirv_value b) {
    return sum_of_products(reader, (line){a, 0, 1}, (line){b, 0, 1}, a.type->size);
}

/* Vectors are matrices of one row or one column. `rows` is that of the left operand, and so of the result. */
static void read_product(const spirv_reader *reader, const spirv_instruction *instruction) {
    spirv_value left = spirv_argument(reader, instruction, 2);
    spirv_value right = spirv_argument(reader, instruction, 3);
    spirv_value result = spirv_result(reader, instruction);
    uint32_t rows = left.type->kind == SpvOpTypeMatrix ? left.type->element->size : 1;
    if (instruction->op == SpvOpOuterProduct)
        rows = MAX_OF(1, left.type->size);
    uint32_t inner = left.type->size / rows;
    for (uint32_t i = 0; i < result.type->size; i++)
        result.at[i] = sum_of_products(reader, (line){left, i % rows, rows}, (line){right, i / rows * inner, 1}, inner);
}

static void read_transpose(const spirv_reader *reader, const spirv_instruction *instruction) {
    spirv_value matrix = spirv_argument(reader, instruction, 2);
    spirv_value result = spirv_result(reader, instruction);
    if (matrix.type->kind != SpvOpTypeMatrix)
        spirv_invalid(reader, "only a matrix can be transposed");
    uint32_t columns = matrix.type->count;
    for (uint32_t i = 0; i < result.type->size; i++)
        result.at[i] = spirv_scalar(reader, matrix, i % columns * matrix.type->element->size + i / columns);
}

static void read_reduction(const spirv_reader *reader, const spirv_instruction *instruction, ir_op op) {
    spirv_value vector = spirv_argument(reader, instruction, 2);
    spirv_value result = spirv_result(reader, instruction);
    ir_node *all = spirv_scalar(reader, vector, 0);
    for (uint32_t i = 1; i < vector.type->size; i++)
        all = IR(reader->shader, op, all, vector.at[i]);
    for (uint32_t i = 0; i < result.type->size; i++)
        result.at[i] = all;
}

/* Instructions that are one operation on each component. */
static const struct direct {
    SpvOp from;
    ir_op to;
    bool swap, negate;
} directs[] = {
    {SpvOpFNegate, IR_FNEG, false, false},
    {SpvOpFMul, IR_FMUL, false, false},
    {SpvOpVectorTimesScalar, IR_FMUL, false, false},
    {SpvOpMatrixTimesScalar, IR_FMUL, false, false},
    {SpvOpFDiv, IR_FDIV, false, false},
    {SpvOpIAdd, IR_IADD, false, false},
    {SpvOpISub, IR_ISUB, false, false},
    {SpvOpIMul, IR_IMUL, false, false},
    {SpvOpSDiv, IR_SDIV, false, false},
    {SpvOpUDiv, IR_UDIV, false, false},
    {SpvOpShiftLeftLogical, IR_SHL, false, false},
    {SpvOpShiftRightLogical, IR_USHR, false, false},
    {SpvOpShiftRightArithmetic, IR_SSHR, false, false},
    {SpvOpBitwiseAnd, IR_AND, false, false},
    {SpvOpBitwiseOr, IR_OR, false, false},
    {SpvOpBitwiseXor, IR_XOR, false, false},
    {SpvOpBitCount, IR_BIT_COUNT, false, false},
    {SpvOpBitReverse, IR_BIT_REVERSE, false, false},
    {SpvOpLogicalAnd, IR_AND, false, false},
    {SpvOpLogicalOr, IR_OR, false, false},
    {SpvOpLogicalNot, IR_NOT, false, false},
    {SpvOpLogicalEqual, IR_XOR, false, true},
    {SpvOpLogicalNotEqual, IR_XOR, false, false},
    {SpvOpSelect, IR_SELECT, false, false},
    {SpvOpIEqual, IR_IEQ, false, false},
    {SpvOpINotEqual, IR_IEQ, false, true},
    {SpvOpSLessThan, IR_SLT, false, false},
    {SpvOpSGreaterThan, IR_SLT, true, false},
    {SpvOpSLessThanEqual, IR_SLT, true, true},
    {SpvOpSGreaterThanEqual, IR_SLT, false, true},
    {SpvOpULessThan, IR_ULT, false, false},
    {SpvOpUGreaterThan, IR_ULT, true, false},
    {SpvOpULessThanEqual, IR_ULT, true, true},
    {SpvOpUGreaterThanEqual, IR_ULT, false, true},
    {SpvOpFOrdEqual, IR_FEQ, false, false},
    {SpvOpFUnordNotEqual, IR_FEQ, false, true},
    {SpvOpFOrdLessThan, IR_FLT, false, false},
    {SpvOpFOrdGreaterThan, IR_FLT, true, false},
    {SpvOpFOrdLessThanEqual, IR_FLE, false, false},
    {SpvOpFOrdGreaterThanEqual, IR_FLE, true, false},
    {SpvOpFUnordLessThan, IR_FLE, true, true},
    {SpvOpFUnordGreaterThan, IR_FLE, false, true},
    {SpvOpFUnordLessThanEqual, IR_FLT, true, true},
    {SpvOpFUnordGreaterThanEqual, IR_FLT, false, true},
    {SpvOpConvertFToS, IR_FLOAT_TO_SIGNED, false, false},
    {SpvOpConvertFToU, IR_FLOAT_TO_UNSIGNED, false, false},
    {SpvOpConvertSToF, IR_SIGNED_TO_FLOAT, false, false},
    {SpvOpConvertUToF, IR_UNSIGNED_TO_FLOAT, false, false},
};

static ir_node *integer_remainder(ir_shader *shader, ir_op division, ir_node *a, ir_node *b) {
    return IR(shader, IR_ISUB, a, IR(shader, IR_IMUL, IR(shader, division, a, b), b));
}

/* The remainder that has the divisor's sign. */
static ir_node *integer_modulus(ir_shader *shader, ir_node *a, ir_node *b) {
    ir_node *zero = ir_int(shader, 0);
    ir_node *rest = integer_remainder(shader, IR_SDIV, a, b);
    ir_node *signs_differ = IR(shader, IR_SLT, IR(shader, IR_XOR, rest, b), zero);
    ir_node *wrong = IR(shader, IR_AND, signs_differ, IR(shader, IR_NOT, IR(shader, IR_IEQ, rest, zero)));
    return IR(shader, IR_SELECT, wrong, IR(shader, IR_IADD, rest, b), rest);
}

/* Not fused: a fused remainder can be a little below zero. */
static ir_node *float_remainder(ir_shader *shader, ir_op rounding, ir_node *a, ir_node *b) {
    return IR(shader, IR_FSUB, a, IR(shader, IR_FMUL, IR(shader, rounding, IR(shader, IR_FDIV, a, b)), b));
}

static ir_node *ordered_and_unequal(ir_shader *shader, ir_node *a, ir_node *b) {
    return IR(shader, IR_OR, IR(shader, IR_FLT, a, b), IR(shader, IR_FLT, b, a));
}

static ir_node *derivative(ir_shader *shader, ir_node *value, uint32_t axis) {
    return IR_WITH(shader, IR_DERIVATIVE, IR_FLOAT, axis, value);
}

static ir_node *low_bits(ir_shader *shader, ir_node *count) {
    ir_node *all = ir_int(shader, -1);
    ir_node *some = IR(shader, IR_XOR, IR(shader, IR_SHL, all, count), all);
    return IR(shader, IR_SELECT, IR(shader, IR_ULT, count, ir_int(shader, 32)), some, all);
}

static ir_node *extract_field(ir_shader *shader, ir_op shift, ir_node *const *x) {
    ir_node *spare = IR(shader, IR_ISUB, ir_int(shader, 32), x[2]);
    ir_node *field = IR(shader, shift, IR(shader, IR_SHL, x[0], IR(shader, IR_ISUB, spare, x[1])), spare);
    return IR(shader, IR_SELECT, IR(shader, IR_IEQ, x[2], ir_int(shader, 0)), ir_int(shader, 0), field);
}

static ir_node *insert_field(ir_shader *shader, ir_node *const *x) {
    ir_node *mask = IR(shader, IR_SHL, low_bits(shader, x[3]), x[2]);
    ir_node *change = IR(shader, IR_XOR, x[0], IR(shader, IR_SHL, x[1], x[2]));
    return IR(shader, IR_XOR, x[0], IR(shader, IR_AND, change, mask));
}

static ir_node *reinterpret(ir_shader *shader, ir_node *value, ir_type type) {
    return value->type == type ? value : IR(shader, type == IR_FLOAT ? IR_BITS_TO_FLOAT : IR_FLOAT_TO_BITS, value);
}

/* One component of an instruction that takes several operations; NULL for any other instruction. */
static ir_node *expand(ir_shader *shader, SpvOp op, ir_node *const *x, ir_type type, bool exact) {
    switch (op) {
    case SpvOpFAdd: return exact ? IR(shader, IR_FADD, x[0], x[1]) : spirv_add(shader, x[0], x[1]);
    case SpvOpFSub: return exact ? IR(shader, IR_FSUB, x[0], x[1]) : spirv_subtract(shader, x[0], x[1]);
    case SpvOpFMod: return float_remainder(shader, IR_FLOOR, x[0], x[1]);
    case SpvOpFRem: return float_remainder(shader, IR_TRUNC, x[0], x[1]);
    case SpvOpSNegate: return IR(shader, IR_ISUB, ir_int(shader, 0), x[0]);
    case SpvOpNot: return IR(shader, IR_XOR, x[0], ir_int(shader, -1));
    case SpvOpUMod: return integer_remainder(shader, IR_UDIV, x[0], x[1]);
    case SpvOpSRem: return integer_remainder(shader, IR_SDIV, x[0], x[1]);
    case SpvOpSMod: return integer_modulus(shader, x[0], x[1]);
    case SpvOpBitFieldUExtract: return extract_field(shader, IR_USHR, x);
    case SpvOpBitFieldSExtract: return extract_field(shader, IR_SSHR, x);
    case SpvOpBitFieldInsert: return insert_field(shader, x);
    case SpvOpFOrdNotEqual: return ordered_and_unequal(shader, x[0], x[1]);
    case SpvOpFUnordEqual: return IR(shader, IR_NOT, ordered_and_unequal(shader, x[0], x[1]));
    case SpvOpIsNan: return IR(shader, IR_NOT, IR(shader, IR_FEQ, x[0], x[0]));
    case SpvOpIsInf: return IR(shader, IR_FEQ, IR(shader, IR_FABS, x[0]), ir_float(shader, INFINITY));
    case SpvOpBitcast: return reinterpret(shader, x[0], type);
    case SpvOpQuantizeToF16: return IR(shader, IR_HALF_TO_FLOAT, IR(shader, IR_FLOAT_TO_HALF, x[0]));
    case SpvOpDPdx:
    case SpvOpDPdxFine:
    case SpvOpDPdxCoarse: return derivative(shader, x[0], 0);
    case SpvOpDPdy:
    case SpvOpDPdyFine:
    case SpvOpDPdyCoarse: return derivative(shader, x[0], 1);
    case SpvOpFwidth:
    case SpvOpFwidthFine:
    case SpvOpFwidthCoarse:
        return IR(shader, IR_FADD, IR(shader, IR_FABS, derivative(shader, x[0], 0)),
                  IR(shader, IR_FABS, derivative(shader, x[0], 1)));
    default: return NULL;
    }
}

static ir_node *read_component(ir_shader *shader, const spirv_instruction *instruction, ir_node **x, ir_type type,
                               bool exact) {
    for (const struct direct *direct = directs; direct < directs + COUNT_OF(directs); direct++) {
        if (direct->from != instruction->op)
            continue;
        ir_node *node = direct->swap ? IR(shader, direct->to, x[1], x[0])
                                     : ir_build(shader, direct->to, IR_VOID, 0, x, instruction->count - 2);
        if (exact && node->op == IR_FMUL)
            node->immediate = IR_PRECISE;
        return direct->negate ? IR(shader, IR_NOT, node) : node;
    }
    return expand(shader, instruction->op, x, type, exact);
}

static bool repeats_one_scalar(const spirv_reader *reader, spirv_value vector) {
    for (uint32_t i = 1; i < vector.type->size; i++)
        if (spirv_scalar(reader, vector, i) != spirv_scalar(reader, vector, 0))
            return false;
    return vector.type->size > 1;
}

static bool read_by_component(const spirv_reader *reader, const spirv_instruction *instruction) {
    enum { MOST_OPERANDS = 4 };
    if (instruction->op < SpvOpConvertFToU || instruction->op > SpvOpFwidthCoarse || instruction->count < 3 ||
        instruction->count > 2 + MOST_OPERANDS)
        return false;
    spirv_value operands[MOST_OPERANDS];
    for (uint32_t k = 0; k < MOST_OPERANDS; k++)
        operands[k] = spirv_argument(reader, instruction, MIN_OF(2 + k, instruction->count - 1));
    spirv_value result = spirv_result(reader, instruction);
    bool exact = spirv_operand_definition(reader, instruction, 1)->exact;
    for (uint32_t i = 0; i < result.type->size; i++) {
        ir_node *x[MOST_OPERANDS];
        for (uint32_t k = 0; k < MOST_OPERANDS; k++)
            x[k] = spirv_scalar(reader, operands[k], i);
        result.at[i] = read_component(reader->shader, instruction, x, result.type->scalars[i], exact);
        if (!result.at[i])
            return false;
        if (instruction->op == SpvOpFDiv && !exact && repeats_one_scalar(reader, operands[1]))
            result.at[i]->immediate = IR_SHARED_DIVISOR;
    }
    return true;
}

bool spirv_read_arithmetic(const spirv_reader *reader, const spirv_instruction *instruction) {
    switch (instruction->op) {
    case SpvOpDot:
    case SpvOpOuterProduct:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix: read_product(reader, instruction); return true;
    case SpvOpTranspose: read_transpose(reader, instruction); return true;
    case SpvOpAny: read_reduction(reader, instruction, IR_OR); return true;
    case SpvOpAll: read_reduction(reader, instruction, IR_AND); return true;
    default: return read_by_component(reader, instruction);
    }
}
