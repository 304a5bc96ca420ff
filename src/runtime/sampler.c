/* The samplers that a CPU's kernels call: the fast paths for a whole block, and behind them those of sampling.h. */
#include "runtime/called.h"
#include "runtime/rectangle.h"
#include "runtime/sampling.h"
#include "runtime/tiled.h"

INLINE void prefetch_next_rows(const texture_level *level, texel_form form, const lane_array *indices, int32_t count) {
    const ptrdiff_t size = form.is_float ? sizeof(quad) : sizeof(uint32_t);
    for (int i = 0; i < count; i++)
        UNROLLED for (int lane = 0; lane < LANES; lane += 4) {
            prefetch_below((const char *)level->texels + size * indices[i].at[lane], size * level->stride, 0);
        }
}

/* The usual case: every lane reads inside the first layer of the first level. As in interior.h, there is one decision
 * for the whole block. False, with nothing written, if any lane does not. */
INLINE bool fetch_inside(const texture_level *level, texel_form form, uints (*registers)[4], int32_t count) {
    const uint32_t width = (uint32_t)level->size[0], height = (uint32_t)level->size[1];
    const void *texels = level->texels;
    lane_array indices[KERNEL_MOST_REGISTERS];
    uints farthest[2] = {0}, deeper = 0, gaps = 0;
    for (int i = 0; i < count; i++) {
        ints index = indices[i].all = as_ints(registers[i][1] * (uint32_t)level->stride + registers[i][0]);
        farthest[0] = __builtin_elementwise_max(farthest[0], registers[i][0]);
        farthest[1] = __builtin_elementwise_max(farthest[1], registers[i][1]);
        deeper |= registers[i][2] | registers[i][3];
        gaps |= distances_in_quad(index) ^ as_uints(lane_numbers() & 3);
    }
    SPILL(indices);
    if (any((farthest[0] >= width) | (farthest[1] >= height) | (deeper != 0)))
        return false;
    bool in_rows = !any(gaps != 0);
    if (in_rows)
        prefetch_next_rows(level, form, indices, count);
    read_block(texels, form, indices, in_rows, (register_vectors *)registers, count);
    return true;
}

/* Gives every register of a grid all of its coordinates. */
static void fill_grid(register_vectors *registers, int32_t count, int32_t across) {
    for (int first = 0; first < count; first += across)
        for (int i = 0; i < across; i++) {
            const register_vectors own = {registers[i][0], registers[first][1], registers[0][2], registers[0][3]};
            __builtin_memcpy(registers[first + i], own, sizeof own);
        }
}

#define READER(name)                                                                                                   \
    static __attribute__((noinline)) void name(const texture *self, int number, const register_vectors *places,        \
                                               register_vectors *colours, int32_t count)
#define FUNCTION(name) static void name(const texture *restrict self, void *vectors, int32_t count)
#define GRID_FUNCTION(name) static void name##_grid(const texture *self, void *vectors, int32_t count, int32_t across)
#define AS_FOR_ANY_BLOCK(name)                                                                                         \
    GRID_FUNCTION(name) {                                                                                              \
        fill_grid(vectors, count, across);                                                                             \
        name(self, vectors, count);                                                                                    \
    }

#define DEFINE(form, is_float, channels)                                                                               \
    static const texel_form form = {is_float, channels};                                                               \
    READER(layers_##form) {                                                                                            \
        read_layers(self, form, number, places, colours, count);                                                       \
    }                                                                                                                  \
    READER(edges_##form) {                                                                                             \
        read_at_edges(self, form, number, places, colours, count);                                                     \
    }                                                                                                                  \
    READER(flat_##form) {                                                                                              \
        if (!sample_interior(&self->levels[number].interior, form, places, colours, count))                            \
            edges_##form(self, number, places, colours, count);                                                        \
    }                                                                                                                  \
    FUNCTION(sample_linear_##form) {                                                                                   \
        if (has_pairs(self, form)) {                                                                                   \
            sample_pairs_of_level(self, form, 0, vectors, count);                                                      \
            return;                                                                                                    \
        }                                                                                                              \
        wrap_block(self, 2, vectors, count);                                                                           \
        flat_##form(self, 0, vectors, vectors, count);                                                                 \
    }                                                                                                                  \
    FUNCTION(sample_nearest_##form) {                                                                                  \
        read_nearest(self, form, vectors, count);                                                                      \
    }                                                                                                                  \
    FUNCTION(sample_##form) {                                                                                          \
        if (has_pairs(self, form))                                                                                     \
            sample_pairs(self, form, vectors, count);                                                                  \
        else                                                                                                           \
            sample_any(self, form, self->shape == TEXTURE_FLAT ? flat_##form : layers_##form, vectors, count);         \
    }                                                                                                                  \
    __attribute__((noinline)) FUNCTION(fetch_anywhere_##form) {                                                        \
        fetch_block(self, form, vectors, count);                                                                       \
    }                                                                                                                  \
    FUNCTION(fetch_##form) {                                                                                           \
        if (!fetch_inside(self->levels, form, vectors, count))                                                         \
            fetch_anywhere_##form(self, vectors, count);                                                               \
    }                                                                                                                  \
    GRID_FUNCTION(sample_linear_##form) {                                                                              \
        const texture_interior *inside = &self->levels[0].interior;                                                    \
        grid_positions grid;                                                                                           \
        find_grid_positions(inside, self->wrap, vectors, count, across, &grid);                                        \
        if (sample_rectangle(inside, form, &grid, vectors) || sample_interior_grid(inside, form, &grid, vectors))      \
            return;                                                                                                    \
        fill_grid(vectors, count, across);                                                                             \
        wrap_block(self, 2, vectors, count);                                                                           \
        edges_##form(self, 0, vectors, vectors, count);                                                                \
    }                                                                                                                  \
    GRID_FUNCTION(fetch_##form) {                                                                                      \
        grid_positions grid;                                                                                           \
        find_grid_positions(NULL, TEXTURE_CLAMP, vectors, count, across, &grid);                                       \
        if (fetch_rectangle(self->levels, form, &grid, vectors))                                                       \
            return;                                                                                                    \
        fill_grid(vectors, count, across);                                                                             \
        fetch_##form(self, vectors, count);                                                                            \
    }                                                                                                                  \
    AS_FOR_ANY_BLOCK(sample_nearest_##form)                                                                            \
    AS_FOR_ANY_BLOCK(sample_##form)

DEFINE(whole_bytes, false, 4)
DEFINE(red_bytes, false, 1)
DEFINE(whole_floats, true, 4)
DEFINE(red_floats, true, 1)

#define READS(name, type)                                                                                              \
    (texture_reads) {                                                                                                  \
        name##_whole_##type, name##_red_##type, name##_whole_##type##_grid, name##_red_##type##_grid                   \
    }
#define ENTER(name) (runtime->name[0] = READS(name, bytes), runtime->name[1] = READS(name, floats))

void FOR_ISA(runtime_add_samplers)(kernel_runtime *runtime) {
    ENTER(sample);
    ENTER(fetch);
    ENTER(sample_linear);
    ENTER(sample_nearest);
}
