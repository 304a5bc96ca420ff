#include "jit/machine.h"

#include "base/embedded.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>

extern const embedded_file runtime_bitcode[];

/* The IR is already optimised, and the runtime was at build time. InstCombine is left out on purpose: it is slow, and
 * it narrows masks to vectors of i1, which only AVX-512 has registers for. */
static const char passes[] = "always-inline,globaldce,function(sroa,early-cse,adce)";
/* Only the loops that ask for it are unrolled. */
static const char unrolling_passes[] =
    "always-inline,globaldce,function(sroa,loop-unroll<O1;no-partial;no-peeling;no-runtime;no-upperbound;"
    "full-unroll-max=0>,early-cse,adce)";
/* For threads, vectors of one lane first become scalars. */
static const char thread_passes[] = "always-inline,globaldce,function(sroa,scalarizer,early-cse,adce)";

__attribute__((noreturn)) static void fail_in_llvm(ir_shader *shader, const char *what) {
    ir_fail(shader, NACRE_ERROR_SYSTEM, "internal compiler error: %s", what);
}

static LLVMTargetMachineRef create_machine(ir_shader *shader, const isa *target, LLVMCodeGenOptLevel effort) {
    if (isa_has_threads(target)) {
        ptx_initialise();
    } else if (isa_is_x86(target)) {
        LLVMInitializeX86TargetInfo();
        LLVMInitializeX86Target();
        LLVMInitializeX86TargetMC();
        LLVMInitializeX86AsmPrinter();
    } else {
        LLVMInitializeAArch64TargetInfo();
        LLVMInitializeAArch64Target();
        LLVMInitializeAArch64TargetMC();
        LLVMInitializeAArch64AsmPrinter();
    }
    LLVMTargetRef family = NULL;
    char *problem = NULL;
    if (LLVMGetTargetFromTriple(target->triple, &family, &problem))
        fail_in_llvm(shader, problem);
    /* As in runtime/meson.build. */
    const char *features = isa_is_x86(target)        ? "+prefer-no-gather,+prefer-no-scatter"
                           : isa_has_threads(target) ? "+ptx60"
                                                     : "";
    return LLVMCreateTargetMachine(family, target->triple, target->cpu, features, effort, LLVMRelocPIC,
                                   LLVMCodeModelSmall);
}

/* LLVM's register allocator takes more than linear time. For the rare kernel that it would take many seconds over,
 * slower code is the better answer. */
static LLVMCodeGenOptLevel choose_effort(LLVMModuleRef module) {
    enum { MOST_INSTRUCTIONS = 200000, BLOCK_WEIGHT = 25 };
    size_t size = 0;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(LLVMGetNamedFunction(module, KERNEL_NAME)); block;
         block = LLVMGetNextBasicBlock(block)) {
        size += BLOCK_WEIGHT;
        for (LLVMValueRef next = LLVMGetFirstInstruction(block); next; next = LLVMGetNextInstruction(next))
            size++;
    }
    return size > MOST_INSTRUCTIONS ? LLVMCodeGenLevelNone : LLVMCodeGenLevelLess;
}

/* The emitter has put each instruction in its place, and a sweep is short enough for the processor to reorder. So the
 * first few of these passes would only take time. Hoisting saves a little, but makes values live across the whole
 * kernel, which the register allocator takes more than linear time over. */
static void leave_out_passes(bool hoists) {
    static const char *const options[] = {"nacre-jit",
                                          "-disable-machine-sink",
                                          "-disable-lsr",
                                          "-disable-cgp",
                                          "-enable-misched=false",
                                          "-combiner-store-merging=false",
                                          "-disable-machine-licm"};
    LLVMParseCommandLineOptions((int)COUNT_OF(options) - hoists, options, "");
}

/* Function bodies are read only if the linker asks for them. */
static LLVMModuleRef open_runtime(ir_shader *shader, LLVMContextRef context, const isa *target) {
    char name[32];
    (void)snprintf(name, sizeof name, "%s.bc", target->name);
    const embedded_file *file = embedded_find(runtime_bitcode, name);
    LLVMModuleRef runtime = NULL;
    if (!file || LLVMGetBitcodeModuleInContext2(
                     context, LLVMCreateMemoryBufferWithMemoryRange(file->text, file->size, name, false), &runtime))
        fail_in_llvm(shader, "the runtime cannot be read");
    return runtime;
}

