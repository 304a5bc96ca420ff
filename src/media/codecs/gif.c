/* GIF in one pass and constant memory, which FFmpeg's palette filters cannot do without flicker. Each frame draws only
 * the pixels that have changed since they were last drawn, with a palette computed for just those. */
#include "base/image.h"
#include "base/util.h"
#include "media/codecs/module.h"
#include "media/codecs/palette.h"

#include <gif_lib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNDRAWN = PALETTE_COLOURS,
    SHORTEST_DELAY = 2, /* hundredths of a second; browsers turn anything shorter into 10 */
    LONGEST_DELAY = UINT16_MAX,
    UNNOTICED_CHANGE = 2, /* levels; lets the still parts of a lossy video rest too */
    BUFFER_BYTES = 1 << 16,
};

typedef struct area {
    int left, top, right, bottom;
} area;

typedef struct gif_encoder {
    encoder base;
    output *out;
    GifFileType *file;
    int width, height;
    nacre_rate rate;
    int64_t frame_count;

    uint8_t *drawn;   /* the RGBA that each pixel stood for when it was last drawn */
    uint8_t *indices; /* of the pending frame, which is written once its delay is known */
    area pending;
    int64_t pending_start, pending_end; /* in hundredths of a second; both 0 while there is none */
    palette colours;

    nacre_error write_failure;
    size_t buffered;
    uint8_t buffer[BUFFER_BYTES];
} gif_encoder;

/* ---- The file ---- */

static bool flush(gif_encoder *gif) {
    size_t size = gif->buffered;
    gif->buffered = 0;
    return output_write(gif->out, gif->buffer, size, &gif->write_failure);
}

static int write_bytes(GifFileType *file, const GifByteType *bytes, int size) {
    gif_encoder *gif = file->UserData;
    if (gif->buffered + size > BUFFER_BYTES && !flush(gif))
        return 0;
    memcpy(gif->buffer + gif->buffered, bytes, size);
    gif->buffered += size;
    return size;
}

static bool check(const gif_encoder *gif, bool done, nacre_error *error) {
    if (gif->write_failure.status != NACRE_OK)
        return fail(error, gif->write_failure.status, "%s", gif->write_failure.message);
    return done || fail_memory(error);
}

static bool write_header(gif_encoder *gif) {
    static const char application[] = "NETSCAPE2.0";
    static const uint8_t loop_for_ever[] = {1, 0, 0};
    EGifSetGifVersion(gif->file, true);
    return EGifPutScreenDesc(gif->file, gif->width, gif->height, 8, 0, NULL) &&
           EGifPutExtensionLeader(gif->file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif->file, sizeof application - 1, application) &&
           EGifPutExtensionBlock(gif->file, sizeof loop_for_ever, loop_for_ever) && EGifPutExtensionTrailer(gif->file);
}

static bool write_pending(gif_encoder *gif) {
    GifColorType colours[PALETTE_COLOURS + 1] = {{0}};
    for (int index = 0; index < gif->colours.count; index++)
        colours[index] = (GifColorType){gif->colours.channels[0][index], gif->colours.channels[1][index],
                                        gif->colours.channels[2][index]};
    ColorMapObject map = {.ColorCount = COUNT_OF(colours), .BitsPerPixel = 8, .Colors = colours};
    GraphicsControlBlock control = {
        .DisposalMode = gif->base.keeps_alpha ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
        .DelayTime = (int)MIN_OF(gif->pending_end - gif->pending_start, LONGEST_DELAY),
        .TransparentColor = UNDRAWN,
    };
    GifByteType extension[4];
    area box = gif->pending;
    bool done =
        (gif->pending_start > 0 || write_header(gif)) &&
        EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, (int)EGifGCBToExtension(&control, extension), extension) &&
        EGifPutImageDesc(gif->file, box.left, box.top, box.right - box.left, box.bottom - box.top, false, &map);
    for (int y = box.top; done && y < box.bottom; y++)
        done = EGifPutLine(gif->file, gif->indices + (size_t)y * gif->width + box.left, box.right - box.left);
    /* giflib would lose its copy at the next frame. */
    GifFreeMapObject(gif->file->Image.ColorMap);
    gif->file->Image.ColorMap = NULL;
    return done;
}

/* ---- Choosing and colouring pixels ---- */

static bool has_changed(const uint8_t *pixel, const uint8_t *drawn) {
    return !drawn[3] | (abs(pixel[0] - drawn[0]) > UNNOTICED_CHANGE) | (abs(pixel[1] - drawn[1]) > UNNOTICED_CHANGE) |
           (abs(pixel[2] - drawn[2]) > UNNOTICED_CHANGE);
}

