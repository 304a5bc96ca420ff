/* LLVM keeps a constant vector as one float, and has to broadcast it into a register before each use. A whole vector in
 * memory can be an instruction's own operand instead, which takes neither a register nor another instruction. */
#include "jit/wide_constants.h"

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool is_repeated_float(LLVMValueRef value) {
    if (!LLVMIsAConstantDataVector(value) ||
        LLVMGetTypeKind(LLVMGetElementType(LLVMTypeOf(value))) != LLVMFloatTypeKind)
        return false;
    for (unsigned lane = 1; lane < LLVMGetVectorSize(LLVMTypeOf(value)); lane++)
        if (LLVMGetAggregateElement(value, lane) != LLVMGetAggregateElement(value, 0))
            return false;
    return true;
}

/* Its name, which says what it holds, finds it again. */
static LLVMValueRef global_for(LLVMModuleRef module, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMValueRef bits =
        LLVMConstBitCast(LLVMGetAggregateElement(constant, 0), LLVMInt32TypeInContext(LLVMGetTypeContext(type)));
    char name[32];
    (void)snprintf(name, sizeof name, "wide%u_%08llx", LLVMGetVectorSize(type), LLVMConstIntGetZExtValue(bits));
    LLVMValueRef global = LLVMGetNamedGlobal(module, name);
    if (global)
        return global;
    global = LLVMAddGlobal(module, type, name);
    LLVMSetInitializer(global, constant);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

/* The loads are marked invariant, so the register allocator may repeat one instead of spilling its value. */
static void widen_operands(LLVMModuleRef module, LLVMBuilderRef builder, LLVMValueRef instruction) {
    static const char invariant[] = "invariant.load";
    LLVMContextRef context = LLVMGetModuleContext(module);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef constant = LLVMGetOperand(instruction, i);
        if (!is_repeated_float(constant))
            continue;
        LLVMPositionBuilderBefore(builder, instruction);
        LLVMValueRef load = LLVMBuildLoad2(builder, LLVMTypeOf(constant), global_for(module, constant), "");
        LLVMSetMetadata(load, LLVMGetMDKindIDInContext(context, invariant, strlen(invariant)),
                        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
        LLVMSetOperand(instruction, i, load);
    }
}

void widen_constants(LLVMValueRef function) {
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef next = LLVMGetFirstInstruction(block); next; next = LLVMGetNextInstruction(next))
            if (!LLVMIsAPHINode(next))
                widen_operands(module, builder, next);
    LLVMDisposeBuilder(builder);
}
