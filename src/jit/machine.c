#include "jit/machine.h"

#include "base/embedded.h"
#include "jit/split.h"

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
static const char first_passes[] = "always-inline,globaldce";
/* For a CPU the rest come after the split, which leaves functions and constants that a thread does not need. */
#define LAST_PASSES(unrolling) "elim-avail-extern,globaldce,function(sroa," unrolling "early-cse,adce)"
static const char last_passes[] = LAST_PASSES("");
/* Only the loops that ask for it are unrolled. */
static const char unrolling_passes[] =
    LAST_PASSES("loop-unroll<O1;no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>,");
/* For threads, vectors of one lane first become scalars. */
static const char thread_passes[] = "always-inline,globaldce,function(sroa,scalarizer,early-cse,adce)";

void machine_fail(ir_shader *shader, const char *what) {
    ir_fail(shader, NACRE_ERROR_SYSTEM, "internal compiler error: %s", what);
}

LLVMTargetMachineRef machine_create(ir_shader *shader, const isa *target, LLVMCodeGenOptLevel effort) {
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
        machine_fail(shader, problem);
    /* As in runtime/meson.build. */
    const char *features = isa_is_x86(target)        ? "+prefer-no-gather,+prefer-no-scatter"
                           : isa_has_threads(target) ? "+ptx60"
                                                     : "";
    return LLVMCreateTargetMachine(family, target->triple, target->cpu, features, effort, LLVMRelocPIC,
                                   LLVMCodeModelSmall);
}

/* For the rare kernel that LLVM would take many seconds over, slower code is the better answer. */
static LLVMCodeGenOptLevel choose_effort(LLVMValueRef kernel) {
    enum { MOST_INSTRUCTIONS = 200000, BLOCK_WEIGHT = 25 };
    size_t size = count_instructions(kernel) + (size_t)BLOCK_WEIGHT * LLVMCountBasicBlocks(kernel);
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
                                          "-disable-x86-domain-reassignment",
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
        machine_fail(shader, "the runtime cannot be read");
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
        machine_fail(shader, "the runtime cannot be linked");
    set_linkage_of_runtime(module, LLVMInternalLinkage);
    LLVMErrorRef error = LLVMRunPasses(module, pipeline, machine, LLVMCreatePassBuilderOptions());
    if (error)
        machine_fail(shader, LLVMGetErrorMessage(error));
}

static void verify_module(ir_shader *shader, LLVMModuleRef module) {
    char *problem = NULL;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &problem))
        machine_fail(shader, problem);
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
    bool has_threads = isa_has_threads(options->target);
    if (verify)
        verify_module(shader, module);
    if (facts->is_large || !has_threads)
        leave_out_passes(!facts->is_large);
    LLVMValueRef kernel = LLVMGetNamedFunction(module, KERNEL_NAME);
    /* PTX has no registers to allocate, and without optimisation LLVM would not work out its address spaces. */
    LLVMCodeGenOptLevel effort = has_threads ? LLVMCodeGenLevelLess : choose_effort(kernel);
    LLVMTargetMachineRef machine = machine_create(shader, options->target, effort);
    link_and_optimise(shader, module, runtime, machine, has_threads ? thread_passes : first_passes);
    if (has_threads)
        return ptx_write(shader, machine, module, listing);
    /* A table of lines describes one function. */
    if (facts->lines)
        lines_mark_calls(facts->lines);
    else
        split_kernel(shader, kernel);
    if (verify)
        verify_module(shader, module);
    objects_options wanted = {options->target, effort, facts->unrolls ? unrolling_passes : last_passes, listing};
    return objects_compile(shader, module, &wanted, &facts->stack_size);
}
