/* Makes upright sRGB images, fitted to a view, from decoded frames. */
#ifndef NACRE_MEDIA_CODECS_CONVERTER_H
#define NACRE_MEDIA_CODECS_CONVERTER_H

#include "media/codecs/filters.h"
#include "media/codecs/gamut.h"
#include "media/codecs/geometry.h"
#include "media/codecs/profile.h"

typedef struct converter {
    /* The caller sets these before the first frame, and zeroes the rest. */
    const char *name; /* for messages */
    shape seen;
    nacre_view view;
    bool is_video; /* and not a format of pictures */

    nacre_image canvas; /* the size and format of every image; set by the first frame */

    /* For frames like `sample`; a video may change its size or colours part way. */
    AVFrame *sample, *filtered;
    filter_chain chain;  /* closed where there is nothing for it to do */
    nacre_image working; /* has pixels only where its format is not the canvas's */
    cmsHTRANSFORM profile;
    gamut *mapping;
} converter;

/* Allocates the image's pixels if it has none. */
bool converter_run(converter *convert, AVFrame *frame, nacre_image *image, nacre_error *error);
void converter_close(converter *convert);

#endif
