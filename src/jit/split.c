/* LLVM compiles a function on one core, and its register allocator takes more than linear time. A kernel is a long row
 * of sweeps that pass their values through memory, so it loses little by being cut. Each part is a run of basic blocks
 * with one way in and one way out:
 *
 *     kernel(job) {                        kernel(job) {
 *         a = ...;                             frame.a = ...;
 *         loop { ... a ... }                   if ((result = part1(&frame)) != GO_ON) return result;
 *         b = ...;                 =>          ... frame.b ...
 *         loop { ... }                     }
 *         ... b ...                        part1(frame) { loop { ... frame->a ... } frame->b = ...; loop { ... } }
 *     }
 *
 * The emitter lays blocks out in the order of the source, so a whole branch or loop is such a run, and so is a stretch
 * of the body of one that is too long for a part. */
#include "jit/split.h"

#include "runtime/kernel.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdlib.h>

enum {
    /* In LLVM's instructions. */
    SHORTEST_KERNEL = 1000,
    SHORTEST_PART = 200, /* the call of a shorter one would take a good share of its time */
    LONGEST_PART = 900,
    GO_ON = -1, /* what a part returns, unless it ends the kernel with a kernel_function's result */
};

/* Blocks are numbered in the order of their layout. */
typedef struct block {
    LLVMBasicBlockRef own;
    size_t size;
    size_t predecessors, first_predecessor, last_predecessor;
    size_t first_successor, last_successor;
} block;

typedef struct splitter {
    ir_shader *shader;
    LLVMValueRef kernel;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    block *blocks;
    size_t block_count;
    LLVMValueRef frame; /* the kernel's memory for the values that cross from one function to another */
    size_t frame_size;
} splitter;

static size_t block_size(LLVMBasicBlockRef own) {
    size_t size = 0;
    for (LLVMValueRef next = LLVMGetFirstInstruction(own); next; next = LLVMGetNextInstruction(next))
        size++;
    return size;
}

size_t count_instructions(LLVMValueRef function) {
    size_t size = 0;
    for (LLVMBasicBlockRef own = LLVMGetFirstBasicBlock(function); own; own = LLVMGetNextBasicBlock(own))
        size += block_size(own);
    return size;
}

/* ---- Finding the parts ---- */

static int compare_addresses(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)(*(block *const *)left)->own, b = (uintptr_t)(*(block *const *)right)->own;
    return (a > b) - (a < b);
}

static void describe_blocks(splitter *self) {
    size_t count = self->block_count = LLVMCountBasicBlocks(self->kernel);
    block *blocks = self->blocks = IR_NEW(self->shader, block, count);
    block **by_address = IR_NEW(self->shader, block *, count);
    LLVMBasicBlockRef own = LLVMGetFirstBasicBlock(self->kernel);
    for (size_t index = 0; index < count; index++, own = LLVMGetNextBasicBlock(own)) {
        blocks[index] = (block){own, block_size(own), .first_predecessor = SIZE_MAX, .first_successor = SIZE_MAX};
        by_address[index] = &blocks[index];
    }
    qsort((void *)by_address, count, sizeof *by_address, compare_addresses);
    for (size_t index = 0; index < count; index++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(blocks[index].own);
        for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++) {
            const block *wanted = &(block){.own = LLVMGetSuccessor(branch, way)};
            block *from = &blocks[index], *to = *(block **)bsearch((void *)&wanted, (void *)by_address, count,
                                                                   sizeof *by_address, compare_addresses);
            to->predecessors++;
            to->first_predecessor = MIN_OF(to->first_predecessor, index);
            to->last_predecessor = index;
            from->first_successor = MIN_OF(from->first_successor, (size_t)(to - blocks));
            from->last_successor = MAX_OF(from->last_successor, (size_t)(to - blocks));
        }
    }
}

/* A part starts at such a block, and ends before one. */
static bool has_one_way_in(const splitter *self, size_t index) {
    const block *own = &self->blocks[index];
    return own->predecessors == 1 && own->last_predecessor < index &&
           !LLVMIsAPHINode(LLVMGetFirstInstruction(own->own));
}

