/* Arithmetic, emitted by the same code for scalars and for vectors. */
#include "jit/emitter.h"

#include <math.h>

/* Once a kernel holds this much inlined maths, calls outside loops stay calls: they then cost less than compiling them.
 */
enum { INLINING_BUDGET = 4000, ALWAYS_INLINED_COST = 10 };

static const LLVMOpcode instructions[] = {
    [IR_AND] = LLVMAnd,   [IR_OR] = LLVMOr,     [IR_XOR] = LLVMXor,   [IR_IADD] = LLVMAdd,  [IR_ISUB] = LLVMSub,
    [IR_IMUL] = LLVMMul,  [IR_SDIV] = LLVMSDiv, [IR_UDIV] = LLVMUDiv, [IR_SHL] = LLVMShl,   [IR_USHR] = LLVMLShr,
    [IR_SSHR] = LLVMAShr, [IR_FADD] = LLVMFAdd, [IR_FSUB] = LLVMFSub, [IR_FMUL] = LLVMFMul, [IR_FDIV] = LLVMFDiv,
};

static const char *const intrinsics[] = {
    [IR_SMIN] = "llvm.smin", [IR_SMAX] = "llvm.smax",       [IR_UMIN] = "llvm.umin",
    [IR_UMAX] = "llvm.umax", [IR_BIT_COUNT] = "llvm.ctpop", [IR_BIT_REVERSE] = "llvm.bitreverse",
    [IR_FMA] = "llvm.fma",   [IR_FABS] = "llvm.fabs",       [IR_FLOOR] = "llvm.floor",
    [IR_CEIL] = "llvm.ceil", [IR_TRUNC] = "llvm.trunc",     [IR_ROUND] = "llvm.roundeven",
    [IR_SQRT] = "llvm.sqrt",
};

static LLVMValueRef constant_like(const emitter *self, const ir_node *node, uint32_t bits) {
    return ir_varies(node) ? emit_splat(self, emit_int(self, bits)) : emit_int(self, bits);
}

static LLVMValueRef is_nan(const emitter *self, LLVMValueRef x) {
    return LLVMBuildFCmp(self->builder, LLVMRealUNO, x, x, "");
}

static bool is_normal_constant(const ir_node *node) {
    return node->op == IR_CONST && isnormal(ir_bits_to_float(node->immediate));
}

/* A GPU's own instruction differs only between two zeros, where it takes -0 to be the lesser. */
static bool suits_gpu_extreme(const ir_node *node) {
    return is_normal_constant(node->args.at[0]) || is_normal_constant(node->args.at[1]) ||
           (node->op == IR_FMAX && ir_is_bits(node->args.at[1], 0));
}

static LLVMValueRef build_extreme(const emitter *self, const ir_node *node, LLVMValueRef a, LLVMValueRef b) {
    if (self->has_threads && suits_gpu_extreme(node))
        return emit_intrinsic(self, node->op == IR_FMIN ? "llvm.minnum" : "llvm.maxnum", ARGUMENTS(a, b));
    LLVMValueRef first_wins = LLVMBuildFCmp(self->builder, node->op == IR_FMIN ? LLVMRealOLT : LLVMRealOGT, a, b, "");
    /* This is x86's own instruction. LLVM would use Arm's as well, which orders the zeros, unless it chooses between
     * bits. */
    LLVMTypeRef type = emit_type(self, isa_is_x86(self->options.target) ? IR_FLOAT : IR_INT, ir_varies(node));
    LLVMValueRef extreme = LLVMBuildSelect(self->builder, first_wins, LLVMBuildBitCast(self->builder, a, type, ""),
                                           LLVMBuildBitCast(self->builder, b, type, ""), "");
    extreme = LLVMBuildBitCast(self->builder, extreme, LLVMTypeOf(a), "");
    return ir_never_nan(node->args.at[1]) ? extreme : LLVMBuildSelect(self->builder, is_nan(self, b), a, extreme, "");
}

/* In each lane, the value of its quad's low or high neighbour along an axis. */
static LLVMValueRef across_quad(const emitter *self, LLVMValueRef vector, unsigned axis, bool high) {
    if (self->has_threads)
        return emit_thread_across_quad(self, vector, axis, high);
    unsigned step = axis ? REGISTER_COLUMNS(self->lanes) : 1;
    LLVMValueRef *lanes = IR_NEW(self->shader, LLVMValueRef, self->lanes);
    for (unsigned lane = 0; lane < self->lanes; lane++)
        lanes[lane] = emit_int(self, high ? lane | step : lane & ~step);
    return LLVMBuildShuffleVector(self->builder, vector, vector, LLVMConstVector(lanes, self->lanes), "");
}

static LLVMValueRef build_derivative(emitter *self, const ir_node *node, LLVMValueRef x) {
    if (!ir_varies(node))
        return LLVMBuildFSub(self->builder, x, x, "");
    unsigned axis = node->immediate & 1;
    LLVMValueRef difference =
        LLVMBuildFSub(self->builder, across_quad(self, x, axis, true), across_quad(self, x, axis, false), "");
    LLVMValueRef running = emit_running(self);
    if (running)
        running = LLVMBuildAnd(self->builder, across_quad(self, running, axis, true),
                               across_quad(self, running, axis, false), "");
    LLVMValueRef own = emit_select(self, running, difference, LLVMConstNull(LLVMTypeOf(difference)));
    if (!(node->immediate & IR_COARSE))
        return own;
    return emit_select(self, running ? across_quad(self, running, !axis, false) : NULL,
                       across_quad(self, difference, !axis, false), own);
}

