/* Machine code for a CPU, made on several threads. LLVM's objects belong to one context, and a context to one thread.
 * So each further thread reads a copy of the module from bitcode, and drops the functions that are not its share. */
#include "jit/machine.h"

#include "base/helper.h"
#include "base/thread.h"
#include "jit/split.h"
#include "runtime/kernel.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_THREADS = 8,
    LEAST_SHARE = 400, /* in instructions; fewer take less time than a thread needs to get ready */
};

/* One thread's work. */
typedef struct share {
    const objects_options *options;
    LLVMTargetMachineRef machine;
    LLVMMemoryBufferRef bitcode;
    LLVMModuleRef module; /* NULL until it has been read from the bitcode */
    bool *owns;           /* for each function of the module, in order */
    size_t instructions;
    pthread_t thread;
    bool has_thread;
    /* Its results. */
    LLVMMemoryBufferRef object;
    size_t kernel_frame, part_frame; /* the second is that of the largest; 0 until one is reported */
    const char *error;               /* or NULL */
} share;

static bool is_kernel_or_part(LLVMValueRef function) {
    return !LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage;
}

/* Makes LLVM report the function's stack frame. The word's alignment becomes the frame's: LLVM would otherwise spill
 * vectors to places that cross cache lines. */
static void force_stack_frame(LLVMValueRef function) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef word = LLVMBuildAlloca(builder, LLVMInt32TypeInContext(context), "");
    LLVMSetAlignment(word, KERNEL_ALIGNMENT);
    LLVMSetVolatile(LLVMBuildStore(builder, LLVMConstNull(LLVMGetAllocatedType(word)), word), true);
    LLVMDisposeBuilder(builder);
    LLVMAddTargetDependentFunctionAttr(function, "warn-stack-size", "0");
}

/* LLVM's C API tells the size of a stack frame only in the text of a warning. */
static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    static const char words[] = "stack frame size (";
    share *self = context;
    const char *text = LLVMGetDiagInfoDescription(diagnostic);
    const char *found = strstr(text, words);
    size_t *frame = strstr(text, "'" KERNEL_NAME "'") ? &self->kernel_frame : &self->part_frame;
    if (found)
        *frame = MAX_OF(*frame, strtoull(found + strlen(words), NULL, 10));
    else if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
        self->error = text;
}

static void *compile_share(void *context) {
    share *self = context;
    if (!self->module && LLVMParseBitcodeInContext2(LLVMContextCreate(), self->bitcode, &self->module))
        return self->error = "the kernel's bitcode cannot be read", NULL;
    LLVMContextSetDiagnosticHandler(LLVMGetModuleContext(self->module), note_diagnostic, self);
    const bool *owns = self->owns;
    for (LLVMValueRef next = LLVMGetFirstFunction(self->module); next; next = LLVMGetNextFunction(next))
        if (is_kernel_or_part(next) && *owns++)
            force_stack_frame(next);
        else if (is_kernel_or_part(next))
            LLVMSetLinkage(next, LLVMAvailableExternallyLinkage);
    LLVMErrorRef failure =
        LLVMRunPasses(self->module, self->options->passes, self->machine, LLVMCreatePassBuilderOptions());
    char *problem = failure ? LLVMGetErrorMessage(failure) : NULL;
    if (!problem && self->options->listing)
        LLVMTargetMachineEmitToFile(self->machine, LLVMCloneModule(self->module), self->options->listing,
                                    LLVMAssemblyFile, &problem);
    if (!problem)
        LLVMTargetMachineEmitToMemoryBuffer(self->machine, self->module, LLVMObjectFile, &problem, &self->object);
    self->error = self->error ? self->error : problem;
    return NULL;
}

/* Each function goes to the share that has least so far. Parts are of about one size, so that is fair. */
static size_t deal_functions(ir_shader *shader, LLVMModuleRef module, size_t threads, share *shares) {
    size_t functions = 0, instructions = 0;
    for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next)) {
        functions += is_kernel_or_part(next);
        instructions += is_kernel_or_part(next) ? count_instructions(next) : 0;
    }
    size_t count = MAX_OF(MIN_OF(MIN_OF(threads, functions), instructions / LEAST_SHARE), 1), index = 0;
    for (share *own = shares; own < shares + count; own++)
        own->owns = IR_NEW(shader, bool, functions);
    for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next)) {
        if (!is_kernel_or_part(next))
            continue;
        share *least = shares;
        for (share *own = shares; own < shares + count; own++)
            least = own->instructions < least->instructions ? own : least;
        least->owns[index++] = true;
        least->instructions += count_instructions(next);
    }
    return count;
}

/* Where a thread cannot be started, the work only takes longer. */
static void compile_shares(share *shares, size_t count) {
    for (share *own = shares + 1; own < shares + count; own++)
        own->has_thread = start_quiet_thread(&own->thread, compile_share, own, NULL);
    for (share *own = shares; own < shares + count; own++)
        if (own->has_thread)
            pthread_join(own->thread, NULL);
        else
            compile_share(own);
}

machine_code objects_compile(ir_shader *shader, LLVMModuleRef module, const objects_options *options,
                             size_t *stack_size) {
    share shares[MOST_THREADS] = {{.module = module}};
    size_t threads = options->listing ? 1 : MIN_OF(helper_thread_count(), MOST_THREADS);
    size_t count = deal_functions(shader, module, threads, shares);
    LLVMMemoryBufferRef bitcode = count > 1 ? LLVMWriteBitcodeToMemoryBuffer(module) : NULL;
    for (share *own = shares; own < shares + count; own++) {
        own->options = options;
        own->bitcode = bitcode;
        own->machine = machine_create(shader, options->target, options->effort);
    }
    compile_shares(shares, count);
    const unsigned char *objects[MOST_THREADS];
    size_t kernel_frame = 0, part_frame = 0;
    for (size_t i = 0; i < count; i++) {
        if (shares[i].error)
            machine_fail(shader, shares[i].error);
        objects[i] = (const unsigned char *)LLVMGetBufferStart(shares[i].object);
        kernel_frame = MAX_OF(kernel_frame, shares[i].kernel_frame);
        part_frame = MAX_OF(part_frame, shares[i].part_frame);
    }
    /* Without it, a kernel with a large frame would overflow its thread's stack. */
    if (!kernel_frame)
        machine_fail(shader, "this version of LLVM did not report the size of the kernel's stack frame");
    *stack_size = kernel_frame + part_frame;
    return machine_link(shader, objects, count);
}
