/* From optimised IR to a kernel, as an LLVM module. */
#ifndef NACRE_JIT_EMIT_H
#define NACRE_JIT_EMIT_H

#include "base/limits.h"
#include "ir/ir.h"
#include "jit/lines.h"
#include "runtime/isa.h"
#include "runtime/kernel.h"

#include <llvm-c/Types.h>

#define KERNEL_NAME "kernel"

typedef struct emit_options {
    const isa *target;
    unsigned register_count; /* a power of two */
    nacre_format format;
    texture_form forms[LIMIT_IMAGE_SLOTS]; /* of each slot */
} emit_options;

/* What whoever runs the kernel needs to know. */
typedef struct kernel_facts {
    int block_width, block_height;
    size_t scratch_size, stack_size;
    size_t steady_size; /* that each block keeps from frame to frame */
    bool has_cells;
    int stages;              /* for threads: the thread_stage of each launch that must come before the pixels' own */
    bool unrolls;            /* some loop asks LLVM for that */
    bool is_small, is_large; /* see large.c */
    texture_needs needs[LIMIT_IMAGE_SLOTS];
    ir_list counted_loops;
    line_table *lines; /* NULL unless the shader keeps its sites */
} kernel_facts;

/* Adds the kernel to `module`, which declares the functions that it calls in `runtime`. */
kernel_facts emit_kernel(ir_shader *shader, const emit_options *options, LLVMModuleRef module, LLVMModuleRef runtime);

/* width.c: how many registers make the best block for this shader. */
unsigned choose_register_count(ir_shader *shader, const isa *target);

#endif
