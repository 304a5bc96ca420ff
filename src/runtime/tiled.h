/* Sampling a TILED texture from a plane of pairs, at any level of detail. Each lane reads its own two levels, so a
 * block costs the same however many levels it spans. As in interior.h, all the texels are found before any is read. */
#ifndef NACRE_RUNTIME_TILED_H
#define NACRE_RUNTIME_TILED_H

#include "runtime/pairs.h"
#include "runtime/sampling.h"

/* Each lane's entry in an array of pair_levels, among the first `reach`. */
INLINE uints entries_at(const void *array, ints levels, int reach) {
    uints entries = 0;
    UNROLLED for (int first = 0; first < reach; first += LANES) {
        uints part;
        __builtin_memcpy(&part, (const uint32_t *)array + first, sizeof part);
        entries = first == 0 ? permute(part, levels) : levels < first ? entries : permute(part, levels);
    }
    return entries;
}

INLINE footprint locate_in_levels(const pair_levels *all, const floats place[2], ints levels, int reach) {
    footprint found =
        locate_pairs(place[0], place[1], from_bits(entries_at(all->scales[0], levels, reach)),
                     from_bits(entries_at(all->scales[1], levels, reach)), entries_at(all->steps, levels, reach));
    found.index.all += as_ints(entries_at(all->starts, levels, reach));
    return found;
}

INLINE void sample_pairs_of_level(const texture *self, texel_form form, int level, register_vectors *registers,
                                  int32_t count) {
    const pair_levels *levels = &self->pair_levels;
    footprint found[KERNEL_MOST_REGISTERS];
    for (int i = 0; i < count; i++) {
        found[i] = locate_pairs(registers[i][0], registers[i][1], levels->scales[0][level], levels->scales[1][level],
                                levels->steps[level]);
        found[i].index.all += (int32_t)levels->starts[level];
    }
    SPILL(found);
    for (int i = 0; i < count; i++)
        blend_pairs(self, form.channels, &found[i], registers[i]);
}

INLINE void locate_in_two_levels(const pair_levels *all, const floats place[2], ints detail, int reach,
                                 footprint found[2]) {
    found[0] = locate_in_levels(all, place, detail >> 8, reach);
    found[1] = locate_in_levels(all, place, (detail + 255) >> 8, reach);
}

INLINE void sample_pairs_of_levels(const texture *self, texel_form form, const ints *details, int last_level,
                                   register_vectors *registers, int32_t count) {
    footprint found[KERNEL_MOST_REGISTERS][2];
    for (int i = 0; last_level < LANES && i < count; i++)
        locate_in_two_levels(&self->pair_levels, registers[i], details[i], LANES, found[i]);
    for (int i = 0; last_level >= LANES && i < count; i++)
        locate_in_two_levels(&self->pair_levels, registers[i], details[i], TEXTURE_MOST_LEVELS, found[i]);
    SPILL(found);
    for (int i = 0; i < count; i++)
        blend_pairs(self, form.channels, &found[i][0], registers[i]);
    for (int i = 0; i < count; i++) {
        floats coarser[4], share = CONVERT(details[i] & 255, floats) * (1.0F / 256);
        blend_pairs(self, form.channels, &found[i][1], coarser);
        UNROLLED for (int k = 0; k < form.channels; k++) {
            registers[i][k] = fused(coarser[k] - registers[i][k], share, registers[i][k]);
        }
    }
}

INLINE bool has_pairs(const texture *self, texel_form form) {
    return !form.is_float && self->pairs[form.channels / 2];
}

INLINE void sample_pairs(const texture *self, texel_form form, register_vectors *registers, int32_t count) {
    ints details[KERNEL_MOST_REGISTERS], least = INT32_MAX, most = 0;
    for (int i = 0; i < count; i++) {
        details[i] = detail_of(self, registers[i][3]);
        least = __builtin_elementwise_min(least, details[i]);
        most = __builtin_elementwise_max(most, details[i]);
    }
    const int first = __builtin_reduce_min(least) >> 8, last = (__builtin_reduce_max(most) + 255) >> 8;
    if (first == last)
        sample_pairs_of_level(self, form, first, registers, count);
    else
        sample_pairs_of_levels(self, form, details, last, registers, count);
}

#endif
