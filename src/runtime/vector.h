/* One register of the instruction set that is being compiled for. Every function here gives the same bits on all of
 * them, apart from fused() where there is no FMA. */
#ifndef NACRE_RUNTIME_VECTOR_H
#define NACRE_RUNTIME_VECTOR_H

#include "runtime/kernel.h"

#include <stdbool.h>

/* EACH_QUAD(F) lists F(first lane) for each group of four lanes. A GPU's thread has one lane, so whatever moves values
 * between lanes stands behind `LANES > 1`. */
#if defined(__NVPTX__)
#define LANES 1
#elif defined(__AVX512F__)
#define LANES 16
#define EACH_QUAD(F) F(0), F(4), F(8), F(12)
#define X86(name) __builtin_ia32_##name##512
#elif defined(__AVX2__)
#define LANES 8
#define EACH_QUAD(F) F(0), F(4)
#define X86(name) __builtin_ia32_##name##256
#else
#define LANES 4
#define EACH_QUAD(F) F(0)
#endif

#if defined(__FMA__) || defined(__aarch64__) || defined(__NVPTX__) || defined(ALWAYS_FUSED)
#define HAS_FMA 1
#else
#define HAS_FMA 0
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("clang loop unroll(full)")
#define VECTOR_OF(count) __attribute__((ext_vector_type(count)))
#define CONVERT __builtin_convertvector
#define SHUFFLE __builtin_shufflevector

typedef float floats VECTOR_OF(LANES);
typedef int32_t ints VECTOR_OF(LANES); /* also masks: a comparison gives -1 or 0 */
typedef uint32_t uints VECTOR_OF(LANES);
typedef double doubles VECTOR_OF(LANES);
typedef uint32_t quad VECTOR_OF(4);

#define INFINITE __builtin_inff()
#define SIGN_BIT 0x80000000U

INLINE uints bits_of(floats x) {
    return __builtin_bit_cast(uints, x);
}

INLINE floats from_bits(uints x) {
    return __builtin_bit_cast(floats, x);
}

INLINE uints as_uints(ints x) {
    return __builtin_bit_cast(uints, x);
}

INLINE ints as_ints(uints x) {
    return __builtin_bit_cast(ints, x);
}

INLINE floats fused(floats a, floats b, floats c) {
    return HAS_FMA ? __builtin_elementwise_fma(a, b, c) : a * b + c;
}

INLINE floats floor_of(floats x) {
    return __builtin_elementwise_floor(x);
}

INLINE floats magnitude(floats x) {
    return __builtin_elementwise_abs(x);
}

/* Each gives `b` if either is NaN. */
INLINE floats lesser(floats a, floats b) {
    return a < b ? a : b;
}

INLINE floats greater(floats a, floats b) {
    return a > b ? a : b;
}

/* NaN gives `low`. */
INLINE floats clamp(floats x, floats low, floats high) {
    return lesser(greater(x, low), high);
}

#if LANES == 1

INLINE bool any(ints mask) {
    return mask[0] < 0;
}

/* Says that an address is in the card's memory, which saves the hardware from finding that out. */
#define GLOBAL __attribute__((address_space(1)))

#else

/* A bit for each lane of a mask. */
INLINE uint32_t lanes_of(ints mask) {
    typedef bool flags VECTOR_OF(LANES);
    flags set = CONVERT(mask < 0, flags);
    uint32_t bits = 0;
    __builtin_memcpy(&bits, &set, sizeof set);
    return bits & ((1U << LANES) - 1);
}

INLINE bool any(ints mask) {
    return lanes_of(mask) != 0;
}

#define LANE_NUMBERS(first) (first), (first) + 1, (first) + 2, (first) + 3

INLINE ints lane_numbers(void) {
    return (ints){EACH_QUAD(LANE_NUMBERS)};
}

INLINE uints permute(uints values, ints lanes) {
#if LANES > 4
    return bits_of(X86(permvarsf)(from_bits(values), lanes));
#else
    return __builtin_shufflevector(values, lanes);
#endif
}

/* Where lanes are wanted as scalars, to form addresses. The barrier keeps them in memory, from where each is one load.
 */
typedef union lane_array {
    ints all;
    int32_t at[LANES];
} lane_array;

#define SPILL(array) __asm__("" : "+m"(array))

INLINE quad load_quad(const void *from) {
    quad loaded;
    __builtin_memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

/* Loads four words for each group of four lanes, from `base` + `size` * the index in lane `lane` of that group. */
INLINE uints load_quads(const void *base, ptrdiff_t size, const lane_array *index, int lane) {
    union {
        uints all;
        quad at[LANES / 4];
    } loaded;
    UNROLLED for (int i = 0; i < LANES / 4; i++) {
        loaded.at[i] = load_quad((const char *)base + size * index->at[4 * i + lane]);
    }
    return loaded.all;
}

#define LOW_PAIRS(first) (first), (first) + LANES, (first) + 1, (first) + 1 + LANES
#define HIGH_PAIRS(first) LOW_PAIRS((first) + 2)
#define LOW_HALVES(first) (first), (first) + 1, (first) + LANES, (first) + 1 + LANES
#define HIGH_HALVES(first) LOW_HALVES((first) + 2)

/* Transposes each 4 x 4 square that the vectors make. */
INLINE void transpose_quads(const uints in[4], uints out[4]) {
    uints a = SHUFFLE(in[0], in[1], EACH_QUAD(LOW_PAIRS));
    uints b = SHUFFLE(in[2], in[3], EACH_QUAD(LOW_PAIRS));
    uints c = SHUFFLE(in[0], in[1], EACH_QUAD(HIGH_PAIRS));
    uints d = SHUFFLE(in[2], in[3], EACH_QUAD(HIGH_PAIRS));
    out[0] = SHUFFLE(a, b, EACH_QUAD(LOW_HALVES));
    out[1] = SHUFFLE(a, b, EACH_QUAD(HIGH_HALVES));
    out[2] = SHUFFLE(c, d, EACH_QUAD(LOW_HALVES));
    out[3] = SHUFFLE(c, d, EACH_QUAD(HIGH_HALVES));
}

/* Four adjacent words for each lane, as four vectors. Much faster than four gathers. */
INLINE void gather_quads(const void *base, ptrdiff_t size, const lane_array *index, uints out[4]) {
    uints rows[4];
    UNROLLED for (int lane = 0; lane < 4; lane++) {
        rows[lane] = load_quads(base, size, index, lane);
    }
    transpose_quads(rows, out);
}

/* The reverse of gather_quads(), to places that the caller names. */
INLINE void scatter_quads(const uints in[4], unsigned char *const places[LANES]) {
    union {
        uints all[4];
        quad at[4][LANES / 4];
    } rows;
    transpose_quads(in, rows.all);
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        __builtin_memcpy(places[lane], &rows.at[lane % 4][lane / 4], sizeof(quad));
    }
}

#endif /* LANES > 1 */

#endif
