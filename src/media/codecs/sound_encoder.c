#include "media/codecs/sound_encoder.h"

#include <libavutil/opt.h>

enum { BITS_A_SECOND = 192000, PCM_FRAME_SAMPLES = 1024 };

static int open_converter(sound_encoder *sound) {
    AVCodecContext *codec = sound->codec;
    AVFrame *frame = sound->frame;
    frame->format = codec->sample_fmt;
    frame->nb_samples = codec->frame_size ? codec->frame_size : PCM_FRAME_SAMPLES;
    frame->ch_layout = codec->ch_layout;
    int code = av_frame_get_buffer(frame, 0);
    if (code >= 0)
        code = swr_alloc_set_opts2(&sound->converter, &codec->ch_layout, codec->sample_fmt, NACRE_SOUND_RATE,
                                   &codec->ch_layout, AV_SAMPLE_FMT_FLT, NACRE_SOUND_RATE, 0, NULL);
    return code < 0 ? code : swr_init(sound->converter);
}

bool sound_encoder_open(sound_encoder *sound, muxer *mux, const char *codec_name, nacre_error *error) {
    const AVCodec *kind = avcodec_find_encoder_by_name(codec_name);
    if (!kind)
        return fail(error, NACRE_ERROR_UNSUPPORTED, "%s needs the encoder %s, which this FFmpeg does not have",
                    mux->out->path, codec_name);
    sound->mux = mux;
    if (!(sound->codec = avcodec_alloc_context3(kind)) || !(sound->frame = av_frame_alloc()))
        return fail_memory(error);
    AVCodecContext *codec = sound->codec;
    codec->sample_fmt = encoder_formats(kind)[0];
    codec->sample_rate = NACRE_SOUND_RATE;
    codec->time_base = (AVRational){1, NACRE_SOUND_RATE};
    codec->ch_layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO;
    codec->bit_rate = BITS_A_SECOND;
    /* AAC's default coder searches several times as long, which pays only at low bit rates. Others lack the option. */
    av_opt_set(codec, "aac_coder", "fast", AV_OPT_SEARCH_CHILDREN);
    return muxer_add(mux, codec, error) && muxer_check(mux, open_converter(sound), error);
}

void sound_encoder_close(sound_encoder *sound) {
    avcodec_free_context(&sound->codec);
    swr_free(&sound->converter);
    av_frame_free(&sound->frame);
}

static bool encode_frame(sound_encoder *sound, nacre_error *error) {
    AVFrame *frame = sound->frame;
    const uint8_t *nothing_new[1] = {NULL};
    int code = av_frame_make_writable(frame);
    if (code >= 0)
        code = swr_convert(sound->converter, frame->data, frame->nb_samples, nothing_new, 0);
    frame->pts = sound->encoded;
    sound->encoded += frame->nb_samples;
    return muxer_check(sound->mux, code, error) && muxer_encode(sound->mux, sound->codec, frame, error);
}

bool sound_encoder_write(sound_encoder *sound, const float *samples, size_t count, nacre_error *error) {
    const uint8_t *planes[1] = {(const uint8_t *)samples};
    bool done = muxer_check(sound->mux, swr_convert(sound->converter, NULL, 0, planes, (int)count), error);
    sound->received += (int64_t)count;
    while (done && sound->received - sound->encoded >= sound->frame->nb_samples)
        done = encode_frame(sound, error);
    return done;
}

bool sound_encoder_finish(sound_encoder *sound, nacre_error *error) {
    sound->frame->nb_samples = (int)(sound->received - sound->encoded);
    return (!sound->frame->nb_samples || encode_frame(sound, error)) &&
           muxer_encode(sound->mux, sound->codec, NULL, error);
}
