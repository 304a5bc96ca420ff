#include "media/codecs/decoder.h"

#include "base/limits.h"
#include "media/codecs/stills.h"

/* The frame that was stored last is among this many that are shown last. */
enum { REORDERED_FRAMES = 4 };

/* Only libvpx decodes the alpha of a WebM. */
static const AVCodec *choose_codec(const AVStream *stream) {
    enum AVCodecID id = stream->codecpar->codec_id;
    const AVCodec *kind = NULL;
    if ((id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9) && av_dict_get(stream->metadata, "alpha_mode", NULL, 0))
        kind = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    return kind ? kind : avcodec_find_decoder(id);
}

static bool holds_pictures(const demuxer *source) {
    return source->is_picture || source->is_sequence;
}

bool decoder_open(decoder *coder, demuxer *source, track_kind track, nacre_error *error) {
    const AVStream *stream = source->streams[track];
    *coder = (decoder){.source = source, .track = track};
    if (!(coder->codec = avcodec_alloc_context3(choose_codec(stream))) || !(coder->packet = av_packet_alloc()))
        return fail_memory(error);
    AVCodecContext *codec = coder->codec;
    int code = avcodec_parameters_to_context(codec, stream->codecpar);
    codec->pkt_timebase = stream->time_base;
    codec->max_pixels = (int64_t)LIMIT_PICTURE_SIDE * LIMIT_PICTURE_SIDE;
    /* A video plays on through a blemish, but half a photo is of no use. TIFF's decoder would object to new tags. */
    if (holds_pictures(source) && codec->codec_id != AV_CODEC_ID_TIFF)
        codec->err_recognition = AV_EF_EXPLODE;
    if (!source->is_picture && track == TRACK_PICTURE)
        codec->thread_count = 0;
    if (code >= 0)
        code = avcodec_open2(codec, NULL, NULL);
    if (code < 0)
        return fail(error, NACRE_ERROR_INPUT, "cannot decode the %s in %s: %s", avcodec_get_name(codec->codec_id),
                    source->name, av_err2str(code));
    return demuxer_want(source, track, error);
}

void decoder_close(decoder *coder) {
    avcodec_free_context(&coder->codec);
    av_packet_free(&coder->packet);
    *coder = (decoder){0};
}

static read_result explain(const decoder *coder, int code, nacre_error *error) {
    const demuxer *source = coder->source;
    if (coder->failure.status != NACRE_OK)
        (void)fail_like(error, &coder->failure);
    else if (code == AVERROR_EOF && !coder->suspicion && (coder->has_begun || coder->track == TRACK_SOUND))
        return READ_END;
    else if (code == AVERROR(ENOMEM))
        (void)fail_memory(error);
    else if (code == AVERROR_PATCHWELCOME)
        error_set(error, NACRE_ERROR_INPUT, "cannot read %s: FFmpeg does not decode this kind of %s", source->name,
                  avcodec_get_name(coder->codec->codec_id));
    else if (coder->codec->codec_id == AV_CODEC_ID_WEBP)
        error_set(error, NACRE_ERROR_INPUT,
                  "cannot read %s: it is cut short, damaged, or an animated WebP, which FFmpeg does not decode",
                  source->name);
    else if (coder->has_begun || coder->codec->width)
        error_set(error, NACRE_ERROR_INPUT, "cannot read %s: it is cut short or damaged", source->name);
    else
        error_set(error, NACRE_ERROR_INPUT, "cannot read %s: it is cut short, damaged, or over %d pixels on a side",
                  source->name, LIMIT_PICTURE_SIDE);
    return READ_FAILED;
}

/* A recording may start in the middle of a group of pictures, and an MP3 may end in tags that are taken for sound. */
static bool is_harmless(const decoder *coder, int code) {
    return code == AVERROR_INVALIDDATA && !holds_pictures(coder->source) &&
           (!coder->has_begun || coder->track == TRACK_SOUND);
}

/* A video that ends on a damaged frame was cut in the middle of it. */
static void note_frame(decoder *coder, AVFrame *frame) {
    coder->has_begun = true;
    bool damaged = coder->track == TRACK_PICTURE && frame->decode_error_flags;
    coder->suspicion = damaged ? REORDERED_FRAMES : FFMAX(coder->suspicion - 1, 0);
    if (coder->orientation)
        av_dict_set_int(&frame->metadata, "Orientation", coder->orientation, 0);
}

static int send_packet(decoder *coder) {
    if (coder->codec->codec_id == AV_CODEC_ID_PNG && !coder->has_begun)
        coder->orientation = png_orientation(coder->packet);
    /* An empty packet would mean the end. */
    int code = coder->packet->size ? avcodec_send_packet(coder->codec, coder->packet) : 0;
    av_packet_unref(coder->packet);
    return code;
}

read_result decoder_read(decoder *coder, double horizon, AVFrame *frame, nacre_error *error) {
    for (;;) {
        int code = avcodec_receive_frame(coder->codec, frame);
        if (code >= 0) {
            note_frame(coder, frame);
            return READ_DONE;
        }
        if (code == AVERROR(EAGAIN)) {
            read_result result = demuxer_read(coder->source, coder->track, horizon, coder->packet, &coder->failure);
            if (result == READ_NOT_YET)
                return result;
            code = result == READ_DONE ? send_packet(coder) : avcodec_send_packet(coder->codec, NULL);
        }
        if (code < 0 && !is_harmless(coder, code))
            return explain(coder, code, error);
    }
}

double decoder_time(const decoder *coder, const AVFrame *frame, double otherwise) {
    if (frame->best_effort_timestamp == AV_NOPTS_VALUE)
        return otherwise;
    return (double)frame->best_effort_timestamp * av_q2d(coder->codec->pkt_timebase);
}
