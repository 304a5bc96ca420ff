#include "media/codecs/geometry.h"

#include "base/limits.h"
#include "base/util.h"

/* From FFmpeg 6.1 on, decoders copy the stream's matrix to each frame. */
static const int32_t *find_matrix(const AVStream *stream, const AVFrame *frame) {
    const AVFrameSideData *data = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (data)
        return (const int32_t *)data->data;
#if LIBAVFORMAT_VERSION_INT < AV_VERSION_INT(60, 15, 100)
    return (const int32_t *)av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#else
    (void)stream;
    return NULL;
#endif
}

static orientation find_orientation(const AVStream *stream, const AVFrame *frame) {
    /* It takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). */
    const int32_t *m = find_matrix(stream, frame);
    if (m && llabs(m[0]) >= llabs(m[1]))
        return (orientation){false, m[0] < 0, m[4] < 0};
    if (m)
        return (orientation){true, m[3] < 0, m[1] < 0};
    /* WebP and PNG have only the EXIF tag. */
    static const orientation by_tag[] = {
        [2] = {0, 1, 0}, [3] = {0, 1, 1}, [4] = {0, 0, 1}, [5] = {1, 0, 0},
        [6] = {1, 1, 0}, [7] = {1, 1, 1}, [8] = {1, 0, 1},
    };
    const AVDictionaryEntry *tag = av_dict_get(frame->metadata, "Orientation", NULL, 0);
    unsigned long number = tag ? strtoul(tag->value, NULL, 10) : 0;
    return by_tag[number < COUNT_OF(by_tag) ? number : 0];
}

static extent turned(extent size, orientation turn) {
    return turn.transpose ? (extent){size.height, size.width} : size;
}

static extent scaled(extent size, double across, double down) {
    return (extent){(int)av_clipd(round(size.width * across), 1, LIMIT_PICTURE_SIDE),
                    (int)av_clipd(round(size.height * down), 1, LIMIT_PICTURE_SIDE)};
}

shape geometry_shape(AVFormatContext *container, AVStream *stream, AVFrame *frame) {
    AVRational pixel = av_guess_sample_aspect_ratio(container, stream, frame);
    orientation turn = find_orientation(stream, frame);
    extent square = scaled((extent){frame->width, frame->height}, pixel.num > 0 ? av_q2d(pixel) : 1, 1);
    return (shape){turn, turned(square, turn)};
}

layout geometry_layout(shape seen, const AVFrame *frame, const nacre_view *view) {
    extent stored = turned((extent){frame->width, frame->height}, seen.turn);
    bool fitted = view->fit != NACRE_FIT_NONE && view->width > 0 && view->height > 0;
    extent target = fitted ? scaled((extent){view->width, view->height}, 1, 1) : seen.upright;
    /* How many times wider the picture's shape is than the target's. */
    double wider = (double)seen.upright.width * target.height / ((double)seen.upright.height * target.width);
    double across = fmin(1, 1 / wider), down = fmin(1, wider);

    layout made = {stored, target, target};
    if (view->fit == NACRE_FIT_COVER || view->fit == NACRE_FIT_CROP)
        made.kept = scaled(stored, across, down);
    if (view->fit == NACRE_FIT_CONTAIN)
        made.scaled = scaled(target, fmin(1, wider), fmin(1, 1 / wider));
    extent cropped = scaled(seen.upright, across, down);
    if (view->fit == NACRE_FIT_CROP && cropped.width <= 2 * target.width)
        made.scaled = made.canvas = cropped;
    made.kept = turned(made.kept, seen.turn);
    made.scaled = turned(made.scaled, seen.turn);
    return made;
}
