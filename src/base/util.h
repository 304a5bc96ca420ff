#ifndef NACRE_BASE_UTIL_H
#define NACRE_BASE_UTIL_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
#define ROUND_UP(value, step) (((value) + (step) - 1) / (step) * (step))

/* For plain loops over pixels, which GCC vectorises only from -O3. TSan cannot run what chooses among clones. */
#if defined(__clang__) || defined(__SANITIZE_THREAD__)
#define VECTORISED
#elif defined(__x86_64__)
#define VECTORISED __attribute__((flatten, optimize("O3"), target_clones("avx2", "default")))
#else
#define VECTORISED __attribute__((flatten, optimize("O3")))
#endif

#endif
