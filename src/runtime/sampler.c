/* The samplers that a CPU's kernels call: the fast paths for a whole block, and behind them those of sampling.h. */
#include "runtime/called.h"
#include "runtime/interior.h"
#include "runtime/sampling.h"
#include "runtime/tiled.h"

/* A block that reads whole rows is most likely part of a copy, so the blocks after it in y will read the next rows. */
INLINE void prefetch_next_rows(const texture_level *level, texel_form form, const lane_array *indices, int32_t count) {
    enum { ROWS_AHEAD = 16 };
    const ptrdiff_t size = form.is_float ? sizeof(quad) : sizeof(uint32_t);
    const uintptr_t ahead = (uintptr_t)level->texels + (uintptr_t)(ROWS_AHEAD * size * level->stride);
    for (int i = 0; i < count; i++)
        UNROLLED for (int lane = 0; lane < LANES; lane += 4) {
            __builtin_prefetch((const void *)(ahead + (uintptr_t)(size * indices[i].at[lane])));
        }
}

/* What holds for the texels that a whole block fetches. */
typedef struct reach {
    uints farthest[2];
    uints deeper; /* layers and levels, all ORed together */
    uints gaps;   /* 0 if each four lanes read four texels in a row */
} reach;

INLINE uints extend_reach(reach *all, int axis, uints position) {
    all->farthest[axis] = __builtin_elementwise_max(all->farthest[axis], position);
    return position;
}

INLINE uints find_gaps(uints index) {
    return distances_in_quad(as_ints(index)) ^ as_uints(lane_numbers() & 3);
}

/* The usual case: every lane reads inside the first layer of the first level. As in interior.h, there is one decision
 * for the whole block. False, with nothing written, if any lane does not. */
INLINE bool fetch_indexed(const texture_level *level, texel_form form, const lane_array *indices, reach all,
                          void *registers, int32_t count) {
    const uint32_t width = (uint32_t)level->size[0], height = (uint32_t)level->size[1];
    if (any((all.farthest[0] >= width) | (all.farthest[1] >= height) | (all.deeper != 0)))
        return false;
    bool in_rows = !any(all.gaps != 0);
    if (in_rows)
        prefetch_next_rows(level, form, indices, count);
    read_block(level->texels, form, indices, in_rows, registers, count);
    return true;
}

INLINE bool fetch_inside(const texture_level *level, texel_form form, uints (*registers)[4], int32_t count) {
    lane_array indices[KERNEL_MOST_REGISTERS];
    reach all = {0};
    for (int i = 0; i < count; i++) {
        uints row = extend_reach(&all, 1, registers[i][1]) * (uint32_t)level->stride;
        uints index = row + extend_reach(&all, 0, registers[i][0]);
        indices[i].all = as_ints(index);
        all.deeper |= registers[i][2] | registers[i][3];
        all.gaps |= find_gaps(index);
    }
    SPILL(indices);
    return fetch_indexed(level, form, indices, all, registers, count);
}

/* The same for a grid, whose first `across` registers have the columns, and every `across`th the rows. */
INLINE bool fetch_inside_grid(const texture_level *level, texel_form form, uints (*registers)[4], int32_t count,
                              int32_t across) {
    lane_array indices[KERNEL_MOST_REGISTERS];
    reach all = {.deeper = registers[0][2] | registers[0][3]};
    for (int i = 0; i < across; i++)
        all.gaps |= find_gaps(extend_reach(&all, 0, registers[i][0]));
    for (int first = 0; first < count; first += across) {
        uints row = extend_reach(&all, 1, registers[first][1]) * (uint32_t)level->stride;
        for (int i = 0; i < across; i++)
            indices[first + i].all = as_ints(row + registers[i][0]);
    }
    SPILL(indices);
    return fetch_indexed(level, form, indices, all, registers, count);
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
        if (sample_interior_grid(&self->levels[0].interior, form, self->wrap, vectors, count, across))                 \
            return;                                                                                                    \
        fill_grid(vectors, count, across);                                                                             \
        wrap_block(self, 2, vectors, count);                                                                           \
        edges_##form(self, 0, vectors, vectors, count);                                                                \
    }                                                                                                                  \
    GRID_FUNCTION(fetch_##form) {                                                                                      \
        if (fetch_inside_grid(self->levels, form, vectors, count, across))                                             \
            return;                                                                                                    \
        fill_grid(vectors, count, across);                                                                             \
        fetch_anywhere_##form(self, vectors, count);                                                                   \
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
