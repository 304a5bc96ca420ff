/* Which way up a picture is, and how it is cut and scaled for a view. */
#ifndef NACRE_MEDIA_CODECS_GEOMETRY_H
#define NACRE_MEDIA_CODECS_GEOMETRY_H

#include <libavformat/avformat.h>
#include <nacre/media.h>

/* What sets a stored picture upright, in this order. */
typedef struct orientation {
    bool transpose, mirror, flip;
} orientation;

typedef struct extent {
    int width, height;
} extent;

/* A picture as it is meant to be seen. */
typedef struct shape {
    orientation turn;
    extent upright; /* in square pixels */
} shape;

typedef struct layout {
    extent kept;   /* the middle of the stored frame */
    extent scaled; /* what that becomes, before it is turned */
    extent canvas; /* the image in whose middle it then lies */
} layout;

shape geometry_shape(AVFormatContext *container, AVStream *stream, AVFrame *frame);
layout geometry_layout(shape seen, const AVFrame *frame, const nacre_view *view);

#endif
