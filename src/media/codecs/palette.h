/* Chooses at most 255 colours for a set of pixels, and finds the nearest of them. */
#ifndef NACRE_MEDIA_CODECS_PALETTE_H
#define NACRE_MEDIA_CODECS_PALETTE_H

#include <stdint.h>

/* GIF's last index is kept for pixels that are not drawn. */
enum { PALETTE_COLOURS = 255, PALETTE_CELLS = 1 << 18 };

typedef struct palette_cell {
    uint64_t count, sums[3];
} palette_cell;

/* Large, and starts zeroed. Colours are counted and looked up in cells of 4x4x4 levels. */
typedef struct palette {
    int count;
    int32_t channels[3][PALETTE_COLOURS];
    float error; /* root mean square over the pixels and channels, in levels */

    palette_cell cells[PALETTE_CELLS];
    uint32_t used[PALETTE_CELLS];
    int used_count;
    uint8_t nearest[PALETTE_CELLS]; /* an index plus one, or 0 until it is asked for */
} palette;

static inline uint32_t palette_cell_of(const uint8_t rgb[3]) {
    return (uint32_t)(rgb[0] >> 2 << 12 | rgb[1] >> 2 << 6 | rgb[2] >> 2);
}

static inline void palette_add(palette *colours, const uint8_t rgb[3]) {
    uint32_t index = palette_cell_of(rgb);
    palette_cell *cell = &colours->cells[index];
    if (cell->count++ == 0)
        colours->used[colours->used_count++] = index;
    for (int channel = 0; channel < 3; channel++)
        cell->sums[channel] += rgb[channel];
}

/* Chooses the colours for the pixels that were added since the last call. */
void palette_choose(palette *colours);

uint8_t palette_search(const palette *colours, const uint8_t rgb[3]);

static inline uint8_t palette_nearest(palette *colours, const uint8_t rgb[3]) {
    uint8_t *known = &colours->nearest[palette_cell_of(rgb)];
    if (!*known)
        *known = palette_search(colours, rgb) + 1;
    return *known - 1;
}

#endif
