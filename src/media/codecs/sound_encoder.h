/* Cuts a stream of samples into the frames that a sound codec wants. */
#ifndef NACRE_MEDIA_CODECS_SOUND_ENCODER_H
#define NACRE_MEDIA_CODECS_SOUND_ENCODER_H

#include "media/codecs/muxer.h"

#include <libswresample/swresample.h>

typedef struct sound_encoder {
    muxer *mux;
    AVCodecContext *codec;
    SwrContext *converter; /* also holds the samples that do not fill a frame yet */
    AVFrame *frame;
    int64_t received, encoded;
} sound_encoder;

/* The caller zeroes the encoder first, and calls sound_encoder_close() whatever the result. */
bool sound_encoder_open(sound_encoder *sound, muxer *mux, const char *codec_name, nacre_error *error);
void sound_encoder_close(sound_encoder *sound);
bool sound_encoder_write(sound_encoder *sound, const float *samples, size_t count, nacre_error *error);
bool sound_encoder_finish(sound_encoder *sound, nacre_error *error);

#endif
