/* Makes the planes of pairs that runtime/kernel.h describes, for a texture of the form TEXTURE_TILED. */
#ifndef NACRE_CPU_PAIRS_H
#define NACRE_CPU_PAIRS_H

#include "cpu/pool.h"
#include "runtime/kernel.h"

/* Sets `pair_levels`, which the other two need. */
void pairs_lay_out(texture *bound);

/* In bytes, with room for every level, also where the sampler uses only the first. */
size_t pairs_size(const texture *bound, int plane);
void pairs_fill(const texture *bound, int plane, int level, void *memory, pool *threads);

#endif
