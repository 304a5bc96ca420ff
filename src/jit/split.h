/* Cuts a kernel's LLVM function into several, so that they can be compiled side by side. */
#ifndef NACRE_JIT_SPLIT_H
#define NACRE_JIT_SPLIT_H

#include "ir/ir.h"

#include <llvm-c/Types.h>

/* The new functions are called *parts*. They have external linkage and the kernel's attributes, and only the kernel
 * calls them. A short kernel is left as it is.
 * Each of its variables must be written before it is read, in the branch or loop that uses it. */
void split_kernel(ir_shader *shader, LLVMValueRef kernel);

size_t count_instructions(LLVMValueRef function);

#endif
