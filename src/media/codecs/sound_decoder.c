#include "media/codecs/sound_decoder.h"

#include "base/util.h"

#include <libavutil/opt.h>

enum {
    HISTORY = NACRE_SOUND_RATE,
    JITTER = NACRE_SOUND_RATE / 100, /* a timestamp that is off by less is only rounded */
    LOOK_AHEAD_SECONDS = 10,         /* into a pipe, whose pictures pile up while its sound is sought */
};

bool sound_decoder_open(sound_decoder *sound, demuxer *source, double origin, nacre_error *error) {
    *sound = (sound_decoder){.origin = origin};
    if (!(sound->decoded = av_frame_alloc()) || !(sound->converted = av_frame_alloc()) ||
        !(sound->converter = swr_alloc()))
        return fail_memory(error);
    return decoder_open(&sound->coder, source, TRACK_SOUND, error);
}

void sound_decoder_close(sound_decoder *sound) {
    decoder_close(&sound->coder);
    swr_free(&sound->converter);
    av_frame_free(&sound->decoded);
    av_frame_free(&sound->converted);
    free(sound->window);
    *sound = (sound_decoder){0};
}

/* With NULL, takes what the resampler still holds. */
static int convert(sound_decoder *sound, const AVFrame *frame) {
    AVFrame *converted = sound->converted;
    av_frame_unref(converted);
    converted->format = AV_SAMPLE_FMT_FLT;
    converted->sample_rate = NACRE_SOUND_RATE;
    converted->ch_layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO;
    if (!frame && !swr_is_initialized(sound->converter))
        return 0;
    int code = swr_is_initialized(sound->converter) ? swr_convert_frame(sound->converter, converted, frame)
                                                    : AVERROR_INPUT_CHANGED;
    if (code != AVERROR_INPUT_CHANGED || !frame)
        return code;
    /* Scaling the mix to a sum of 1 keeps more channels from clipping. Mono needs the root of 2 to keep its level. */
    swr_close(sound->converter);
    av_opt_set_double(sound->converter, "rematrix_maxval", 1, 0);
    av_opt_set_double(sound->converter, "rematrix_volume", frame->ch_layout.nb_channels == 1 ? M_SQRT2 : 1, 0);
    return swr_convert_frame(sound->converter, converted, frame);
}

/* Where the frame's first converted sample belongs. */
static int64_t place(sound_decoder *sound, const AVFrame *frame) {
    double time = decoder_time(&sound->coder, frame, NAN);
    if (isnan(sound->origin))
        sound->origin = time;
    int64_t follows = sound->converted_start + sound->converted->nb_samples;
    if (isnan(time))
        return follows;
    bool first = !swr_is_initialized(sound->converter);
    int64_t stamped = llrint((time - sound->origin) * NACRE_SOUND_RATE) -
                      (first ? 0 : swr_get_delay(sound->converter, NACRE_SOUND_RATE));
    return first || llabs(stamped - follows) > JITTER ? stamped : follows;
}

static read_result decode(sound_decoder *sound, int64_t until, nacre_error *error) {
    const demuxer *source = sound->coder.source;
    double horizon = source->seekable || isnan(sound->origin)
                         ? INFINITY
                         : sound->origin + (double)until / NACRE_SOUND_RATE + LOOK_AHEAD_SECONDS;
    read_result result = decoder_read(&sound->coder, horizon, sound->decoded, error);
    if (result != READ_DONE && result != READ_END)
        return result;
    sound->ended = result == READ_END;
    AVFrame *frame = sound->ended ? NULL : sound->decoded;
    if (frame && frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
    sound->converted_start = frame ? place(sound, frame) : sound->converted_start + sound->converted->nb_samples;
    int code = convert(sound, frame);
    sound->is_ahead = code >= 0;
    if (code < 0)
        error_set(error, NACRE_ERROR_INPUT, "cannot convert the sound of %s: %s", source->name, av_err2str(code));
    return code < 0 ? READ_FAILED : READ_DONE;
}

static void forget_before(sound_decoder *sound, int64_t first) {
    if (first - sound->start < HISTORY)
        return;
    if (first < sound->end)
        memmove(sound->window, sound->window + 2 * (first - sound->start), (sound->end - first) * sizeof(float[2]));
    sound->start = first;
    sound->end = MAX_OF(sound->end, first);
}

/* Lengthens the window to `until`, with the converted frame where that reaches and with silence before it. */
static bool extend(sound_decoder *sound, int64_t until, nacre_error *error) {
    if (until <= sound->end)
        return true;
    size_t needed = until - sound->start;
    if (needed > sound->capacity) {
        float *longer = reallocarray(sound->window, 2 * needed, sizeof(float[2]));
        if (!longer)
            return fail_memory(error);
        sound->window = longer;
        sound->capacity = 2 * needed;
    }
    int64_t from = MIN_OF(MAX_OF(sound->converted_start, sound->end), until);
    memset(sound->window + 2 * (sound->end - sound->start), 0, (from - sound->end) * sizeof(float[2]));
    if (from < until)
        memcpy(sound->window + 2 * (from - sound->start),
               (const float *)sound->converted->data[0] + 2 * (from - sound->converted_start),
               (until - from) * sizeof(float[2]));
    sound->end = until;
    return true;
}

static bool fill(sound_decoder *sound, int64_t until, nacre_error *error) {
    while (sound->end < until && (sound->is_ahead || !sound->ended)) {
        read_result result = sound->is_ahead ? READ_DONE : decode(sound, until, error);
        if (result != READ_DONE)
            return result != READ_FAILED;
        sound->is_ahead = sound->converted_start >= until;
        if (!extend(sound, sound->is_ahead ? until : sound->converted_start + sound->converted->nb_samples, error))
            return false;
    }
    return true;
}

bool sound_decoder_read(sound_decoder *sound, int64_t first, size_t count, float *samples, nacre_error *error) {
    int64_t until = first + (int64_t)count;
    forget_before(sound, first - HISTORY);
    if (!fill(sound, until, error))
        return false;
    memset(samples, 0, count * sizeof(float[2]));
    int64_t from = MAX_OF(first, sound->start), to = MIN_OF(until, sound->end);
    if (from < to)
        memcpy(samples + 2 * (from - first), sound->window + 2 * (from - sound->start), (to - from) * sizeof(float[2]));
    return true;
}
