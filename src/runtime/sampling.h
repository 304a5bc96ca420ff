/* Sampling in every case: wrapping, cube faces, layers and levels of detail, on top of texels.h. It serves any number
 * of lanes, and so both sampler.c and thread_sampler.c. */
#ifndef NACRE_RUNTIME_SAMPLING_H
#define NACRE_RUNTIME_SAMPLING_H

#include "runtime/texels.h"

INLINE floats wrap(texture_wrap mode, floats coordinate) {
    if (mode == TEXTURE_REPEAT)
        return coordinate - floor_of(coordinate);
    if (mode == TEXTURE_MIRROR)
        return magnitude(fused(__builtin_elementwise_roundeven(coordinate * 0.5F), -2.0F, coordinate));
    return coordinate;
}

/* Turns a direction into a position on a face, as OpenGL lays them out, and returns the face. */
INLINE ints project_on_cube(floats position[3]) {
    floats x = position[0];
    floats y = position[1];
    floats z = position[2];
    ints along_z = (magnitude(z) >= magnitude(x)) & (magnitude(z) >= magnitude(y));
    ints along_y = ~along_z & (magnitude(y) >= magnitude(x));
    floats major = along_z ? z : along_y ? y : x;
    floats s = along_z ? x : along_y ? (major < 0.0F ? -x : x) : -z;
    floats t = along_y ? z : (major < 0.0F ? y : -y);
    position[0] = fused(s, 0.5F / major, 0.5F);
    position[1] = fused(t, 0.5F / major, 0.5F);
    return (along_z & 4) + (along_y & 2) - (major < 0.0F);
}

INLINE ints nearest_texel(floats coordinate, int32_t size) {
    return CONVERT(clamp(coordinate * (float)size, 0.0F, (float)(size - 1)), ints);
}

INLINE ints nearest_index(const texture_level *level, const floats position[2]) {
    return nearest_texel(position[1], level->size[1]) * level->stride + nearest_texel(position[0], level->size[0]);
}

INLINE void sample_layers(const texture *self, const texture_level *level, bool is_float, const floats place[4],
                          floats colour[4]) {
    bool is_volume = self->shape == TEXTURE_VOLUME;
    ints face = as_ints(bits_of(place[3]));
    if (self->nearest) {
        ints layer = is_volume ? nearest_texel(place[2], level->size[2]) : face;
        read_texels(level->texels, is_float, layer * level->layer_stride + nearest_index(level, place), colour);
        return;
    }
    ints depth = is_volume ? fixed_position(place[2], level->size[2], self->border) : face << 8;
    filter_level(level, is_float, self->border, place[0], place[1], (depth >> 8) * level->layer_stride, colour);
    if (!is_volume)
        return;
    floats far[4];
    filter_level(level, is_float, self->border, place[0], place[1], ((depth + 255) >> 8) * level->layer_stride, far);
    blend_towards(colour, far, depth & 255);
}

/* Reads one level for a whole block, perhaps in place. The fourth vector of a place holds a cube's face. */
typedef void level_reader(const texture *self, int number, const register_vectors *places, register_vectors *colours,
                          int32_t count);

INLINE void read_layers(const texture *self, texel_form form, int number, const register_vectors *places,
                        register_vectors *colours, int32_t count) {
    const texture_level level = self->levels[number];
    for (int i = 0; i < count; i++) {
        floats colour[4];
        sample_layers(self, &level, form.is_float, places[i], colour);
        keep_channels(form, colour, colours[i]);
    }
}

INLINE void read_at_edges(const texture *self, texel_form form, int number, const register_vectors *places,
                          register_vectors *colours, int32_t count) {
    const texture_level level = self->levels[number];
    const int32_t border = self->border;
    for (int i = 0; i < count; i++) {
        floats colour[4];
        filter_level(&level, form.is_float, border, places[i][0], places[i][1], 0, colour);
        keep_channels(form, colour, colours[i]);
    }
}

/* As in interior.h, all the texels are found before any is read. */
INLINE void read_nearest(const texture *self, texel_form form, register_vectors *registers, int32_t count) {
    const texture_level level = self->levels[0];
    const texture_wrap mode = self->wrap;
    ints indices[KERNEL_MOST_REGISTERS];
    for (int i = 0; i < count; i++)
        indices[i] = nearest_index(&level, (floats[]){wrap(mode, registers[i][0]), wrap(mode, registers[i][1])});
    for (int i = 0; i < count; i++) {
        floats colour[4];
        read_texels(level.texels, form.is_float, indices[i], colour);
        keep_channels(form, colour, registers[i]);
    }
}

