/* A GPU's kernel as PTX, the text that NVIDIA's driver compiles.
 *
 * LLVM gives every sum, product, quotient and root as `.rn.ftz`, which the driver may neither fuse nor approximate. */
#include "jit/machine.h"

#include "jit/request.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <string.h>

void ptx_initialise(void) {
#ifdef NACRE_HAVE_CUDA
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
#endif
}

/* On a CPU, `abs` and `-` change only the sign bit, so a denormal that holds packed data passes through them. LLVM has
 * one setting for all instructions, so `.ftz` is taken off these two here. */
static void keep_denormals(char *text, const char *instruction) {
    static const char plain[] = ".f32    ";
    for (char *found = strstr(text, instruction); found; found = strstr(found + 1, instruction))
        memcpy(strchr(found, '.'), plain, sizeof plain - 1);
}

static void write_listing(ir_shader *shader, const char *path, const char *text) {
    FILE *file = fopen(path, "we");
    if (!file || (fputs(text, file) < 0) | fclose(file))
        ir_fail(shader, NACRE_ERROR_OUTPUT, "cannot write %s: %m", path);
}

machine_code ptx_write(ir_shader *shader, LLVMTargetMachineRef machine, LLVMModuleRef module, const char *listing) {
    char *problem = NULL;
    LLVMMemoryBufferRef written = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &problem, &written))
        machine_fail(shader, problem);
    size_t size = LLVMGetBufferSize(written);
    char *text = memcpy(ir_alloc(shader, size + 1, 1), LLVMGetBufferStart(written), size);
    keep_denormals(text, "\tabs.ftz.f32");
    keep_denormals(text, "\tneg.ftz.f32");
    if (listing)
        write_listing(shader, listing, text);
    return (machine_code){.bytes = (unsigned char *)text, .size = size, .entry = (size_t)JIT_NO_ENTRY};
}
