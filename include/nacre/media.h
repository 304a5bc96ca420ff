/* Picture, video and sound files.
 *
 *     nacre_writer_options options = {.width = 1280, .height = 720};
 *     nacre_writer *writer = nacre_writer_open("out.mp4", &options, &error);
 *     for (int index = 0; index < 150; index++) {
 *         const nacre_image *image = nacre_writer_next(writer, &error);
 *         nacre_render(renderer, &(nacre_frame){.time = index / 30.0}, image, &error);
 *         nacre_writer_submit(writer);
 *     }
 *     nacre_writer_finish(writer, &error);
 *     nacre_writer_free(writer);
 *
 * A reader decodes ahead and a writer encodes behind, each on a thread of its own and in a few pooled frames. One
 * thread at a time may use either. They open local files and pipes, and nothing that a file refers to.
 *
 * FFmpeg is loaded by the first call that needs it, which also silences FFmpeg's log for the whole process. A build
 * without FFmpeg writes raw frames, and answers the rest with NACRE_ERROR_UNSUPPORTED.
 *
 * Sound is always interleaved stereo floats at NACRE_SOUND_RATE, and a "sample" is one left and right pair. */
#ifndef NACRE_MEDIA_H
#define NACRE_MEDIA_H

#include <nacre/render.h>

/* Frames a second. */
typedef struct nacre_rate {
    int numerator, denominator;
} nacre_rate;

/* Asked from any thread, also while a pipe keeps a call waiting. Once it is true, calls fail with
 * NACRE_ERROR_CANCELLED. */
typedef struct nacre_canceller {
    bool (*is_cancelled)(void *context); /* may be NULL */
    void *context;
} nacre_canceller;

/* Gives an image that has its size and format zeroed pixels, which the caller frees with free(). */
NACRE_API bool nacre_image_allocate(nacre_image *image, nacre_error *error);

/* Between images of one size, in any formats. */
NACRE_API bool nacre_image_copy(const nacre_image *from, const nacre_image *to, nacre_error *error);

/* Lays the image over a colour, whose R, G, B and A run from 0 to 1, in place. */
NACRE_API void nacre_image_lay_over(const nacre_image *image, const double background[4]);

/* ---- Reading ---- */

typedef struct nacre_reader nacre_reader;

/* Zero is the default for every field. */
typedef struct nacre_reader_options {
    bool sound;      /* nacre_reader_sound() will be called: a pipe's sound is kept until then */
    bool no_picture; /* nacre_reader_picture() will not be called */
    nacre_canceller canceller;
} nacre_reader_options;

typedef struct nacre_media_info {
    int width, height; /* upright, in square pixels; 0 where there is only sound */
    bool moving;       /* a video, not a still picture */
    bool has_sound;
    nacre_rate rate; /* of a video; the usual rate where it varies */
    double duration; /* of the video, or else of the sound, in seconds; 0 for a still or a pipe */
} nacre_media_info;

typedef enum nacre_fit {
    NACRE_FIT_NONE,    /* as it is */
    NACRE_FIT_COVER,   /* fills the size, and loses two edges */
    NACRE_FIT_CONTAIN, /* whole, between two transparent bars */
    NACRE_FIT_STRETCH,
    NACRE_FIT_CROP, /* cut to the size's shape; keeps its own pixels unless it is over twice as large */
} nacre_fit;

/* How pictures will be asked for. Zero is the default for every field. */
typedef struct nacre_view {
    nacre_fit fit;
    int width, height; /* what they are fitted to */
    nacre_rate rate;   /* default: the video's own */
    bool rgba8;        /* also where the file has more than 8 bits */
} nacre_view;

typedef struct nacre_picture {
    nacre_image image; /* upright sRGB; the reader owns the pixels, until its next nacre_reader_picture() */
    bool changed;      /* not the picture that the call before gave */
    bool ended;        /* the time lies past the video's end, and this is its last picture */
} nacre_picture;

/* `path` is a file, a sequence such as "frame%04d.png", or "-" for standard input. `options` may be NULL. */
NACRE_API nacre_reader *nacre_reader_open(const char *path, const nacre_reader_options *options, nacre_error *error);
NACRE_API void nacre_reader_free(nacre_reader *reader);
NACRE_API const nacre_media_info *nacre_reader_describe(const nacre_reader *reader);

