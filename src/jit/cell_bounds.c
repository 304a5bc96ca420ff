/* Finds the box of cells that a block's keys lie in, as each lane's lowest and highest numbers; see kernel.h.
 *
 * In general the sweep that makes the keys keeps a running minimum and maximum. But a key such as floor(a * x + b * y)
 * only rises or only falls along each axis, also after rounding. Its extremes are then in the block's four corners. */
#include "jit/memos.h"

enum { MOST_LOOKED_AT = 32 }; /* operations on the way to a key */

static bool is_monotonic(const ir_node *node, int *budget) {
    ir_node *const *x = node->args.at;
    if (!ir_varies(node) || node->op == IR_COORD)
        return true;
    if (--*budget < 0)
        return false;
    if (node->op == IR_RESULT && ir_is_rate_memo(node->owner))
        return is_monotonic(ir_handed_to(node, node->owner->construct->body[0].last), budget);
    bool is_product = node->op == IR_FMUL || node->op == IR_FMA;
    bool keeps_order = node->op == IR_FADD || node->op == IR_FSUB || node->op == IR_FNEG ||
                       (is_product && !(ir_varies(x[0]) && ir_varies(x[1]))) ||
                       (node->op == IR_FDIV && !ir_varies(x[1])) || (ir_has(node, IR_STEPS) && node->type == IR_FLOAT);
    /* Two terms that follow one axis may go opposite ways. */
    ir_dependence axes = 0;
    for (uint32_t i = 0; keeps_order && i < node->args.count; i++) {
        keeps_order = !(axes & x[i]->depends) && is_monotonic(x[i], budget);
        axes |= x[i]->depends & IR_ON_PIXEL;
    }
    return keeps_order;
}

/* Where -0 would give the same picture, it may pass for +0. */
static bool minds_minus_zero(const emitter *self, const ir_node *memo, uint32_t key) {
    const ir_node *parameter = memo->construct->parameters.at[key];
    return parameter->type == IR_FLOAT && self->shows_zero_sign[parameter->id];
}

static bool has_extremes_in_corners(const emitter *self, const ir_node *memo, uint32_t key) {
    return emit_sweeps_are_loops(self) && !self->list && !minds_minus_zero(self, memo, key) &&
           is_monotonic(memo->args.at[key], &(int){MOST_LOOKED_AT});
}

static LLVMValueRef as_bits(const emitter *self, LLVMValueRef vector) {
    return LLVMBuildBitCast(self->builder, vector, emit_type(self, IR_INT, true), "");
}

static LLVMValueRef numbers_of(const emitter *self, const ir_node *key, LLVMValueRef value) {
    if (key->type != IR_FLOAT)
        return value;
    return as_bits(self, LLVMBuildFAdd(self->builder, value, emit_splat(self, LLVMConstReal(self->f32, ROUNDER)), ""));
}

static LLVMValueRef extreme(const emitter *self, LLVMValueRef a, LLVMValueRef b, bool is_high) {
    return emit_intrinsic(self, is_high ? "llvm.smax" : "llvm.smin", ARGUMENTS(a, b));
}

/* Over the sweep's registers. */
static LLVMValueRef running_extreme(emitter *self, LLVMValueRef numbers, bool is_high) {
    if (!emit_sweeps_are_loops(self))
        return numbers;
    LLVMValueRef so_far = emit_carry(self, emit_splat(self, emit_int(self, is_high ? INT32_MIN : INT32_MAX)));
    numbers = extreme(self, so_far, numbers, is_high);
    emit_feed_phi(self, so_far, numbers);
    return numbers;
}

static void bound_by_corners(emitter *self, const ir_node *key, LLVMValueRef bounds[2]) {
    unsigned across = self->registers_across, count = self->register_count;
    const unsigned corners[] = {0, across - 1, count - across, count - 1};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        LLVMValueRef numbers = numbers_of(self, key, emit_use_register(self, key, corners[i]));
        for (unsigned side = 0; side < 2; side++)
            bounds[side] = i ? extreme(self, bounds[side], numbers, side) : numbers;
    }
}

void cell_find_bounds(emitter *self, const ir_node *memo, LLVMValueRef bounds[CELL_KEYS][2]) {
    LLVMValueRef least_bits[CELL_KEYS] = {0}; /* -0 has the least of all */
    bool by_corners[CELL_KEYS] = {0};
    for (uint32_t key = 0; key < memo->args.count; key++) {
        by_corners[key] = has_extremes_in_corners(self, memo, key);
        if (by_corners[key])
            continue;
        LLVMValueRef value = emit_use(self, memo->args.at[key], true),
                     numbers = numbers_of(self, memo->args.at[key], value);
        least_bits[key] = minds_minus_zero(self, memo, key) ? running_extreme(self, as_bits(self, value), false) : NULL;
        bounds[key][0] = running_extreme(self, numbers, false);
        bounds[key][1] = running_extreme(self, numbers, true);
    }
    emit_end_sweep(self);
    LLVMValueRef minus_zero = emit_splat(self, emit_int(self, INT32_MIN));
    for (uint32_t key = 0; key < memo->args.count; key++) {
        if (by_corners[key])
            bound_by_corners(self, memo->args.at[key], bounds[key]);
        if (least_bits[key])
            bounds[key][0] =
                LLVMBuildSelect(self->builder, LLVMBuildICmp(self->builder, LLVMIntEQ, least_bits[key], minus_zero, ""),
                                minus_zero, bounds[key][0], "");
    }
}
