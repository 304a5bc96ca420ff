/* Splits the box of colours with the largest squared error at its mean, until there are enough boxes. */
#include "media/codecs/palette.h"

#include "base/util.h"
#include "media/pixels.h"

#include <math.h>
#include <string.h>

/* A run of `used`. */
typedef struct box {
    int begin, end;
    double weight, mean[3], error;
    int widest; /* the channel with most of the error */
} box;

static double mean_of(const palette_cell *cell, int channel) {
    return (double)cell->sums[channel] / (double)cell->count;
}

static box measure(const palette *colours, int begin, int end) {
    box made = {.begin = begin, .end = end};
    double sums[3] = {0}, squares[3] = {0};
    for (int index = begin; index < end; index++) {
        const palette_cell *cell = &colours->cells[colours->used[index]];
        made.weight += (double)cell->count;
        for (int channel = 0; channel < 3; channel++) {
            sums[channel] += (double)cell->sums[channel];
            squares[channel] += (double)cell->sums[channel] * mean_of(cell, channel);
        }
    }
    double largest = 0;
    for (int channel = 0; channel < 3; channel++) {
        made.mean[channel] = sums[channel] / made.weight;
        double error = end - begin > 1 ? squares[channel] - sums[channel] * made.mean[channel] : 0;
        made.error += error;
        if (error > largest) {
            largest = error;
            made.widest = channel;
        }
    }
    return made;
}

/* Returns where the upper part begins. Neither part is empty. */
static int partition(palette *colours, const box *whole) {
    int middle = whole->begin;
    for (int index = whole->begin; index < whole->end; index++) {
        uint32_t cell = colours->used[index];
        if (mean_of(&colours->cells[cell], whole->widest) < whole->mean[whole->widest]) {
            colours->used[index] = colours->used[middle];
            colours->used[middle++] = cell;
        }
    }
    return MIN_OF(MAX_OF(middle, whole->begin + 1), whole->end - 1);
}

static int split_boxes(palette *colours, box boxes[PALETTE_COLOURS]) {
    int count = 0;
    if (colours->used_count)
        boxes[count++] = measure(colours, 0, colours->used_count);
    while (count && count < PALETTE_COLOURS) {
        box *worst = &boxes[0];
        for (int index = 1; index < count; index++)
            if (boxes[index].error > worst->error)
                worst = &boxes[index];
        if (worst->error <= 0)
            break;
        int middle = partition(colours, worst);
        boxes[count++] = measure(colours, middle, worst->end);
        *worst = measure(colours, worst->begin, middle);
    }
    return count;
}

void palette_choose(palette *colours) {
    box boxes[PALETTE_COLOURS];
    colours->count = split_boxes(colours, boxes);
    double error = 0, weight = 0;
    for (int index = 0; index < colours->count; index++) {
        for (int channel = 0; channel < 3; channel++)
            colours->channels[channel][index] = (int32_t)lrint(boxes[index].mean[channel]);
        error += boxes[index].error;
        weight += boxes[index].weight;
    }
    colours->error = error > 0 ? (float)sqrt(error / (3 * weight)) : 0;
    for (int index = 0; index < colours->used_count; index++)
        colours->cells[colours->used[index]] = (palette_cell){0};
    colours->used_count = 0;
    memset(colours->nearest, 0, sizeof colours->nearest);
}

/* The index rides in the low bits of the distance, which makes the search a plain minimum. */
VECTORISED static int32_t least_distance(const palette *colours, int32_t red, int32_t green, int32_t blue) {
    int32_t least = INT32_MAX;
    for (int index = 0; index < colours->count; index++) {
        int32_t r = colours->channels[0][index] - red, g = colours->channels[1][index] - green,
                b = colours->channels[2][index] - blue;
        least = MIN_OF(least, (r * r + g * g + b * b) << 8 | index);
    }
    return least;
}

uint8_t palette_search(const palette *colours, const uint8_t rgb[3]) {
    return (uint8_t)least_distance(colours, rgb[0], rgb[1], rgb[2]);
}
