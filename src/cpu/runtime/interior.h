/* The fast paths of linear sampling, for a block that reads only the inside of a flat texture's level.
 *
 * Finding the texels is a long chain of dependent steps. So it is done for all the pieces first, with one decision at
 * the end, and the reading and blending follow as a second run of independent work. */
#ifndef NACRE_CPU_RUNTIME_INTERIOR_H
#define NACRE_CPU_RUNTIME_INTERIOR_H

#include "cpu/runtime/texels.h"

/* One piece's squares of four texels. */
typedef struct footprint {
    lane_array index;  /* of the first texel */
    words right, down; /* the weights of the far texels, in the low bytes */
} footprint;

/* What holds for a whole block. */
typedef struct survey {
    words farthest[2];
    words fractions; /* all ORed together */
    words distances; /* likewise, in texels from the first of each four lanes */
} survey;

INLINE words distances_in_quad(ints index) {
    return as_words(index - SHUFFLE(index, index, EACH_QUAD(FIRST_OF_QUAD)));
}

/* Positions count from the border's corner, so that they are unsigned and one comparison tests both ends. */
INLINE void find_footprint(const texture_interior *inside, const floats position[2], footprint *found, survey *all) {
    words fixed[2];
    UNROLLED for (int axis = 0; axis < 2; axis++) {
        fixed[axis] = bits_of(fused(position[axis], inside->scale[axis], inside->rounder)) - ROUNDER_BITS;
        all->farthest[axis] = __builtin_elementwise_max(all->farthest[axis], fixed[axis]);
    }
    ints index = as_ints((fixed[1] >> 8) * (uint32_t)inside->stride + (fixed[0] >> 8));
    *found = (footprint){{index}, fixed[0], fixed[1]};
    all->fractions |= fixed[0] | fixed[1];
    all->distances |= distances_in_quad(index);
}

INLINE bool is_within(const survey *all, const texture_interior *inside, uint32_t margin) {
    return !any((all->farthest[0] >= inside->end[0] - margin * 256) | (all->farthest[1] >= inside->end[1]));
}

#if LANES > 4
typedef char bytes VECTOR_OF(4 * LANES);

#if LANES == 16
#define X86(name) __builtin_ia32_##name##512
#define EACH_BYTE_QUAD(F) F(0), F(16), F(32), F(48)
#else
#define X86(name) __builtin_ia32_##name##256
#define EACH_BYTE_QUAD(F) F(0), F(16)
#endif

#define AS(type, value) __builtin_bit_cast(type, value)
#define PAIR_OF_BYTES(i) (i), (i) + 4 * LANES
#define FOUR_PAIRS(i) PAIR_OF_BYTES(i), PAIR_OF_BYTES((i) + 1), PAIR_OF_BYTES((i) + 2), PAIR_OF_BYTES((i) + 3)
#define LOW_BYTES(i) FOUR_PAIRS(i), FOUR_PAIRS((i) + 4)
#define HIGH_BYTES(i) LOW_BYTES((i) + 8)
#define PAIR_OF_HALVES(i) (i), (i) + 2 * LANES
#define LOW_HALF_WORDS(i)                                                                                              \
    PAIR_OF_HALVES(2 * (i)), PAIR_OF_HALVES(2 * (i) + 1), PAIR_OF_HALVES(2 * (i) + 2), PAIR_OF_HALVES(2 * (i) + 3)
#define HIGH_HALF_WORDS(i) LOW_HALF_WORDS((i) + 2)
#define FIRST_BYTES(i) 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12
#define CHANNEL_OF_BYTE(i) 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3
#define LOW_BYTE_FOUR_TIMES(i) 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12

/* Four texels from each group's own four, as four reds, four greens and so on, less 128. */
INLINE bytes choose_texels(const uint32_t *texels, const lane_array *start, bytes order) {
    return X86(pshufb)(AS(bytes, load_quads(texels, sizeof *texels, start, 0) ^ 0x80808080U), order);
}

