/* The part of the runtime that kernels call. Inlining it would save a few spills, and cost far more in compilation. It
 * is built once for each instruction set, with ISA defined as the set's name. */
#ifndef NACRE_RUNTIME_CALLED_H
#define NACRE_RUNTIME_CALLED_H

#include "runtime/vector.h"

#define PASTE(name, isa) name##_##isa
#define NAME_FOR(name, isa) PASTE(name, isa)
#define FOR_ISA(name) NAME_FOR(name, ISA)

/* Each fills in its own functions. */
void FOR_ISA(runtime_add_cells)(kernel_runtime *runtime);
void FOR_ISA(runtime_add_samplers)(kernel_runtime *runtime);

#endif
