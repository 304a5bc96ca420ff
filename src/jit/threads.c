/* What differs in a kernel for a GPU, where each thread shades one pixel. runtime/threads.h has the launch's side.
 *
 * A thread takes its own branches, and the hardware brings a warp together again. But a derivative needs the
 * other threads of its quad, and must know which of them are running. So a divergent construct that holds one is
 * emitted as for a CPU, with the warp as the register: all 32 threads go through it under a mask, and vote on whether
 * to skip or leave it. Every shuffle and vote is thus reached by the whole warp, as PTX requires. A thread leaves early
 * only when the frame has failed or is cancelled; PTX does not wait for such threads. */
#include "runtime/threads.h"
#include "jit/emitter.h"

#include <string.h>

/* A counted loop looks for a cancellation about once in so many steps. */
enum { POLL_STEPS = 1 << 16, WHOLE_WARP = -1, LAST_LANE = WARP_WIDTH * WARP_HEIGHT - 1 };

static LLVMValueRef call_nvvm(const emitter *self, const char *name, LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(self->module, LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0);
    return LLVMBuildCall2(self->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMValueRef emit_thread_function(const emitter *self) {
    LLVMTypeRef pointer = self->pointer;
    LLVMValueRef function = LLVMAddFunction(self->module, KERNEL_NAME,
                                            LLVMFunctionType(LLVMVoidTypeInContext(self->context), &pointer, 1, false));
    LLVMSetFunctionCallConv(function, LLVMPTXKernelCallConv);
    LLVMTypeRef job = LLVMArrayType2(self->i8, sizeof(thread_job));
    LLVMAddAttributeAtIndex(function, 1, LLVMCreateTypeAttribute(self->context, attribute_kind("byval"), job));
    LLVMSetParamAlignment(LLVMGetParam(function, 0), _Alignof(thread_job));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(self->context, attribute_kind("convergent"), 0));
    return function;
}

void emit_thread_return(const emitter *self, uint32_t result) {
    if (result) {
        LLVMValueRef status = JOB_FIELD(self, pointer, cancelled);
        emit_store(self, emit_int(self, result), status, offsetof(thread_status, failure));
        LLVMSetVolatile(LLVMBuildStore(self->builder, emit_int(self, 1), status), true);
    }
    LLVMBuildRetVoid(self->builder);
}

bool emit_thread_branches_alone(const emitter *self, const ir_node *node) {
    bool is_alone = self->has_threads && !self->running;
    for (unsigned i = 0; is_alone && i < ir_body_count(node); i++)
        is_alone = !emit_needs_neighbours(&node->construct->body[i]);
    return is_alone;
}

void emit_thread_poll(const emitter *self) {
    uint32_t turns = MAX_OF(POLL_STEPS / self->loop->node->construct->loop.weight, 2);
    LLVMValueRef period = emit_int(self, (1U << (31 - __builtin_clz(turns))) - 1);
    LLVMValueRef phase = LLVMBuildAnd(self->builder, self->loop->counter, period, "");
    LLVMBasicBlockRef onward = emit_new_block(self);
    emit_leave_if(self, LLVMBuildICmp(self->builder, LLVMIntNE, phase, period, ""), onward, LIKELY);
    emit_return_if(self, emit_is_cancelled(self), 0);
    emit_fall_into(self, onward);
}

/* LLVM keeps what it can of this in registers. The rest is PTX's local memory. */
LLVMValueRef emit_thread_memory(emitter *self, size_t bytes) {
    self->facts.stack_size += bytes;
    if (self->facts.stack_size > LIMIT_CUDA_THREAD_BYTES)
        ir_fail(self->shader, NACRE_ERROR_LIMIT,
                "the shader's arrays need more than %d KB for each pixel, which is the limit on CUDA",
                LIMIT_CUDA_THREAD_BYTES >> 10);
    return emit_stack_memory(self, bytes);
}

LLVMValueRef emit_thread_uniform(const emitter *self, LLVMTypeRef type, uint32_t index) {
    if (index >= THREAD_JOB_WORDS)
        return emit_load(self, type, self->uniforms, index * sizeof(uint32_t));
    return emit_load(self, type, self->job, offsetof(thread_job, words) + index * sizeof(uint32_t));
}

/* `vector` holds a float or a mask. */
LLVMValueRef emit_thread_across_quad(const emitter *self, LLVMValueRef vector, unsigned axis, bool high) {
    LLVMBuilderRef builder = self->builder;
    int step = axis ? WARP_WIDTH : 1;
    LLVMValueRef source = high ? LLVMBuildOr(builder, self->lane, emit_int(self, step), "")
                               : LLVMBuildAnd(builder, self->lane, emit_int(self, ~step), "");
    LLVMValueRef own = LLVMBuildExtractElement(builder, vector, emit_int(self, 0), "");
    LLVMValueRef other =
        call_nvvm(self, "llvm.nvvm.shfl.sync.idx.i32",
                  ARGUMENTS(emit_int(self, WHOLE_WARP), LLVMBuildZExtOrBitCast(builder, own, self->i32, ""), source,
                            emit_int(self, LAST_LANE)));
    return emit_splat(self, LLVMBuildTruncOrBitCast(builder, other, LLVMTypeOf(own), ""));
}

LLVMValueRef emit_warp_any(const emitter *self, LLVMValueRef flag) {
    return call_nvvm(self, "llvm.nvvm.vote.any.sync", ARGUMENTS(emit_int(self, WHOLE_WARP), flag));
}

/* Cuts a number in two: `side` things along x, and the rest along y. */
static LLVMValueRef part_along(const emitter *self, LLVMValueRef number, int side, unsigned axis) {
    return LLVMBuildBinOp(self->builder, axis ? LLVMUDiv : LLVMURem, number, emit_int(self, side), "");
}

static LLVMValueRef add_product(const emitter *self, LLVMValueRef sum, LLVMValueRef count, LLVMValueRef size) {
    return LLVMBuildAdd(self->builder, sum, LLVMBuildMul(self->builder, count, size, ""), "");
}

/* How far the thread's pixel is from the job's x or y. */
static LLVMValueRef place_in_grid(const emitter *self, LLVMValueRef warp, unsigned axis) {
    LLVMValueRef block =
        call_nvvm(self, axis ? "llvm.nvvm.read.ptx.sreg.ctaid.y" : "llvm.nvvm.read.ptx.sreg.ctaid.x", NULL, 0);
    LLVMValueRef place = part_along(self, self->lane, WARP_WIDTH, axis);
    place = add_product(self, place, part_along(self, warp, THREAD_BLOCK_WIDTH / WARP_WIDTH, axis),
                        emit_int(self, axis ? WARP_HEIGHT : WARP_WIDTH));
    return add_product(self, place, block, THREAD_FIELD(self, block_step, axis));
}

static LLVMValueRef is_outside(const emitter *self, unsigned axis) {
    LLVMValueRef before =
        LLVMBuildICmp(self->builder, LLVMIntSLT, self->block[axis], THREAD_FIELD(self, start, axis), "");
    LLVMValueRef after = LLVMBuildICmp(self->builder, LLVMIntSGE, self->block[axis], THREAD_FIELD(self, end, axis), "");
    return LLVMBuildOr(self->builder, before, after, "");
}

/* Threads outside the picture shade too, since a derivative may need them, but they write nothing. */
void emit_thread(emitter *self) {
    self->facts.block_width = THREAD_BLOCK_WIDTH;
    self->facts.block_height = THREAD_BLOCK_HEIGHT;
    LLVMValueRef thread = call_nvvm(self, "llvm.nvvm.read.ptx.sreg.tid.x", NULL, 0);
    self->lane = part_along(self, thread, LAST_LANE + 1, 0);
    LLVMValueRef at[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        at[axis] = place_in_grid(self, part_along(self, thread, LAST_LANE + 1, 1), axis);
        self->block[axis] = LLVMBuildAdd(self->builder, THREAD_FIELD(self, common.x, axis), at[axis], "");
        emit_define(self, self->coordinates[axis], emit_coordinate(self, axis, emit_splat(self, self->block[axis])));
    }
    emit_return_if(self, emit_is_cancelled(self), 0);
    emit_choose_tables(self);
    emit_region(self, &self->shader->root);
    emit_return_if(self, LLVMBuildOr(self->builder, is_outside(self, 0), is_outside(self, 1), ""), 0);
    emit_write_register(self, emit_index(self, JOB_FIELD(self, pointer, pixels), emit_pixel_offset(self, at), 1));
    emit_thread_return(self, 0);
}
