/* A track's frames, each with the span of time for which it shows. */
#ifndef NACRE_MEDIA_CODECS_VIDEO_DECODER_H
#define NACRE_MEDIA_CODECS_VIDEO_DECODER_H

#include "media/codecs/deinterlacer.h"

typedef struct video_decoder {
    decoder coder;
    deinterlacer fields;
    AVRational rate;
    AVFrame *frame;
    double start, end; /* on the file's own clock */

    /* A frame's end is known only from the one after it. */
    AVFrame *next;
    read_result next_result;
    nacre_error failure;
} video_decoder;

/* Leaves the first frame in `frame`. With a finite `time`, tries to skip to a frame shortly before that time,
 * and may land after it. The caller calls video_decoder_close() whatever the result. */
bool video_decoder_open(video_decoder *video, demuxer *source, double time, nacre_error *error);
void video_decoder_close(video_decoder *video);

/* Moves on by a frame. Only while `next_result` is READ_DONE. */
void video_decoder_advance(video_decoder *video);

#endif
