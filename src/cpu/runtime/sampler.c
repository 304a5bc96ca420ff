/* Samplers: wrapping, cube faces, layers and levels of detail, on top of texels.h. */
#include "cpu/runtime/called.h"
#include "cpu/runtime/interior.h"

INLINE floats wrap(texture_wrap mode, floats coordinate) {
    if (mode == TEXTURE_REPEAT)
        return coordinate - floor_of(coordinate);
    if (mode == TEXTURE_MIRROR)
        return magnitude(fused(__builtin_elementwise_roundeven(coordinate * 0.5F), -2.0F, coordinate));
    return coordinate;
}

INLINE void sample_at_edges(const texture *self, bool is_float, floats (*pieces)[4], int32_t count) {
    const texture_level level = self->levels[0];
    const int32_t border = self->border;
    for (floats(*piece)[4] = pieces; piece < pieces + count; piece++)
        filter_level(&level, is_float, border, (*piece)[0], (*piece)[1], 0, *piece);
}

INLINE void sample_plain(const texture *self, bool is_float, texture_function *at_edges, floats (*pieces)[4], int32_t count) {
    for (int i = 0; self->wrap != TEXTURE_CLAMP && i < count; i++) {
        pieces[i][0] = wrap(self->wrap, pieces[i][0]);
        pieces[i][1] = wrap(self->wrap, pieces[i][1]);
    }
    if (!sample_interior(self, is_float, pieces, count))
        at_edges(self, pieces, count);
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

INLINE void sample_level(const texture *self, const texture_level *level, bool is_float, const floats position[3],
                         ints layer, floats colour[4]) {
    bool is_volume = self->shape == TEXTURE_VOLUME;
    if (self->nearest) {
        layer = is_volume ? nearest_texel(position[2], level->size[2]) : layer;
        ints index = layer * level->layer_stride + nearest_texel(position[1], level->size[1]) * level->stride +
                     nearest_texel(position[0], level->size[0]);
        read_texels(level->texels, is_float, index, colour);
        return;
    }
    ints depth = is_volume ? fixed_position(position[2], level->size[2], self->border) : layer << 8;
    floats layers[2][4];
    for (int i = 0; i <= is_volume; i++) {
        layer = (depth + 255 * i) >> 8;
        filter_level(level, is_float, self->border, position[0], position[1], layer * level->layer_stride, layers[i]);
    }
    if (is_volume)
        blend_towards(layers[0], layers[1], depth & 255);
    __builtin_memcpy(colour, layers[0], sizeof layers[0]);
}

/* In 1/256 of a level. */
INLINE ints fixed_level(const texture *self, floats level) {
    return CONVERT(clamp(level, 0.0F, (float)(self->size[3] - 1)) * 256.0F, ints);
}

/* Neighbouring pixels use few levels, so each level is read for the whole piece, and the lanes that want it keep it. */
INLINE void sample_piece(const texture *self, bool is_float, floats piece[4]) {
    floats position[3] = {piece[0], piece[1], piece[2]};
    ints face = 0;
    if (self->shape == TEXTURE_CUBE)
        face = project_on_cube(position);
    else
        for (int i = 0; i < 3; i++)
            position[i] = wrap(self->wrap, position[i]);
    ints detail = fixed_level(self, piece[3]);
    int coarsest = (__builtin_reduce_max(detail) + 255) >> 8;
    for (int level = __builtin_reduce_min(detail) >> 8; level <= coarsest; level++) {
        floats colour[4];
        sample_level(self, &self->levels[level], is_float, position, face, colour);
        blend_towards(piece, colour, detail & 255 & (detail >> 8 == level - 1));
        UNROLLED for (int i = 0; i < 4; i++) {
            piece[i] = detail >> 8 == level ? colour[i] : piece[i];
        }
    }
}

INLINE void sample_any(const texture *self, bool is_float, texture_function *plain, floats (*pieces)[4],
                       int32_t count) {
    ints detail = 0;
    for (int i = 0; i < count; i++)
        detail |= fixed_level(self, pieces[i][3]);
    if (self->shape == TEXTURE_FLAT && !self->nearest && !any(detail != 0)) {
        plain(self, pieces, count);
        return;
    }
    for (int i = 0; i < count; i++)
        sample_piece(self, is_float, pieces[i]);
}

INLINE void fetch_piece(const texture *self, bool is_float, words piece[4]) {
    const words place[4] = {piece[0], piece[1], piece[2], piece[3]};
    __builtin_memset(piece, 0, sizeof place);
    for (int number = 0; number < self->size[3]; number++) {
        const texture_level *level = &self->levels[number];
        ints inside = place[3] == (uint32_t)number;
        UNROLLED for (int i = 0; i < 3; i++) {
            inside &= place[i] < (uint32_t)level->size[i];
        }
        if (!any(inside))
            continue;
        words index = place[2] * (uint32_t)level->layer_stride + place[1] * (uint32_t)level->stride + place[0];
        floats colour[4];
        read_texels(level->texels, is_float, as_ints(index) & inside, colour);
        UNROLLED for (int i = 0; i < 4; i++) {
            piece[i] |= bits_of(colour[i]) & as_words(inside);
        }
    }
}

#define DEFINE(format, is_float) \
    static __attribute__((noinline)) void sample_edges_##format(const texture *self, void *vectors, int32_t pieces) { \
        sample_at_edges(self, is_float, vectors, pieces); \
    } \
    static void sample_plain_##format(const texture *self, void *vectors, int32_t pieces) { \
        sample_plain(self, is_float, sample_edges_##format, vectors, pieces); \
    } \
    static void sample_##format(const texture *self, void *vectors, int32_t pieces) {                                  \
        sample_any(self, is_float, sample_plain_##format, vectors, pieces);                                            \
    }                                                                                                                  \
    static void fetch_##format(const texture *self, void *vectors, int32_t pieces) {                                   \
        for (int i = 0; i < pieces; i++)                                                                               \
            fetch_piece(self, is_float, ((words(*)[4])vectors)[i]);                                                    \
    }

DEFINE(bytes, false)
DEFINE(floats, true)

void FOR_ISA(runtime_add_samplers)(kernel_runtime *runtime) {
    runtime->sample_plain[0] = sample_plain_bytes;
    runtime->sample_plain[1] = sample_plain_floats;
    runtime->sample[0] = sample_bytes;
    runtime->sample[1] = sample_floats;
    runtime->fetch[0] = fetch_bytes;
    runtime->fetch[1] = fetch_floats;
}