/* The block after the longest part that starts at `first`, or `first` if there is none. */
static size_t find_end(const splitter *self, size_t first) {
    size_t found = first, size = 0;
    size_t least_end = first + 1; /* for the part to hold both ends of each edge so far, but for one that leaves it */
    for (size_t index = first; has_one_way_in(self, first) && index + 1 < self->block_count; index++) {
        const block *own = &self->blocks[index];
        size += own->size;
        bool is_entered = index > first && own->first_predecessor < first;
        if (is_entered || own->first_successor <= first || (size > LONGEST_PART && found > first) ||
            size > (size_t)2 * LONGEST_PART)
            break;
        least_end = MAX_OF(MAX_OF(least_end, own->last_successor), own->last_predecessor + 1);
        if (least_end == index + 1 && size >= SHORTEST_PART && has_one_way_in(self, least_end) &&
            self->blocks[least_end].last_predecessor >= first)
            found = least_end;
    }
    return found;
}

/* ---- Moving blocks ---- */

static LLVMValueRef add_part(const splitter *self, size_t number) {
    char name[32];
    (void)snprintf(name, sizeof name, "part%zu", number);
    LLVMValueRef part = LLVMAddFunction(LLVMGetGlobalParent(self->kernel), name, LLVMGlobalGetValueType(self->kernel));
    unsigned count = LLVMGetAttributeCountAtIndex(self->kernel, LLVMAttributeFunctionIndex);
    LLVMAttributeRef *attributes = IR_NEW(self->shader, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(self->kernel, LLVMAttributeFunctionIndex, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(part, LLVMAttributeFunctionIndex, attributes[i]);
    return part;
}

static LLVMBasicBlockRef start_block(const splitter *self, LLVMValueRef function) {
    LLVMBasicBlockRef fresh = LLVMAppendBasicBlockInContext(self->context, function, "");
    LLVMPositionBuilderAtEnd(self->builder, fresh);
    return fresh;
}

/* Makes the one edge that enters a block go elsewhere. */
static void divert(const block *entered, LLVMBasicBlockRef elsewhere) {
    LLVMUseRef edge = LLVMGetFirstUse(LLVMBasicBlockAsValue(entered->own));
    LLVMValueRef branch = LLVMGetUser(edge);
    for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++)
        if (LLVMGetSuccessor(branch, way) == entered->own)
            LLVMSetSuccessor(branch, way, elsewhere);
}

/* The part gets a first block of its own, and a last one that only returns. */
static void move_to_part(const splitter *self, size_t first, size_t end) {
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef part = add_part(self, first), go_on = LLVMConstInt(LLVMInt32TypeInContext(self->context), GO_ON, true);
    LLVMBasicBlockRef calling = start_block(self, self->kernel);
    LLVMValueRef frame = self->frame,
                 result = LLVMBuildCall2(builder, LLVMGlobalGetValueType(part), part, &frame, 1, "");
    LLVMBasicBlockRef ending = start_block(self, self->kernel);
    LLVMBuildRet(builder, result);
    LLVMMoveBasicBlockBefore(calling, self->blocks[first].own);
    divert(&self->blocks[first], calling);

    start_block(self, part);
    LLVMBuildBr(builder, self->blocks[first].own);
    for (size_t index = first; index < end; index++) {
        LLVMRemoveBasicBlockFromParent(self->blocks[index].own);
        LLVMAppendExistingBasicBlock(part, self->blocks[index].own);
    }
    divert(&self->blocks[end], start_block(self, part));
    LLVMBuildRet(builder, go_on);

    LLVMPositionBuilderAtEnd(builder, calling);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, result, go_on, ""), self->blocks[end].own, ending);
}

/* ---- Values that cross ---- */

static LLVMValueRef function_of(LLVMValueRef value) {
    return LLVMIsAArgument(value) ? LLVMGetParamParent(value)
                                  : LLVMGetBasicBlockParent(LLVMGetInstructionParent(value));
}

static LLVMValueRef address_in_frame(const splitter *self, LLVMValueRef function, size_t offset) {
    LLVMValueRef frame = function == self->kernel ? self->frame : LLVMGetParam(function, 0);
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(self->context), offset, false);
    return LLVMBuildGEP2(self->builder, LLVMInt8TypeInContext(self->context), frame, &index, 1, "");
}

