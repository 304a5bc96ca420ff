/* Linear filtering from a plane of pairs, which kernel.h describes. It gives the bits of texels.h with one load for
 * each lane, and has no edges to look out for. */
#ifndef NACRE_RUNTIME_PAIRS_H
#define NACRE_RUNTIME_PAIRS_H

#include "runtime/shuffled.h"

/* From the centre of the border's texel, in 1/256 of a texel, in the low 23 bits. */
INLINE uints tiled_position(floats coordinate, floats scale) {
    const float rounder = 0x1p23F;
    return bits_of(greater(fused(coordinate - floor_of(coordinate), scale, rounder + 128), rounder));
}

/* The arguments after the coordinates are those of a level in pair_levels. */
INLINE footprint locate_pairs(floats u, floats v, floats scale_u, floats scale_v, uints steps) {
    uints x = tiled_position(u, scale_u), y = tiled_position(v, scale_v);
    return (footprint){{multiply_pairs((x >> 8 & 0xffff) | (y << 8 & 0xffff0000), steps)}, x, y};
}

INLINE uints gather_words(const void *base, ptrdiff_t size, const lane_array *index) {
    uints words = 0;
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        uint32_t word = 0;
        __builtin_memcpy(&word, (const char *)base + size * index->at[lane], sizeof word);
        words[lane] = word;
    }
    return words;
}

/* A lane of `square` holds one channel's near left, far left, near right and far right. */
INLINE floats blend_square(halves square, const footprint *at) {
    uints right = at->right & 255;
    uints down = at->down & 255;
    uints across = (right << 16) - right + 256;
    halves far_weight = __builtin_bit_cast(halves, down | down << 16);
#if LANES > 4
    /* The multiply-add of bytes has no weight of 256, so the near row comes in twice: by 255 - down, and by 1. */
    halves weights = (far_weight | far_weight << 8) ^ 0xff;
    halves columns = AS(halves, X86(pmaddubsw)(AS(bytes, weights), AS(bytes, square))) +
                     AS(halves, X86(pmaddubsw)(AS(bytes, (halves)1), AS(bytes, square)));
    return scale_sum(multiply_pairs(AS(uints, columns), across));
#else
    square ^= 0x8080;
    return blend_channel(square & 0xff, square >> 8, far_weight, across);
#endif
}

/* Orders the pairs of two texels by channel, given their quad's first lane. */
#define SAME_CHANNEL(first) (first), (first) + 4
#define LEFT_BESIDE_RIGHT(lane)                                                                                        \
    SAME_CHANNEL(2 * (lane)), SAME_CHANNEL(2 * (lane) + 1), SAME_CHANNEL(2 * (lane) + 2), SAME_CHANNEL(2 * (lane) + 3)

INLINE void blend_pairs(const texture *self, int channels, const footprint *at, floats *colour) {
    if (channels == 1) {
        colour[0] = blend_square(__builtin_bit_cast(halves, gather_words(self->pairs[0], 2, &at->index)), at);
    } else if (channels == 2) {
        texel_pairs squares = gather_pairs(self->pairs[1], &at->index);
        colour[0] = blend_square(squares.red_green, at);
        colour[1] = blend_square(squares.blue_alpha, at);
    } else {
        uints rows[4], squares[4];
        UNROLLED for (int lane = 0; lane < 4; lane++) {
            halves both = __builtin_bit_cast(halves, load_quads(self->pairs[2], 8, &at->index, lane));
            rows[lane] = __builtin_bit_cast(uints, SHUFFLE(both, both, EACH_QUAD(LEFT_BESIDE_RIGHT)));
        }
        transpose_quads(rows, squares);
        UNROLLED for (int i = 0; i < 4; i++) {
            colour[i] = blend_square(__builtin_bit_cast(halves, squares[i]), at);
        }
    }
}

#endif