bool emit_afford_inlining(emitter *self, const ir_node *node) {
    unsigned cost = ir_ops[node->op].cost;
    size_t budget = self->loop ? 3 * INLINING_BUDGET : INLINING_BUDGET;
    /* A CPU seldom repeats uniform work, since memos keep it. A thread repeats all but its preamble. */
    bool is_repeated = self->has_threads ? !self->in_preamble : ir_varies(node);
    bool inlined = cost <= ALWAYS_INLINED_COST || (is_repeated && self->inlined_cost < budget);
    self->inlined_cost += inlined ? cost : 0;
    return inlined;
}

/* Uniform values go through the same vector code, so that there is one implementation. */
static LLVMValueRef build_runtime_call(emitter *self, const ir_node *node) {
    LLVMValueRef operands[2];
    for (uint32_t i = 0; i < node->args.count; i++)
        operands[i] = emit_use(self, node->args.at[i], true);
    char name[32];
    (void)snprintf(name, sizeof name, "op_%s", ir_ops[node->op].name);
    LLVMValueRef result = emit_runtime_call(self, name, emit_afford_inlining(self, node), operands, node->args.count);
    return ir_varies(node) ? result : LLVMBuildExtractElement(self->builder, result, emit_int(self, 0), "");
}

static LLVMValueRef build(emitter *self, const ir_node *node, LLVMValueRef *x) {
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef type = emit_type(self, node->type, ir_varies(node));
    switch (node->op) {
    case IR_SELECT: return emit_select(self, x[0], x[1], x[2]);
    case IR_NOT: return LLVMBuildNot(builder, x[0], "");
    case IR_FNEG: return LLVMBuildFNeg(builder, x[0], "");
    case IR_FMIN:
    case IR_FMAX: return build_extreme(self, node, x[0], x[1]);
    case IR_IEQ: return emit_mask(self, LLVMBuildICmp(builder, LLVMIntEQ, x[0], x[1], ""));
    case IR_SLT: return emit_mask(self, LLVMBuildICmp(builder, LLVMIntSLT, x[0], x[1], ""));
    case IR_ULT: return emit_mask(self, LLVMBuildICmp(builder, LLVMIntULT, x[0], x[1], ""));
    case IR_FEQ: return emit_mask(self, LLVMBuildFCmp(builder, LLVMRealOEQ, x[0], x[1], ""));
    case IR_FLT: return emit_mask(self, LLVMBuildFCmp(builder, LLVMRealOLT, x[0], x[1], ""));
    case IR_FLE: return emit_mask(self, LLVMBuildFCmp(builder, LLVMRealOLE, x[0], x[1], ""));
    case IR_SIGNED_TO_FLOAT: return LLVMBuildSIToFP(builder, x[0], type, "");
    case IR_UNSIGNED_TO_FLOAT: return LLVMBuildUIToFP(builder, x[0], type, "");
    case IR_BITS_TO_FLOAT: return LLVMBuildBitCast(builder, x[0], type, "");
    case IR_FLOAT_TO_BITS:
        if (ir_never_nan(node->args.at[0]))
            return LLVMBuildBitCast(builder, x[0], type, "");
        return LLVMBuildSelect(builder, is_nan(self, x[0]), constant_like(self, node, IR_NAN_BITS),
                               LLVMBuildBitCast(builder, x[0], type, ""), "");
    case IR_LEADING_ZEROS: return emit_intrinsic(self, "llvm.ctlz", ARGUMENTS(x[0], LLVMConstNull(self->i1)));
    case IR_DERIVATIVE: return build_derivative(self, node, x[0]);
    case IR_SHL:
    case IR_USHR:
    case IR_SSHR: x[1] = LLVMBuildAnd(builder, x[1], constant_like(self, node, 31), ""); break;
    default:
        if (node->op < COUNT_OF(intrinsics) && intrinsics[node->op])
            return emit_intrinsic(self, intrinsics[node->op], x, node->args.count);
    }
    return LLVMBuildBinOp(builder, instructions[node->op], x[0], x[1], "");
}

/* LLVM turns these into a product. opt/algebra.c has removed the divisors that could trap. */
static bool divides_by_constant(const ir_node *node) {
    return (node->op == IR_SDIV || node->op == IR_UDIV) && node->args.at[1]->op == IR_CONST;
}

/* LLVM would drop x * 1 and x + 0, and with them the flushing of a denormal. They are left only by specialising, which
 * must not change a bit. */
static bool is_identity(const ir_node *node) {
    bool adds = node->op == IR_FADD || node->op == IR_FSUB;
    if ((!adds && node->op != IR_FMUL) || node->args.at[1]->op != IR_CONST)
        return false;
    return fabsf(ir_bits_to_float(node->args.at[1]->immediate)) == (adds ? 0.0F : 1.0F);
}

void emit_operation(emitter *self, const ir_node *node) {
    if (ir_has(node, IR_RUNTIME) && !divides_by_constant(node)) {
        emit_define(self, node, build_runtime_call(self, node));
        return;
    }
    LLVMValueRef operands[3] = {0};
    for (uint32_t i = 0; i < node->args.count; i++)
        operands[i] = emit_use(self, node->args.at[i], ir_varies(node));
    if (is_identity(node))
        operands[1] = emit_intrinsic(self, "llvm.arithmetic.fence", &operands[1], 1);
    emit_define(self, node, build(self, node, operands));
}