/* A part stores its values as it leaves, and the kernel as soon as it has them. Returns the offset. */
static size_t store_in_frame(splitter *self, LLVMValueRef value) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(self->kernel));
    size_t offset = ROUND_UP(self->frame_size, LLVMABIAlignmentOfType(layout, LLVMTypeOf(value)));
    self->frame_size = offset + LLVMABISizeOfType(layout, LLVMTypeOf(value));
    LLVMValueRef maker = function_of(value);
    LLVMBasicBlockRef place = maker != self->kernel    ? LLVMGetLastBasicBlock(maker)
                              : LLVMIsAArgument(value) ? LLVMGetEntryBasicBlock(maker)
                                                       : LLVMGetInstructionParent(value);
    LLVMPositionBuilderBefore(self->builder, LLVMGetBasicBlockTerminator(place));
    LLVMBuildStore(self->builder, value, address_in_frame(self, maker, offset));
    return offset;
}

/* A part loads values as it starts, and the kernel after the call that has made them. */
static LLVMValueRef load_from_frame(const splitter *self, LLVMValueRef value, LLVMValueRef reader, size_t offset) {
    LLVMBasicBlockRef place = reader != self->kernel
                                  ? LLVMGetEntryBasicBlock(reader)
                                  : LLVMGetInstructionParent(LLVMGetUser(LLVMGetFirstUse(function_of(value))));
    LLVMPositionBuilderBefore(self->builder, LLVMGetBasicBlockTerminator(place));
    return LLVMBuildLoad2(self->builder, LLVMTypeOf(value), address_in_frame(self, reader, offset), "");
}

/* Uses come in the order in which they were made, so those of one part share a load. */
static void pass_through_frame(splitter *self, LLVMValueRef value) {
    size_t offset = 0;
    LLVMValueRef loaded = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(value), next = NULL; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef user = LLVMGetUser(use), reader = function_of(user);
        if (reader == function_of(value))
            continue;
        if (!loaded)
            offset = store_in_frame(self, value);
        if (!loaded || function_of(loaded) != reader)
            loaded = load_from_frame(self, value, reader, offset);
        unsigned operand = 0;
        while (LLVMGetOperandUse(user, operand) != use)
            operand++;
        LLVMSetOperand(user, operand, loaded);
    }
}

/* A variable that only one part uses becomes that part's, so that LLVM can keep it in a register. */
static void move_variable(const splitter *self, LLVMValueRef variable) {
    LLVMValueRef only = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
        if (only && function_of(LLVMGetUser(use)) != only)
            return;
        only = function_of(LLVMGetUser(use));
    }
    if (!only || only == self->kernel)
        return;
    LLVMInstructionRemoveFromParent(variable);
    LLVMPositionBuilderBefore(self->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(only)));
    LLVMInsertIntoBuilder(self->builder, variable);
}

static void connect_functions(splitter *self) {
    for (LLVMValueRef value = LLVMGetFirstInstruction(self->blocks[0].own), next = NULL; value; value = next) {
        next = LLVMGetNextInstruction(value);
        if (LLVMIsAAllocaInst(value))
            move_variable(self, value);
    }
    pass_through_frame(self, LLVMGetParam(self->kernel, 0));
    for (const block *own = self->blocks; own < self->blocks + self->block_count; own++)
        for (LLVMValueRef value = LLVMGetFirstInstruction(own->own); value; value = LLVMGetNextInstruction(value))
            pass_through_frame(self, value);
    LLVMSetOperand(self->frame, 0, LLVMConstInt(LLVMInt64TypeInContext(self->context), self->frame_size, false));
}

void split_kernel(ir_shader *shader, LLVMValueRef kernel) {
    if (count_instructions(kernel) < SHORTEST_KERNEL)
        return;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(kernel));
    splitter self = {shader, kernel, context, .builder = LLVMCreateBuilderInContext(context)};
    LLVMPositionBuilderBefore(self.builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel)));
    self.frame = LLVMBuildAlloca(self.builder, LLVMInt8TypeInContext(context), "");
    LLVMSetAlignment(self.frame, KERNEL_ALIGNMENT);
    describe_blocks(&self);
    for (size_t first = 0; first < self.block_count;) {
        size_t end = find_end(&self, first);
        if (end > first)
            move_to_part(&self, first, end);
        first = MAX_OF(end, first + 1);
    }
    connect_functions(&self);
    LLVMDisposeBuilder(self.builder);
}