/* Has effect only before the first picture is asked for. */
NACRE_API void nacre_reader_set_view(nacre_reader *reader, const nacre_view *view);

/* The picture that shows `time` seconds after the first. Times may come in any order, except from a pipe; rising ones
 * are fastest. Damage is reported when the time reaches it. */
NACRE_API bool nacre_reader_picture(nacre_reader *reader, double time, nacre_picture *picture, nacre_error *error);

/* Writes `count` samples from number `first` on, counted from the first picture, with silence where there are none. A
 * pipe can go back by one second. */
NACRE_API bool nacre_reader_sound(nacre_reader *reader, int64_t first, size_t count, float *samples,
                                  nacre_error *error);

/* ---- Writing ---- */

typedef struct nacre_writer nacre_writer;

typedef struct nacre_output_info {
    const char *format; /* its usual extension, without the dot */
    bool still;         /* a format of single pictures; a sequence or a pipe takes many */
    bool raw;           /* bare pixels, frame after frame */
    bool sequence;      /* the path numbers one file for each frame */
    bool has_sound;     /* the format can hold sound */
} nacre_output_info;

/* What a writer would make of a path and a format's name, which may be NULL. Touches no file. */
NACRE_API bool nacre_output_describe(const char *path, const char *format, nacre_output_info *info, nacre_error *error);

/* Whether writing `frame_count` frames from number `first_frame` on to `output` would replace the existing file or
 * sequence `input`, under any of its names. */
NACRE_API bool nacre_output_replaces(const char *output, int64_t first_frame, int64_t frame_count, const char *input);

/* Zero is the default for every field but the size. */
typedef struct nacre_writer_options {
    int width, height;
    nacre_rate rate;     /* default 30 */
    const char *format;  /* an extension without its dot; default: the path's */
    int64_t first_frame; /* numbers the files of a sequence */
    int depth;           /* bits in a channel, where the format has a choice: 8 or 16; default 8 */
    int quality;         /* of a lossy format, from 1 to 100; default: the format's */
    bool sound;          /* nacre_writer_sound() will be called; ignored where the format has no sound */
    /* R, G, B and A from 0 to 1, which the picture is laid over. Default: none where the format has alpha, else black.
     */
    const double *background;
    bool gif_alpha;                   /* a GIF gets its one bit of alpha, in place of the default background */
    const char *codec;                /* one of FFmpeg's video encoders; default: the format's */
    const char *const *codec_options; /* "NAME=VALUE", for that encoder or the container; ends with NULL */
    nacre_canceller canceller;
} nacre_writer_options;

/* `path` is a file, a sequence such as "frame%04d.png", or "-" for standard output. A file appears under its name only
 * when it is whole; until then an older one stays as it is. */
NACRE_API nacre_writer *nacre_writer_open(const char *path, const nacre_writer_options *options, nacre_error *error);

/* Without a successful nacre_writer_finish(), discards the file that is being written. */
NACRE_API void nacre_writer_free(nacre_writer *writer);

/* Lends the image to draw the next frame into, in the pixel format that suits the file. Waits while the encoder is
 * behind, and reports its failures. */
NACRE_API const nacre_image *nacre_writer_next(nacre_writer *writer, nacre_error *error);

/* Adds to the sound of the frame that is being drawn. */
NACRE_API bool nacre_writer_sound(nacre_writer *writer, const float *samples, size_t count, nacre_error *error);

/* Hands the frame back, drawn. */
NACRE_API void nacre_writer_submit(nacre_writer *writer);

NACRE_API bool nacre_writer_finish(nacre_writer *writer, nacre_error *error);

/* Writes a file of one frame. `options` may be NULL, and its size is the image's. */
NACRE_API bool nacre_image_write(const char *path, const nacre_image *image, const nacre_writer_options *options,
                                 nacre_error *error);

/* Writes any file whole or not at all, as a writer does. */
NACRE_API bool nacre_file_write(const char *path, const void *bytes, size_t size, nacre_error *error);

#endif
