#ifndef NACRE_JIT_WIDE_CONSTANTS_H
#define NACRE_JIT_WIDE_CONSTANTS_H

#include <llvm-c/Types.h>

/* Makes each constant vector of floats a load from memory, for x86 without AVX-512. */
void widen_constants(LLVMValueRef function);

#endif
