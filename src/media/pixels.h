/* What is done to alpha on the way in and out. */
#ifndef NACRE_MEDIA_PIXELS_H
#define NACRE_MEDIA_PIXELS_H

#include <nacre/media.h>

/* For plain loops over pixels, which GCC vectorises only from -O3. TSan cannot run what chooses among clones. */
#if defined(__clang__) || defined(__SANITIZE_THREAD__)
#define VECTORISED
#elif defined(__x86_64__)
#define VECTORISED __attribute__((flatten, optimize("O3"), target_clones("avx2", "default")))
#else
#define VECTORISED __attribute__((flatten, optimize("O3")))
#endif

/* Gives blank pixels the colour of their visible neighbours, so that filtering draws no fringe around a cut-out. A
 * blank pixel is transparent black or white, which is what editors leave; any other colour may be data, and stays. */
void pixels_bleed(const nacre_image *image);

#endif