static void set_linkage_of_runtime(LLVMModuleRef module, LLVMLinkage linkage) {
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function) && function != LLVMGetNamedFunction(module, KERNEL_NAME))
            LLVMSetLinkage(function, linkage);
}

static void link_and_optimise(ir_shader *shader, LLVMModuleRef module, LLVMModuleRef runtime,
                              LLVMTargetMachineRef machine, const char *pipeline) {
    set_linkage_of_runtime(runtime, LLVMLinkOnceODRLinkage);
    if (LLVMLinkModules2(module, runtime))
        fail_in_llvm(shader, "the runtime cannot be linked");
    set_linkage_of_runtime(module, LLVMInternalLinkage);
    LLVMErrorRef error = LLVMRunPasses(module, pipeline, machine, LLVMCreatePassBuilderOptions());
    if (error)
        fail_in_llvm(shader, LLVMGetErrorMessage(error));
}

typedef struct diagnostics {
    size_t frame_size; /* 0 until it is reported */
    const char *error; /* or NULL */
} diagnostics;

/* LLVM's C API tells the size of a stack frame only in the text of a warning. */
static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    static const char words[] = "stack frame size (";
    diagnostics *heard = context;
    const char *text = LLVMGetDiagInfoDescription(diagnostic);
    const char *found = strstr(text, words);
    if (found)
        heard->frame_size = strtoull(found + strlen(words), NULL, 10);
    else if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
        heard->error = text;
}

machine_code machine_compile(ir_shader *shader, const emit_options *options, bool verify, const char *listing,
                             kernel_facts *facts) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, true);
    LLVMModuleRef runtime = open_runtime(shader, context, options->target);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("shader", context);
    LLVMSetTarget(module, LLVMGetTarget(runtime));
    LLVMSetDataLayout(module, LLVMGetDataLayoutStr(runtime));
    *facts = emit_kernel(shader, options, module, runtime);
    char *problem = NULL;
    if (verify && LLVMVerifyModule(module, LLVMReturnStatusAction, &problem))
        fail_in_llvm(shader, problem);
    bool has_threads = isa_has_threads(options->target);
    if (facts->is_large || !has_threads)
        leave_out_passes(facts->is_small);
    /* PTX has no registers to allocate, and without optimisation LLVM would not work out its address spaces. */
    LLVMTargetMachineRef machine =
        create_machine(shader, options->target, has_threads ? LLVMCodeGenLevelLess : choose_effort(module));
    link_and_optimise(shader, module, runtime, machine,
                      has_threads      ? thread_passes
                      : facts->unrolls ? unrolling_passes
                                       : passes);
    if (has_threads)
        return ptx_write(shader, machine, module, listing);
    if (facts->lines)
        lines_mark_calls(facts->lines);
    LLVMValueRef kernel = LLVMGetNamedFunction(module, KERNEL_NAME);
    LLVMAddTargetDependentFunctionAttr(kernel, "warn-stack-size", "0");
    diagnostics heard = {0};
    LLVMContextSetDiagnosticHandler(context, note_diagnostic, &heard);
    if (listing && LLVMTargetMachineEmitToFile(machine, LLVMCloneModule(module), listing, LLVMAssemblyFile, &problem))
        fail_in_llvm(shader, problem);
    LLVMMemoryBufferRef object = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &problem, &object))
        fail_in_llvm(shader, problem);
    if (heard.error)
        fail_in_llvm(shader, heard.error);
    /* Without it, a kernel with a large frame would overflow its thread's stack. */
    if (!heard.frame_size)
        fail_in_llvm(shader, "this version of LLVM did not report the size of the kernel's stack frame");
    facts->stack_size = heard.frame_size;
    return machine_link(shader, (const unsigned char *)LLVMGetBufferStart(object));
}
