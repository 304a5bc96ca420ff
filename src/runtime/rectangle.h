/* The fastest path, for a grid whose pixels read a rectangle of texels one to one, as the taps of most filters do. All
 * the lanes then have the same weights, and every address follows from the first. */
#ifndef NACRE_RUNTIME_RECTANGLE_H
#define NACRE_RUNTIME_RECTANGLE_H

#include "runtime/interior.h"

/* A block that reads whole texels in rows is most likely part of a copy, so later blocks will read the rows below. */
INLINE void prefetch_below(const void *texel, ptrdiff_t row_size, int row) {
    enum { ROWS_AHEAD = 16 };
    __builtin_prefetch((const void *)((uintptr_t)texel + (uintptr_t)((ROWS_AHEAD + row) * row_size)));
}

#if LANES > 4

enum { REGISTER_WIDTH = REGISTER_COLUMNS(LANES), REGISTER_HEIGHT = LANES / REGISTER_WIDTH };

/* Whether positions along the axis go up by `unit` from each pixel to the next, and end at `last` or before. */
INLINE bool is_in_step(const grid_positions *grid, int axis, uint32_t unit, uint32_t last) {
    const uints *positions = grid->along[axis];
    const uint32_t first = positions[0][0], end = positions[grid->counts[axis] - 1][LANES - 1];
    const uint32_t pixels = axis ? REGISTER_HEIGHT : REGISTER_WIDTH;
    if (end > last || end != first + (uint64_t)(grid->counts[axis] * pixels - 1) * unit)
        return false;
    uints expected = first + unit * as_uints(axis ? lane_numbers() / REGISTER_WIDTH : lane_numbers() % REGISTER_WIDTH);
    uints misfits = 0;
    for (int i = 0; i < grid->counts[axis]; i++, expected += unit * pixels)
        misfits |= positions[i] ^ expected;
    return !any(misfits != 0);
}

/* `blends_x` and `blends_y` are constants, which say whether the positions along that axis lie between texels. */
INLINE void read_rectangle(const grid_positions *grid, uint32_t unit, const void *texels, int32_t stride,
                           texel_form form, bool blends_x, bool blends_y, register_vectors *colours) {
    const ptrdiff_t size = form.is_float ? sizeof(quad) : sizeof(uint32_t);
    const uint32_t left = grid->along[0][0][0], top = grid->along[1][0][0];
    const char *row = (const char *)texels + size * ((ptrdiff_t)(top / unit) * stride + left / unit);
    footprint at = {.right = left, .down = top};
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        at.index.at[lane] = lane / REGISTER_WIDTH * stride + lane % REGISTER_WIDTH;
    }
    for (int y = 0; y < grid->counts[1]; y++, row += size * REGISTER_HEIGHT * stride)
        for (int x = 0; x < grid->counts[0]; x++) {
            const texture_interior here = {.texels = row + size * REGISTER_WIDTH * x, .stride = stride};
            floats colour[4];
            if (!blends_x && !blends_y && x * REGISTER_WIDTH * size % KERNEL_ALIGNMENT == 0)
                UNROLLED for (int i = 0; i < REGISTER_HEIGHT; i++) {
                    prefetch_below(here.texels, size * stride, i);
                }
            if (!blends_x && !blends_y)
                read_lanes(here.texels, form.is_float, &at.index, true, colour);
            else if (form.is_float)
                blend_float_squares(&here, &at, blends_x ? ZERO_IN_NONE : ZERO_IN_ALL,
                                    blends_y ? ZERO_IN_NONE : ZERO_IN_ALL, colour);
            else
                blend_near(&here, &at, colour);
            keep_channels(form, colour, *colours++);
        }
}

/* This and the next give false, with nothing written, unless the grid reads a rectangle inside the first level. */
INLINE bool fetch_rectangle(const texture_level *level, texel_form form, const grid_positions *grid,
                            register_vectors *registers) {
    if (any((bits_of(registers[0][2]) | bits_of(registers[0][3])) != 0) ||
        !is_in_step(grid, 0, 1, level->size[0] - 1) || !is_in_step(grid, 1, 1, level->size[1] - 1))
        return false;
    read_rectangle(grid, 1, level->texels, level->stride, form, false, false, registers);
    return true;
}

INLINE bool sample_rectangle(const texture_interior *inside, texel_form form, const grid_positions *grid,
                             register_vectors *registers) {
    const bool blends_x = grid->along[0][0][0] & 255, blends_y = grid->along[1][0][0] & 255;
    /* Bytes are blended along both axes or neither, and a blend reads one texel further. */
    const uint32_t margin = blends_x || blends_y;
    if (!is_in_step(grid, 0, 256, inside->end[0] - margin) || !is_in_step(grid, 1, 256, inside->end[1] - margin))
        return false;
    if (!margin)
        read_rectangle(grid, 256, inside->texels, inside->stride, form, false, false, registers);
    else if (!form.is_float || (blends_x && blends_y))
        read_rectangle(grid, 256, inside->texels, inside->stride, form, true, true, registers);
    else if (blends_x)
        read_rectangle(grid, 256, inside->texels, inside->stride, form, true, false, registers);
    else
        read_rectangle(grid, 256, inside->texels, inside->stride, form, false, true, registers);
    return true;
}

#else /* A register's rows are too short to gain from it. */

#define fetch_rectangle(...) false
#define sample_rectangle(...) false

#endif

#endif