/* Marks the pixels to leave alone, counts the colours of the rest, and returns the area that holds them. */
static area choose_pixels(gif_encoder *gif, const nacre_image *image) {
    area box = {gif->width, gif->height, 0, 0};
    for (int y = 0; y < gif->height; y++) {
        const uint8_t *pixel = image_row(image, y);
        uint8_t *indices = gif->indices + (size_t)y * gif->width, *drawn = gif->drawn + (size_t)4 * y * gif->width;
        for (int x = 0; x < gif->width; x++, pixel += 4, drawn += 4) {
            bool draws = gif->base.keeps_alpha ? pixel[3] >= 128 : has_changed(pixel, drawn);
            indices[x] = draws ? 0 : UNDRAWN;
            if (!draws)
                continue;
            memcpy(drawn, pixel, 4);
            palette_add(&gif->colours, pixel);
            box = (area){MIN_OF(box.left, x), MIN_OF(box.top, y), MAX_OF(box.right, x + 1), y + 1};
        }
    }
    if (gif->base.keeps_alpha)
        return (area){0, 0, gif->width, gif->height};
    return box.right ? box : (area){0, 0, 1, 1};
}

/* An ordered dither, because its pattern stays where it is; only as strong as the palette is coarse. */
static void colour_pixels(gif_encoder *gif, const nacre_image *image) {
    static const int8_t bayer[4][4] = {{-15, 1, -11, 5}, {9, -7, 13, -3}, {-9, 7, -13, 3}, {15, -1, 11, -5}};
    int strength = (int)lrintf(fminf(gif->colours.error, 8) * 24);
    area box = gif->pending;
    for (int y = box.top; y < box.bottom; y++) {
        const uint8_t *row = image_row(image, y);
        uint8_t *indices = gif->indices + (size_t)y * gif->width;
        for (int x = box.left; x < box.right; x++) {
            if (indices[x] == UNDRAWN)
                continue;
            int nudge = (bayer[y % 4][x % 4] * strength + 128) >> 8;
            uint8_t rgb[3];
            for (int channel = 0; channel < 3; channel++)
                rgb[channel] = (uint8_t)MIN_OF(MAX_OF(row[4 * x + channel] + nudge, 0), UINT8_MAX);
            indices[x] = palette_nearest(&gif->colours, rgb);
        }
    }
}

/* ---- Timing ---- */

/* Each delay is the difference of two rounded times, so that they add up to the duration. */
static int64_t hundredths(const gif_encoder *gif) {
    return llrint((double)gif->frame_count * 100 * gif->rate.denominator / gif->rate.numerator);
}

static bool encode_picture(encoder *self, const nacre_image *image, nacre_error *error) {
    gif_encoder *gif = (gif_encoder *)self;
    gif->frame_count++;
    int64_t end = hundredths(gif);
    if (gif->pending_end) {
        if (end - gif->pending_end < SHORTEST_DELAY)
            return true;
        if (!check(gif, write_pending(gif), error))
            return false;
    }
    gif->pending = choose_pixels(gif, image);
    palette_choose(&gif->colours);
    colour_pixels(gif, image);
    gif->pending_start = gif->pending_end;
    gif->pending_end = MAX_OF(end, SHORTEST_DELAY);
    return true;
}

static bool close_file(gif_encoder *gif) {
    GifFileType *file = gif->file;
    gif->file = NULL;
    return file && EGifCloseFile(file, NULL);
}

static bool finish(encoder *self, nacre_error *error) {
    gif_encoder *gif = (gif_encoder *)self;
    gif->pending_end = MAX_OF(gif->pending_end, hundredths(gif));
    return check(gif, write_pending(gif) && close_file(gif) && flush(gif), error);
}

static void free_encoder(encoder *self) {
    gif_encoder *gif = (gif_encoder *)self;
    gif->buffered = 0;
    close_file(gif);
    free(gif->drawn);
    free(gif->indices);
    free(gif);
}

encoder *gif_open(const file_format *format, const nacre_writer_options *options, output *out, nacre_error *error) {
    (void)format;
    gif_encoder *gif = calloc(1, sizeof *gif);
    if (!gif)
        return (void)fail_memory(error), NULL;
    gif->base = (encoder){.picture = encode_picture,
                          .finish = finish,
                          .free = free_encoder,
                          .keeps_alpha = options->gif_alpha && !options->background};
    gif->out = out;
    gif->width = options->width;
    gif->height = options->height;
    gif->rate = options->rate;
    gif->drawn = calloc((size_t)gif->width * gif->height, 4);
    gif->indices = calloc(gif->width, gif->height);
    if (gif->drawn && gif->indices && (gif->file = EGifOpen(gif, write_bytes, NULL)))
        return &gif->base;
    free_encoder(&gif->base);
    return (void)fail_memory(error), NULL;
}