/* Unless the picture is shrunk or turned, four pixels in a row read five texels in a row: those are loaded and
 * shuffled. The multiply-add for bytes has no weight of 256, so a square with no weight on its far row takes half of
 * its near row twice. */
INLINE void blend_near(const texture_interior *inside, const footprint *at, floats colour[4]) {
    const uint32_t *texels = inside->texels;
    bytes order = X86(pshufb)(AS(bytes, distances_in_quad(at->index.all) << 2), (bytes){EACH_BYTE_QUAD(FIRST_BYTES)}) |
                  (bytes){EACH_BYTE_QUAD(CHANNEL_OF_BYTE)};
    bytes down = X86(pshufb)(AS(bytes, at->down), (bytes){EACH_BYTE_QUAD(LOW_BYTE_FOUR_TIMES)});
    bytes is_level = X86(pshufb)(AS(bytes, at->down), (bytes){EACH_BYTE_QUAD(FIRST_BYTES)}) == 0;
    halves sides[2][2];
    UNROLLED for (int side = 0; side < 2; side++) {
        bytes near = choose_texels(texels + side, &at->index, order);
        bytes far = is_level ? near : choose_texels(texels + side + inside->stride, &at->index, order);
        sides[side][0] = AS(halves, SHUFFLE(near, far, EACH_BYTE_QUAD(LOW_BYTES)));
        sides[side][1] = AS(halves, SHUFFLE(near, far, EACH_BYTE_QUAD(HIGH_BYTES)));
    }
    typedef unsigned char weights VECTOR_OF(4 * LANES);
    weights far_weight = __builtin_elementwise_max(AS(weights, down), (weights)1);
    bytes vertical = AS(bytes, (far_weight ^ AS(weights, (halves)0xff)) - AS(weights, (halves)0xff));
    words right = at->right & 255;
    words across = (right << 16) - right + 256;
    UNROLLED for (int i = 0; i < 4; i++) {
        halves square = i % 2 ? SHUFFLE(sides[0][i / 2], sides[1][i / 2], EACH_QUAD(HIGH_HALF_WORDS))
                              : SHUFFLE(sides[0][i / 2], sides[1][i / 2], EACH_QUAD(LOW_HALF_WORDS));
        colour[i] = scale_sum(multiply_pairs(AS(words, X86(pmaddubsw)(vertical, AS(bytes, square))), across));
    }
}
#endif

INLINE void blend_far(const texture_interior *inside, bool is_float, const footprint *at, floats colour[4]) {
    if (is_float) {
        blend_floats(inside->texels, inside->stride, at->index.all, as_ints(at->right & 255), as_ints(at->down & 255),
                     colour);
        return;
    }
    texel_pairs rows[2];
    gather_squares(inside->texels, inside->stride, &at->index, rows);
    blend_squares(rows, at->right & 255, at->down & 255, colour);
}

/* False, with nothing changed, if any lane is at an edge. */
INLINE bool sample_interior(const texture_interior *level, bool is_float, floats (*pieces)[4], int32_t count) {
    const texture_interior inside = *level;
    footprint found[KERNEL_MOST_PIECES];
    survey all = {0};
    for (int i = 0; i < count; i++)
        find_footprint(&inside, pieces[i], &found[i], &all);
    SPILL(found);
    if (!is_within(&all, &inside, 0))
        return false;
    if (!any(as_ints(all.fractions & 255) != 0)) {
        for (int i = 0; i < count; i++)
            read_texels(inside.texels, is_float, found[i].index.all, pieces[i]);
        return true;
    }
#if LANES > 4
    if (!is_float && inside.end[0] > 3 * 256 && !any(all.distances > 3) && is_within(&all, &inside, 3)) {
        for (int i = 0; i < count; i++)
            blend_near(&inside, &found[i], pieces[i]);
        return true;
    }
#endif
    for (int i = 0; i < count; i++)
        blend_far(&inside, is_float, &found[i], pieces[i]);
    return true;
}

#endif
