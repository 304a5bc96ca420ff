/* From IR to machine code, through LLVM. */
#ifndef NACRE_JIT_MACHINE_H
#define NACRE_JIT_MACHINE_H

#include "jit/emit.h"

#include <llvm-c/TargetMachine.h>

/* Code and constants that need no further linking, or PTX text. The bytes live as long as the shader. */
typedef struct machine_code {
    unsigned char *bytes;
    size_t size, entry;
    const unsigned char *dwarf_lines; /* the section .debug_line, or NULL */
} machine_code;

/* `listing`, if not NULL, names a file for the assembly. LLVM's objects are left for the end of the process. */
machine_code machine_compile(ir_shader *shader, const emit_options *options, bool verify, const char *listing,
                             kernel_facts *facts);

LLVMTargetMachineRef machine_create(ir_shader *shader, const isa *target, LLVMCodeGenOptLevel effort);
__attribute__((noreturn)) void machine_fail(ir_shader *shader, const char *what);

typedef struct objects_options {
    const isa *target;
    LLVMCodeGenOptLevel effort;
    const char *passes, *listing;
} objects_options;

/* objects.c: runs the passes and makes machine code for a CPU. `*stack_size` is what the kernel and its parts need. */
machine_code objects_compile(ir_shader *shader, LLVMModuleRef module, const objects_options *options,
                             size_t *stack_size);

/* link.c: lays out ELF objects that refer only to one another. */
machine_code machine_link(ir_shader *shader, const unsigned char *const *objects, size_t count);

/* ptx.c */
void ptx_initialise(void);
machine_code ptx_write(ir_shader *shader, LLVMTargetMachineRef machine, LLVMModuleRef module, const char *listing);

#endif
