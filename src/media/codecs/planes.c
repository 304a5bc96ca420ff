#include "media/codecs/planes.h"

#include "base/image.h"
#include "base/util.h"
#include "media/pixels.h"

#include <libavutil/csp.h>
#include <math.h>

/* The most that leaves a 16-bit result, and its overshoot, within an int. */
enum { FRACTION = 13, HALF = 1 << (FRACTION - 1) };
#define FIXED(value) ((int)lround((value) * (1 << FRACTION)))

static uint8_t *plane_row(const AVFrame *frame, int plane, int y) {
    return frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane];
}

enum AVColorSpace planes_guess_matrix(int width, int height) {
    return width >= 1280 || height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG;
}

/* ---- YUV to RGB ---- */

typedef struct to_rgb {
    int black, neutral, luma, red_v, green_u, green_v, blue_u;
} to_rgb;

static inline uint32_t to_level(int fixed, int highest) {
    return (uint32_t)MIN_OF(MAX_OF(fixed >> FRACTION, 0), highest);
}

/* 8 bits give one word of RGBA8, and 10 bits two words of RGBA16. */
static inline void read_pixel(to_rgb weights, bool deep, int y, int u, int v, uint32_t *pixel) {
    int grey = (y - weights.black) * weights.luma + HALF, highest = deep ? UINT16_MAX : UINT8_MAX;
    u -= weights.neutral;
    v -= weights.neutral;
    uint32_t red = to_level(grey + v * weights.red_v, highest);
    uint32_t green = to_level(grey - (u * weights.green_u + v * weights.green_v), highest);
    uint32_t blue = to_level(grey + u * weights.blue_u, highest);
    if (deep) {
        pixel[0] = red | green << 16;
        pixel[1] = blue | 0xffff0000;
    } else {
        pixel[0] = red | green << 8 | blue << 16 | 0xff000000;
    }
}

static inline int sample_at(const void *row, bool deep, ptrdiff_t x) {
    return deep ? ((const uint16_t *)row)[x] & 1023 : ((const uint8_t *)row)[x];
}

static inline void read_row(to_rgb weights, bool deep, const void *luma, const void *blue, const void *red,
                            ptrdiff_t width, uint32_t *restrict row) {
    for (ptrdiff_t x = 0; x < width / 2; x++) {
        int u = sample_at(blue, deep, x), v = sample_at(red, deep, x);
        read_pixel(weights, deep, sample_at(luma, deep, 2 * x), u, v, row + 2 * x * (1 + deep));
        read_pixel(weights, deep, sample_at(luma, deep, 2 * x + 1), u, v, row + (2 * x + 1) * (1 + deep));
    }
    if (width % 2)
        read_pixel(weights, deep, sample_at(luma, deep, width - 1), sample_at(blue, deep, width / 2),
                   sample_at(red, deep, width / 2), row + (width - 1) * (1 + deep));
}

VECTORISED static void read_either_row(to_rgb weights, bool deep, const void *luma, const void *blue, const void *red,
                                       int width, uint32_t *restrict row) {
    if (deep)
        read_row(weights, true, luma, blue, red, width, row);
    else
        read_row(weights, false, luma, blue, red, width, row);
}

void planes_read_yuv420(const AVFrame *frame, enum AVColorSpace matrix, bool full_range, const nacre_image *image) {
    const AVLumaCoefficients *shares = av_csp_luma_coeffs_from_avcsp(matrix);
    double red = av_q2d(shares->cr), green = av_q2d(shares->cg), blue = av_q2d(shares->cb);
    bool deep = image->format == NACRE_RGBA16;
    int unit = deep ? 4 : 1;
    double highest = deep ? UINT16_MAX : UINT8_MAX;
    double chroma = 2 * highest / (full_range ? 256 * unit - 1 : 224 * unit);
    to_rgb weights = {
        .black = full_range ? 0 : 16 * unit,
        .neutral = 128 * unit,
        .luma = FIXED(highest / (full_range ? 256 * unit - 1 : 219 * unit)),
        .red_v = FIXED(chroma * (1 - red)),
        .green_u = FIXED(chroma * (1 - blue) * blue / green),
        .green_v = FIXED(chroma * (1 - red) * red / green),
        .blue_u = FIXED(chroma * (1 - blue)),
    };
    for (int y = 0; y < image->height; y++)
        read_either_row(weights, deep, plane_row(frame, 0, y), plane_row(frame, 1, y / 2), plane_row(frame, 2, y / 2),
                        image->width, (uint32_t *)image_row(image, y));
}

