/* A track's sound by sample number, placed by its timestamps, so that gaps and late starts stay in step. */
#ifndef NACRE_MEDIA_CODECS_SOUND_DECODER_H
#define NACRE_MEDIA_CODECS_SOUND_DECODER_H

#include "media/codecs/decoder.h"

#include <libswresample/swresample.h>

typedef struct sound_decoder {
    decoder coder;
    double origin; /* the time of sample 0, on the file's own clock; NAN for wherever the sound begins */
    SwrContext *converter;
    AVFrame *decoded, *converted;
    bool is_ahead; /* `converted` comes after a gap, and is not in the window yet */
    int64_t converted_start;
    bool ended;

    float *window; /* the samples from `start` up to `end` */
    int64_t start, end;
    size_t capacity;
} sound_decoder;

/* The caller calls sound_decoder_close() whatever the result, which leaves the decoder zeroed. */
bool sound_decoder_open(sound_decoder *sound, demuxer *source, double origin, nacre_error *error);
void sound_decoder_close(sound_decoder *sound);

/* Samples before `start` have been forgotten, and come out as silence. */
bool sound_decoder_read(sound_decoder *sound, int64_t first, size_t count, float *samples, nacre_error *error);

#endif
