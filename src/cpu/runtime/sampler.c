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

typedef floats piece_vectors[4];

/* Reads one level for a whole block, in place. The fourth vector of each piece holds a cube's face. */
typedef void level_reader(const texture *self, int number, piece_vectors *pieces, int32_t count);

INLINE void read_anywhere(const texture *self, bool is_float, int number, piece_vectors *pieces, int32_t count) {
    for (int i = 0; i < count; i++)
        sample_level(self, &self->levels[number], is_float, pieces[i],
                     self->shape == TEXTURE_CUBE ? as_ints(bits_of(pieces[i][3])) : 0, pieces[i]);
}

INLINE void read_at_edges(const texture *self, bool is_float, int number, piece_vectors *pieces, int32_t count) {
    const texture_level level = self->levels[number];
    const int32_t border = self->border;
    for (int i = 0; i < count; i++)
        filter_level(&level, is_float, border, pieces[i][0], pieces[i][1], 0, pieces[i]);
}

INLINE void wrap_block(const texture *self, int axes, piece_vectors *pieces, int32_t count) {
    const texture_wrap mode = self->wrap;
    for (int i = 0; mode != TEXTURE_CLAMP && i < count; i++)
        for (int axis = 0; axis < axes; axis++)
            pieces[i][axis] = wrap(mode, pieces[i][axis]);
}

/* Finds each lane's level of detail, in 1/256 of a level. Returns a bit for each level that is needed. */
INLINE uint32_t find_levels(const texture *self, const piece_vectors *pieces, int32_t count, ints *details) {
    const float coarsest = (float)(self->size[3] - 1);
    ints any_detail = 0;
    for (int i = 0; i < count; i++)
        any_detail |= details[i] = CONVERT(clamp(pieces[i][3], 0.0F, coarsest) * 256.0F, ints);
    if (!any(any_detail != 0))
        return 1;
    ints needed = 0;
    for (int i = 0; i < count; i++)
        needed |= 1 << (details[i] >> 8) | 1 << ((details[i] + 255) >> 8);
    return (uint32_t)__builtin_reduce_or(needed);
}

/* Neighbouring pixels use few levels, so each level is read for the whole block, and the lanes that want it keep it. */
__attribute__((no_builtin("memcpy"))) static void blend_levels(const texture *self, level_reader *read, uint32_t needed,
                                                               const ints *details, piece_vectors *pieces,
                                                               int32_t count) {
    piece_vectors places[KERNEL_MOST_PIECES];
    piece_vectors colours[KERNEL_MOST_PIECES];
    for (int i = 0; i < count; i++)
        __builtin_memcpy(places[i], pieces[i], sizeof places[i]);
    for (; needed; needed &= needed - 1) {
        int level = __builtin_ctz(needed);
        for (int i = 0; i < count; i++)
            __builtin_memcpy(colours[i], places[i], sizeof places[i]);
        read(self, level, colours, count);
        for (int i = 0; i < count; i++) {
            floats share = CONVERT(details[i] & 255, floats) * (1.0F / 256);
            ints is_first = details[i] >> 8 == level;
            ints is_second = (details[i] + 255) >> 8 == level;
            UNROLLED for (int k = 0; k < 4; k++) {
                floats kept = pieces[i][k];
                pieces[i][k] = is_first ? colours[i][k] : is_second ? fused(colours[i][k] - kept, share, kept) : kept;
            }
        }
    }
}

INLINE void sample_any(const texture *self, level_reader *read, piece_vectors *pieces, int32_t count) {
    ints details[KERNEL_MOST_PIECES];
    uint32_t needed = find_levels(self, pieces, count, details);
    for (int i = 0; self->shape == TEXTURE_CUBE && i < count; i++)
        pieces[i][3] = from_bits(as_words(project_on_cube(pieces[i])));
    if (self->shape != TEXTURE_CUBE)
        wrap_block(self, self->shape == TEXTURE_VOLUME ? 3 : 2, pieces, count);
    if (needed & (needed - 1))
        blend_levels(self, read, needed, details, pieces, count);
    else
        read(self, __builtin_ctz(needed), pieces, count);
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

#define READER(name)                                                                                                   \
    static __attribute__((noinline)) void name(const texture *self, int number, piece_vectors *pieces, int32_t count)

#define DEFINE(format, is_float)                                                                                       \
    READER(anywhere_##format) {                                                                                        \
        read_anywhere(self, is_float, number, pieces, count);                                                          \
    }                                                                                                                  \
    READER(edges_##format) {                                                                                           \
        read_at_edges(self, is_float, number, pieces, count);                                                          \
    }                                                                                                                  \
    READER(flat_##format) {                                                                                            \
        if (!sample_interior(&self->levels[number].interior, is_float, pieces, count))                                 \
            edges_##format(self, number, pieces, count);                                                               \
    }                                                                                                                  \
    static void sample_plain_##format(const texture *self, void *vectors, int32_t pieces) {                            \
        wrap_block(self, 2, vectors, pieces);                                                                          \
        flat_##format(self, 0, vectors, pieces);                                                                       \
    }                                                                                                                  \
    static void sample_##format(const texture *self, void *vectors, int32_t pieces) {                                  \
        sample_any(self, self->shape == TEXTURE_FLAT && !self->nearest ? flat_##format : anywhere_##format, vectors,   \
                   pieces);                                                                                            \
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
