/* Reads that a CPU's kernel inlines where a shader makes many of them, as noise from a texture does. They give the bits
 * of sampler.c, with no branch and no call, and the kernel drops the work for channels that it does not use.
 *
 * Each is in two steps. The kernel locates the texels of all its registers before it reads any, so that the processor
 * has independent work during both. */
#include "runtime/inlined.h"
#include "runtime/pairs.h"

/* Where each lane reads. It fits the four vectors that the kernel sets aside for each register. */
struct texel_places {
    footprint at; /* a fetch has only its index */
    ints inside;
};

void locate_square(const texture *self, floats u, floats v, texel_places *found) {
    const pair_levels *levels = &self->pair_levels;
    found->at = locate_pairs(u, v, levels->scales[0][0], levels->scales[1][0], levels->steps[0]);
    SPILL(found->at.index);
}

void blend_pairs_1(const texture *self, const texel_places *places, floats *restrict colour) {
    blend_pairs(self, 1, &places->at, colour);
}

void blend_pairs_2(const texture *self, const texel_places *places, floats *restrict colour) {
    blend_pairs(self, 2, &places->at, colour);
}

void blend_pairs_4(const texture *self, const texel_places *places, floats *restrict colour) {
    blend_pairs(self, 4, &places->at, colour);
}

/* Lanes that are outside the first level read its first texel, and keep nothing of it. */
void locate_texel(const texture *self, uints x, uints y, texel_places *found) {
    const texture_level *level = &self->levels[0];
    ints inside = found->inside = (x < (uint32_t)level->size[0]) & (y < (uint32_t)level->size[1]);
    found->at.index.all = as_ints(y * (uint32_t)level->stride + x) & inside;
    SPILL(found->at.index);
}

void fetch_bytes(const texture *self, const texel_places *places, floats *restrict colour) {
    unpack_bytes(gather_words(self->levels[0].texels, 4, &places->at.index) & as_uints(places->inside), colour);
}

void fetch_floats(const texture *self, const texel_places *places, floats *restrict colour) {
    uints words[4];
    gather_quads(self->levels[0].texels, sizeof(quad), &places->at.index, words);
    UNROLLED for (int i = 0; i < 4; i++) {
        colour[i] = from_bits(words[i] & as_uints(places->inside));
    }
}
