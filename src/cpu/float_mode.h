/* Kernels run with rounding to nearest, no traps, and denormals flushed to zero, whatever the caller's mode is. */
#ifndef NACRE_CPU_FLOAT_MODE_H
#define NACRE_CPU_FLOAT_MODE_H

#include <stdint.h>

#ifdef __x86_64__
#define KERNEL_FLOAT_MODE 0x9fc0U

/* Returns the mode that it replaces. */
static inline uint64_t float_mode_set(uint64_t mode) {
    uint32_t previous = 0;
    uint32_t wanted = (uint32_t)mode;
    __asm__ volatile("stmxcsr %0\n\tldmxcsr %1" : "=m"(previous) : "m"(wanted) : "memory");
    return previous;
}
#else
#define KERNEL_FLOAT_MODE (1U << 24)

static inline uint64_t float_mode_set(uint64_t mode) {
    uint64_t previous = 0;
    __asm__ volatile("mrs %0, fpcr\n\tmsr fpcr, %1" : "=&r"(previous) : "r"(mode) : "memory");
    return previous;
}
#endif

#endif
