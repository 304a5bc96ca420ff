/* The output formats and their defaults. Containers, codecs, pixel formats and options go by FFmpeg's names. */
#ifndef NACRE_MEDIA_FORMATS_H
#define NACRE_MEDIA_FORMATS_H

#include <nacre/media.h>

typedef enum format_kind {
    FORMAT_RAW,
    FORMAT_STILL, /* one packet is a whole file */
    FORMAT_GIF,
    FORMAT_VIDEO,
} format_kind;

/* How a quality from 1 to 100 sets one of the codec's options: in a straight line, apart from the best. */
typedef struct quality_scale {
    const char *option;
    int worst, best;
    int usual;           /* the default quality */
    const char *perfect; /* more options for a quality of 100 */
} quality_scale;

typedef struct file_format {
    const char *name, *other_name;
    format_kind kind;
    const char *container, *codec, *sound_codec;
    const char *pixels;                      /* what the codec is given */
    const char *deep_pixels;                 /* the same at a depth of 16; NULL where there is no choice */
    nacre_format drawn;                      /* what is rendered at the default depth */
    const char *options;                     /* the codec's, as "name=value:name=value" */
    const char *file_options, *pipe_options; /* the container's */
    bool untagged;                           /* it cannot say which matrix it uses */
    quality_scale quality;
} file_format;

/* By `name` if it is not NULL, else by the path's extension. */
const file_format *format_find(const char *path, const char *name, nacre_error *error);

#endif
