#include "render/blend.h"

#include "base/error.h"
#include "base/image.h"
#include "base/util.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef float color __attribute__((vector_size(16)));
typedef int32_t integers __attribute__((vector_size(16)));

/* Bands keep the sums in the processor's cache, and their memory the same for any picture. */
enum { BAND_PIXELS = 1 << 17, BAND_ALIGNMENT = 16 };

typedef struct band {
    color *drawn, *sums; /* the sums are weighted by alpha, so that nothing shows of a colour that is transparent */
    nacre_image view;    /* of `drawn` */
    bool clamped;
} band;

/* Samples lie on a lattice, one in each row and column of a grid over the pixel. This finds the step from row to row
 * that keeps them farthest apart. */
static int lattice_step(int samples) {
    int best = 1;
    int widest = 0;
    for (int step = 1; step < samples; step++) {
        int nearest = samples * samples;
        for (int i = 1; i < samples; i++) {
            int x = MIN_OF(i, samples - i);
            int y = MIN_OF(i * step % samples, samples - i * step % samples);
            nearest = y ? MIN_OF(nearest, x * x + y * y) : 0;
        }
        if (nearest > widest) {
            widest = nearest;
            best = step;
        }
    }
    return best;
}

/* To 0..1, with NaN as 0. */
static color saturate(color value) {
    const color one = {1, 1, 1, 1};
    integers low = (integers)value & (value > 0);
    integers over = value > 1;
    return (color)((low & ~over) | ((integers)one & over));
}

static void accumulate(const band *rows, float weight) {
    size_t count = (size_t)rows->view.width * rows->view.height;
    for (size_t i = 0; i < count; i++) {
        color value = rows->clamped ? saturate(rows->drawn[i]) : rows->drawn[i];
        float alpha = value[3] * weight;
        value[3] = 1;
        rows->sums[i] += value * alpha;
    }
}

static void store_pixel(color value, nacre_format format, unsigned char *pixel) {
    typedef uint8_t bytes __attribute__((vector_size(4)));
    typedef uint16_t shorts __attribute__((vector_size(8)));
    if (format == NACRE_RGBA32F) {
        /* The NaN that arithmetic makes differs between processors. */
        for (int i = 0; i < 4; i++)
            value[i] = isnan(value[i]) ? NAN : value[i];
        memcpy(pixel, &value, sizeof value);
        return;
    }
    integers whole =
        __builtin_convertvector(saturate(value) * (format == NACRE_RGBA8 ? 255.0F : 65535.0F) + 0.5F, integers);
    if (format == NACRE_RGBA8)
        memcpy(pixel, (bytes[]){__builtin_convertvector(whole, bytes)}, sizeof(bytes));
    else
        memcpy(pixel, (shorts[]){__builtin_convertvector(whole, shorts)}, sizeof(shorts));
}

static void store(const band *rows, const nacre_image *target, int top) {
    size_t pixel_size = nacre_format_size(target->format);
    const color *sum = rows->sums;
    for (int y = 0; y < rows->view.height; y++) {
        unsigned char *row = image_row(target, top + y);
        for (int x = 0; x < target->width; x++, sum++) {
            float alpha = (*sum)[3];
            color value = alpha != 0 ? *sum / alpha : (color){0};
            value[3] = alpha;
            store_pixel(value, target->format, row + x * pixel_size);
        }
    }
}

static bool sum_band(const band *rows, const blend_layer *layers, size_t count, int samples, int step, draw job,
                     nacre_error *error) {
    memset(rows->sums, 0, (size_t)rows->view.width * rows->view.height * sizeof(color));
    job.image = &rows->view;
    for (int i = 0; i < samples; i++) {
        job.sample_offset[0] = ((float)i + 0.5F) / (float)samples - 0.5F;
        job.sample_offset[1] = ((float)(i * step % samples) + 0.5F) / (float)samples - 0.5F;
        for (size_t k = 0; k < count; k++) {
            if (!scene_draw(layers[k].prepared, job, error))
                return false;
            accumulate(rows, layers[k].weight / (float)samples);
        }
    }
    return true;
}

bool blend_draw(const blend_layer *layers, size_t count, int samples, const draw *job, nacre_error *error) {
    const nacre_image *target = job->image;
    int height = MIN_OF(ROUND_UP(BAND_PIXELS / target->width, BAND_ALIGNMENT), target->height);
    size_t pixels = (size_t)target->width * height;
    color *memory = aligned_alloc(sizeof(color), 2 * pixels * sizeof(color));
    if (!memory)
        return fail_memory(error);
    band rows = {
        .drawn = memory,
        .sums = memory + pixels,
        .view = {.pixels = memory, .width = target->width, .format = NACRE_RGBA32F},
        .clamped = target->format != NACRE_RGBA32F,
    };
    int step = lattice_step(samples);
    bool done = true;
    for (int top = 0; done && top < target->height; top += height) {
        draw part = *job;
        part.y += top;
        rows.view.height = MIN_OF(height, target->height - top);
        if ((done = sum_band(&rows, layers, count, samples, step, part, error)))
            store(&rows, target, top);
    }
    free(memory);
    return done;
}
