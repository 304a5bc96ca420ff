/* The fast paths of linear sampling, for a block that reads only the inside of a flat texture's level.
 *
 * Finding the texels is a long chain of dependent steps. So it is done for all the registers first, with one decision
 * at the end, and the reading and blending follow as a second run of independent work. */
#ifndef NACRE_RUNTIME_INTERIOR_H
#define NACRE_RUNTIME_INTERIOR_H

#include "runtime/sampling.h"
#include "runtime/shuffled.h"

/* What holds for a whole block. */
typedef struct survey {
    uints farthest[2];
    uints fractions[2]; /* all ORed together */
    uints distances;    /* likewise, in texels from the first of each four lanes */
    uints gaps;         /* 0 if each four lanes read four texels in a row */
} survey;

/* Positions count from the border's corner, so that they are unsigned and one comparison tests both ends. */
INLINE uints position_in(const texture_interior *inside, int axis, floats coordinate) {
    return bits_of(fused(coordinate, inside->scale[axis], inside->rounder)) - ROUNDER_BITS;
}

INLINE uints survey_position(int axis, uints position, survey *all) {
    all->farthest[axis] = __builtin_elementwise_max(all->farthest[axis], position);
    all->fractions[axis] |= position;
    return position;
}

INLINE void survey_columns(ints index, survey *all) {
    all->distances |= distances_in_quad(index);
    all->gaps |= distances_in_quad(index) ^ as_uints(lane_numbers() & 3);
}

INLINE bool is_within(const survey *all, const texture_interior *inside, uint32_t margin) {
    return !any((all->farthest[0] >= inside->end[0] - margin * 256) | (all->farthest[1] >= inside->end[1]));
}

/* Gives every four lanes the value of one of them. */
#define SPREAD_0(first) FIRST_OF_QUAD(first)
#define SPREAD_1(first) FIRST_OF_QUAD((first) + 1)
#define SPREAD_2(first) FIRST_OF_QUAD((first) + 2)
#define SPREAD_3(first) FIRST_OF_QUAD((first) + 3)
#define SPREAD(vector, lane) SHUFFLE(vector, vector, EACH_QUAD(SPREAD_##lane))

/* Which of a register's lanes have a weight of zero for their far texels along an axis. Those take no part. */
typedef enum zero_weights { ZERO_IN_NONE, ZERO_IN_SOME, ZERO_IN_ALL } zero_weights;

INLINE uints blend_texels(uints near, uints far, floats share, zero_weights zeros) {
    uints blend = bits_of(fused(from_bits(far) - from_bits(near), share, from_bits(near)));
    return zeros == ZERO_IN_ALL ? near : zeros == ZERO_IN_NONE ? blend : share == 0.0F ? near : blend;
}

/* The blend of one lane of every four, as its four channels. */
INLINE uints blend_float_square(const texture_interior *inside, const footprint *at, int lane, const floats shares[2],
                                const zero_weights zeros[2]) {
    const quad *near = inside->texels, *far = near + inside->stride;
    uints upper = blend_texels(load_quads(near, sizeof(quad), &at->index, lane),
                               load_quads(near + 1, sizeof(quad), &at->index, lane), shares[0], zeros[0]);
    uints lower = blend_texels(load_quads(far, sizeof(quad), &at->index, lane),
                               load_quads(far + 1, sizeof(quad), &at->index, lane), shares[0], zeros[0]);
    return blend_texels(upper, lower, shares[1], zeros[1]);
}

#define BLEND_LANE(lane)                                                                                               \
    blend_float_square(inside, at, lane, (floats[]){SPREAD(right, lane), SPREAD(down, lane)}, zeros)

/* Texels are blended as they lie in memory, and only the results are transposed into a vector for each channel. */
INLINE void blend_float_squares(const texture_interior *inside, const footprint *at, zero_weights along_x,
                                zero_weights along_y, floats colour[4]) {
    const zero_weights zeros[] = {along_x, along_y};
    floats right = CONVERT(as_ints(at->right & 255), floats) * (1.0F / 256);
    floats down = CONVERT(as_ints(at->down & 255), floats) * (1.0F / 256);
    transpose_quads((uints[]){BLEND_LANE(0), BLEND_LANE(1), BLEND_LANE(2), BLEND_LANE(3)}, (uints *)colour);
}

