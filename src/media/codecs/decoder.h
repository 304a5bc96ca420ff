/* Turns one track's packets into frames. */
#ifndef NACRE_MEDIA_CODECS_DECODER_H
#define NACRE_MEDIA_CODECS_DECODER_H

#include "media/codecs/demuxer.h"

#include <libavcodec/avcodec.h>

typedef struct decoder {
    demuxer *source; /* borrowed */
    track_kind track;
    AVCodecContext *codec;
    AVPacket *packet;
    bool has_begun;
    int suspicion;       /* above 0 for a few frames after a damaged one */
    int orientation;     /* of a PNG, as EXIF numbers it; or 0 */
    nacre_error failure; /* of the source; reported after the frames that came before it */
} decoder;

/* The caller calls decoder_close() whatever the result, which leaves the decoder zeroed. */
bool decoder_open(decoder *coder, demuxer *source, track_kind track, nacre_error *error);
void decoder_close(decoder *coder);

/* `horizon` is as for demuxer_read(). */
read_result decoder_read(decoder *coder, double horizon, AVFrame *frame, nacre_error *error);

/* In seconds on the file's own clock, or `otherwise` where the frame has no time. */
double decoder_time(const decoder *coder, const AVFrame *frame, double otherwise);

#endif