/* ---- RGB to YUV ---- */

#define RED 0.2126
#define BLUE 0.0722
#define GREEN (1 - RED - BLUE)

static inline uint8_t luma_of(uint32_t pixel) {
    uint32_t sum = (pixel & 0xff) * FIXED(RED * 219 / 255) + (pixel >> 8 & 0xff) * FIXED(GREEN * 219 / 255) +
                   (pixel >> 16 & 0xff) * FIXED(BLUE * 219 / 255);
    return (uint8_t)((sum + (16 << FRACTION) + HALF) >> FRACTION);
}

/* From sums of four pixels. Weighing differences from green keeps greys exactly neutral. */
static inline uint8_t chroma_of(int own, int other, int other_weight) {
    return (uint8_t)((own * FIXED(112.0 / 255) - other * other_weight + (514 << FRACTION)) >> (FRACTION + 2));
}

static inline void write_chroma(uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint8_t *u, uint8_t *v) {
    uint32_t outer = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff);
    int green = (int)(((a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00)) >> 8);
    int red = (int)(outer & 0xffff) - green, blue = (int)(outer >> 16) - green;
    *u = chroma_of(blue, red, FIXED(112.0 / 255 * RED / (1 - BLUE)));
    *v = chroma_of(red, blue, FIXED(112.0 / 255 * BLUE / (1 - RED)));
}

VECTORISED static void write_chroma_row(const uint32_t *upper, const uint32_t *lower, ptrdiff_t width,
                                        uint8_t *restrict u, uint8_t *restrict v) {
    for (ptrdiff_t x = 0; x < width / 2; x++)
        write_chroma(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1], &u[x], &v[x]);
    if (width % 2)
        write_chroma(upper[width - 1], upper[width - 1], lower[width - 1], lower[width - 1], &u[width / 2],
                     &v[width / 2]);
}

VECTORISED static void write_luma_row(const uint32_t *row, int width, uint8_t *restrict luma) {
    for (int x = 0; x < width; x++)
        luma[x] = luma_of(row[x]);
}

VECTORISED static void write_alpha_row(const uint32_t *row, int width, uint8_t *restrict alpha) {
    for (int x = 0; x < width; x++)
        alpha[x] = (uint8_t)(row[x] >> 24);
}

void planes_write_yuv420(const nacre_image *rgba8, AVFrame *frame) {
    int width = rgba8->width, last = rgba8->height - 1;
    for (int y = 0; y < frame->height; y++) {
        const uint32_t *row = (const uint32_t *)image_row(rgba8, MIN_OF(y, last));
        for (int plane = 0; plane < 4 && frame->data[plane]; plane += 3) {
            uint8_t *samples = plane_row(frame, plane, y);
            (plane ? write_alpha_row : write_luma_row)(row, width, samples);
            samples[frame->width - 1] = samples[width - 1];
        }
        if (y % 2 == 0)
            write_chroma_row(row, (const uint32_t *)image_row(rgba8, MIN_OF(y + 1, last)), width,
                             plane_row(frame, 1, y / 2), plane_row(frame, 2, y / 2));
    }
}

/* ---- Floats ---- */

static const int plane_of_channel[4] = {2, 0, 1, 3};

void planes_read_float(const AVFrame *frame, const nacre_image *rgba32f) {
    for (int y = 0; y < rgba32f->height; y++)
        for (int channel = 0; channel < 4; channel++) {
            int plane = plane_of_channel[channel];
            const float *samples = frame->data[plane] ? (const float *)plane_row(frame, plane, y) : NULL;
            float *row = (float *)image_row(rgba32f, y);
            for (int x = 0; x < rgba32f->width; x++)
                row[4 * x + channel] = samples ? samples[x] : 1;
        }
}

void planes_write_float(const nacre_image *rgba32f, AVFrame *frame) {
    for (int y = 0; y < rgba32f->height; y++)
        for (int channel = 0; channel < 4 && frame->data[plane_of_channel[channel]]; channel++) {
            float *samples = (float *)plane_row(frame, plane_of_channel[channel], y);
            const float *row = (const float *)image_row(rgba32f, y);
            for (int x = 0; x < rgba32f->width; x++)
                samples[x] = row[4 * x + channel];
        }
}