/* A blur along one axis reads only two texels, and most other reads have no weight of zero to look out for. */
INLINE void blend_float_block(const texture_interior *inside, texel_form form, const footprint *found,
                              const bool is_whole[2], register_vectors *colours, int32_t count) {
    for (int i = 0; i < count; i++) {
        floats colour[4];
        if (is_whole[0])
            blend_float_squares(inside, &found[i], ZERO_IN_ALL, ZERO_IN_SOME, colour);
        else if (is_whole[1])
            blend_float_squares(inside, &found[i], ZERO_IN_SOME, ZERO_IN_ALL, colour);
        else if (any(((found[i].right & 255) == 0) | ((found[i].down & 255) == 0)))
            blend_float_squares(inside, &found[i], ZERO_IN_SOME, ZERO_IN_SOME, colour);
        else
            blend_float_squares(inside, &found[i], ZERO_IN_NONE, ZERO_IN_NONE, colour);
        keep_channels(form, colour, colours[i]);
    }
}

INLINE void blend_far(const texture_interior *inside, const footprint *at, floats colour[4]) {
#if LANES > 4
    blend_scattered(inside, at, colour);
#else
    texel_pairs rows[2];
    gather_squares(inside->texels, inside->stride, &at->index, rows);
    blend_squares(rows, at->right & 255, at->down & 255, colour);
#endif
}

/* False, with nothing written, if any lane is at an edge. */
INLINE bool read_footprints(const texture_interior inside, texel_form form, const footprint *found, survey all,
                            register_vectors *colours, int32_t count) {
    floats colour[4];
    if (!is_within(&all, &inside, 0))
        return false;
    const bool is_whole[] = {!any((all.fractions[0] & 255) != 0), !any((all.fractions[1] & 255) != 0)};
    if (is_whole[0] && is_whole[1]) {
        const bool in_rows = !form.is_float && !any(all.gaps != 0);
        for (int i = 0; i < count; i++) {
            read_lanes(inside.texels, form.is_float, &found[i].index, in_rows, colour);
            keep_channels(form, colour, colours[i]);
        }
        return true;
    }
    if (form.is_float) {
        blend_float_block(&inside, form, found, is_whole, colours, count);
        return true;
    }
#if LANES > 4
    if (inside.end[0] > 3 * 256 && !any(all.distances > 3) && is_within(&all, &inside, 3)) {
        for (int i = 0; i < count; i++) {
            blend_near(&inside, &found[i], colour);
            keep_channels(form, colour, colours[i]);
        }
        return true;
    }
#endif
    for (int i = 0; i < count; i++) {
        blend_far(&inside, &found[i], colour);
        keep_channels(form, colour, colours[i]);
    }
    return true;
}

INLINE bool sample_interior(const texture_interior *level, texel_form form, const register_vectors *places,
                            register_vectors *colours, int32_t count) {
    const texture_interior inside = *level;
    footprint found[KERNEL_MOST_REGISTERS];
    survey all = {0};
    for (int i = 0; i < count; i++) {
        uints x = survey_position(0, position_in(&inside, 0, places[i][0]), &all);
        uints y = survey_position(1, position_in(&inside, 1, places[i][1]), &all);
        found[i] = (footprint){{as_ints((y >> 8) * (uint32_t)inside.stride + (x >> 8))}, x, y};
        survey_columns(found[i].index.all, &all);
    }
    SPILL(found);
    return read_footprints(inside, form, found, all, colours, count);
}

/* The positions of a grid: for each column of its registers, and for each row. */
typedef struct grid_positions {
    int32_t counts[2];
    uints along[2][KERNEL_MOST_REGISTERS];
} grid_positions;

/* With no level, the coordinates are those of a fetch, and so positions already. */
INLINE void find_grid_positions(const texture_interior *inside, texture_wrap mode, const register_vectors *registers,
                                int32_t count, int32_t across, grid_positions *grid) {
    grid->counts[0] = across;
    grid->counts[1] = count >> __builtin_ctz(across);
    UNROLLED for (int axis = 0; axis < 2; axis++) {
        for (ptrdiff_t i = 0; i < grid->counts[axis]; i++) {
            floats coordinate = registers[axis ? i * across : i][axis];
            grid->along[axis][i] = inside ? position_in(inside, axis, wrap(mode, coordinate)) : bits_of(coordinate);
        }
    }
}

INLINE bool sample_interior_grid(const texture_interior *level, texel_form form, const grid_positions *grid,
                                 register_vectors *registers) {
    const texture_interior inside = *level;
    footprint found[KERNEL_MOST_REGISTERS];
    const uints *columns = grid->along[0];
    survey all = {0};
    for (int x = 0; x < grid->counts[0]; x++)
        survey_columns(as_ints(survey_position(0, columns[x], &all) >> 8), &all);
    int32_t count = 0;
    for (int row = 0; row < grid->counts[1]; row++) {
        uints y = survey_position(1, grid->along[1][row], &all), start = (y >> 8) * (uint32_t)inside.stride;
        for (int x = 0; x < grid->counts[0]; x++)
            found[count++] = (footprint){{as_ints(start + (columns[x] >> 8))}, columns[x], y};
    }
    SPILL(found);
    return read_footprints(inside, form, found, all, registers, count);
}

#endif