INLINE void wrap_block(const texture *self, int axes, register_vectors *registers, int32_t count) {
    const texture_wrap mode = self->wrap;
    for (int i = 0; mode != TEXTURE_CLAMP && i < count; i++)
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (axis < axes)
                registers[i][axis] = wrap(mode, registers[i][axis]);
        }
}

/* In 1/256 of a level, and among those that the texture has. */
INLINE ints detail_of(const texture *self, floats level) {
    return CONVERT(clamp(level, 0.0F, (float)(self->size[3] - 1)) * 256.0F, ints);
}

/* Finds each lane's level of detail. Returns a bit for each level that is needed. */
INLINE uint32_t find_levels(const texture *self, const register_vectors *registers, int32_t count, ints *details) {
    ints any_detail = 0;
    for (int i = 0; i < count; i++)
        any_detail |= details[i] = detail_of(self, registers[i][3]);
    if (!any(any_detail != 0))
        return 1;
    ints needed = 0;
    for (int i = 0; i < count; i++)
        needed |= 1 << (details[i] >> 8) | 1 << ((details[i] + 255) >> 8);
    return (uint32_t)__builtin_reduce_or(needed);
}

/* Neighbouring pixels use few levels, so each level is read for the whole block, and the lanes that want it keep it. */
INLINE void blend_levels(const texture *self, texel_form form, level_reader *read, uint32_t needed, const ints *details,
                         register_vectors *registers, int32_t count) {
    register_vectors so_far[KERNEL_MOST_REGISTERS];
    register_vectors colours[KERNEL_MOST_REGISTERS];
    read(self, __builtin_ctz(needed), registers, so_far, count);
    while (needed &= needed - 1) {
        int level = __builtin_ctz(needed);
        register_vectors *blends = needed & (needed - 1) ? so_far : registers;
        read(self, level, registers, colours, count);
        for (int i = 0; i < count; i++) {
            floats share = CONVERT(details[i] & 255, floats) * (1.0F / 256);
            ints is_first = details[i] >= 256 * level;
            ints is_wanted = details[i] > 256 * (level - 1);
            UNROLLED for (int k = 0; k < form.channels; k++) {
                floats kept = so_far[i][k];
                blends[i][k] = is_first ? colours[i][k] : is_wanted ? fused(colours[i][k] - kept, share, kept) : kept;
            }
        }
    }
}

INLINE void sample_any(const texture *self, texel_form form, level_reader *read, register_vectors *registers,
                       int32_t count) {
    ints details[KERNEL_MOST_REGISTERS];
    uint32_t needed = find_levels(self, registers, count, details);
    for (int i = 0; self->shape == TEXTURE_CUBE && i < count; i++)
        registers[i][3] = from_bits(as_uints(project_on_cube(registers[i])));
    if (self->shape != TEXTURE_CUBE)
        wrap_block(self, self->shape == TEXTURE_VOLUME ? 3 : 2, registers, count);
    if (needed & (needed - 1))
        blend_levels(self, form, read, needed, details, registers, count);
    else
        read(self, __builtin_ctz(needed), registers, registers, count);
}

/* Lanes that are outside the level read its first texel, and keep nothing of it. */
INLINE void fetch_level(const texture_level *level, texel_form form, const uints place[4], ints inside, uints kept[4]) {
    UNROLLED for (int i = 0; i < 3; i++) {
        inside &= place[i] < (uint32_t)level->size[i];
    }
    uints index = place[2] * (uint32_t)level->layer_stride + place[1] * (uint32_t)level->stride + place[0];
    floats colour[4];
    read_texels(level->texels, form.is_float, as_ints(index) & inside, colour);
    UNROLLED for (int i = 0; i < form.channels; i++) {
        kept[i] |= bits_of(colour[i]) & as_uints(inside);
    }
}

INLINE void fetch_block(const texture *self, texel_form form, uints (*registers)[4], int32_t count) {
    const texture_level first = self->levels[0];
    for (int i = 0; i < count; i++) {
        uints kept[4] = {0};
        fetch_level(&first, form, registers[i], registers[i][3] == 0, kept);
        for (int number = 1; number < self->size[3] && any(registers[i][3] >= (uint32_t)number); number++)
            fetch_level(&self->levels[number], form, registers[i], registers[i][3] == (uint32_t)number, kept);
        keep_channels(form, (const floats *)kept, (floats *)registers[i]);
    }
}

#endif
