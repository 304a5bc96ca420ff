#include "media/codecs/muxer.h"

#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 18 };

#if LIBAVFORMAT_VERSION_MAJOR < 61
typedef uint8_t written_byte;
#else
typedef const uint8_t written_byte;
#endif

bool muxer_check(const muxer *mux, int code, nacre_error *error) {
    if (mux->write_failure.status != NACRE_OK)
        return fail(error, mux->write_failure.status, "%s", mux->write_failure.message);
    return code >= 0 || fail(error, NACRE_ERROR_OUTPUT, "cannot encode %s: %s", mux->out->path, av_err2str(code));
}

static int write_bytes(void *opaque, written_byte *bytes, int size) {
    muxer *mux = opaque;
    return output_write(mux->out, bytes, size, &mux->write_failure) ? size : AVERROR(EIO);
}

static int64_t seek_bytes(void *opaque, int64_t offset, int whence) {
    const muxer *mux = opaque;
    return whence == AVSEEK_SIZE ? AVERROR(ENOSYS) : lseek(mux->out->file, offset, whence);
}

static int open_container(muxer *mux, const file_format *format) {
    /* Moving an MP4's index to the front reads the file again, by this name. */
    bool seekable = mux->out->temporary;
    char *url = av_asprintf("file:%s", seekable ? mux->out->temporary : "");
    int code = url ? avformat_alloc_output_context2(&mux->container, NULL, format->container, url) : AVERROR(ENOMEM);
    av_free(url);
    if (code < 0)
        return code;
    uint8_t *buffer = av_malloc(BUFFER_BYTES);
    if (buffer)
        mux->container->pb =
            avio_alloc_context(buffer, BUFFER_BYTES, 1, mux, NULL, write_bytes, seekable ? seek_bytes : NULL);
    if (!mux->container->pb) {
        av_free(buffer);
        return AVERROR(ENOMEM);
    }
    /* The same frames give the same file, without random identifiers. */
    mux->container->flags |= AVFMT_FLAG_BITEXACT;
    const char *options = seekable ? format->file_options : format->pipe_options;
    return av_set_options_string(mux->container->priv_data, options, "=", ":");
}

bool muxer_open(muxer *mux, const file_format *format, output *out, nacre_error *error) {
    mux->out = out;
    if (!(mux->packet = av_packet_alloc()))
        return fail_memory(error);
    return !format->container || muxer_check(mux, open_container(mux, format), error);
}

void muxer_close(muxer *mux) {
    if (mux->container && mux->container->pb) {
        av_freep(&mux->container->pb->buffer);
        avio_context_free(&mux->container->pb);
    }
    avformat_free_context(mux->container);
    av_packet_free(&mux->packet);
}

const int *encoder_formats(const AVCodec *kind) {
    bool video = kind->type == AVMEDIA_TYPE_VIDEO;
#if LIBAVCODEC_VERSION_INT < AV_VERSION_INT(61, 13, 100)
    return video ? (const int *)kind->pix_fmts : (const int *)kind->sample_fmts;
#else
    const void *formats = NULL;
    enum AVCodecConfig list = video ? AV_CODEC_CONFIG_PIX_FORMAT : AV_CODEC_CONFIG_SAMPLE_FORMAT;
    avcodec_get_supported_config(NULL, kind, list, 0, &formats, NULL);
    return formats;
#endif
}

bool muxer_add(muxer *mux, AVCodecContext *codec, nacre_error *error) {
    if (mux->container && mux->container->oformat->flags & AVFMT_GLOBALHEADER)
        codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    int code = avcodec_open2(codec, NULL, NULL);
    if (code < 0)
        return fail(error, NACRE_ERROR_OUTPUT, "cannot encode %s: %s does not accept this size, rate or options (%s)",
                    mux->out->path, codec->codec ? codec->codec->name : avcodec_get_name(codec->codec_id),
                    av_err2str(code));
    if (!mux->container)
        return true;
    AVStream *stream = avformat_new_stream(mux->container, NULL);
    if (!stream)
        return fail_memory(error);
    codec->opaque = stream;
    stream->time_base = codec->time_base;
    stream->avg_frame_rate = codec->framerate;
    stream->sample_aspect_ratio = codec->sample_aspect_ratio;
    return muxer_check(mux, avcodec_parameters_from_context(stream->codecpar, codec), error);
}

static bool write_packet(muxer *mux, const AVCodecContext *codec, nacre_error *error) {
    AVPacket *packet = mux->packet;
    if (!mux->container)
        return output_write(mux->out, packet->data, packet->size, error) && output_end_picture(mux->out, error);
    if (!mux->started && !muxer_check(mux, avformat_write_header(mux->container, NULL), error))
        return false;
    mux->started = true;
    const AVStream *stream = codec->opaque;
    packet->stream_index = stream->index;
    if (codec->codec_type == AVMEDIA_TYPE_VIDEO)
        packet->duration = 1;
    av_packet_rescale_ts(packet, codec->time_base, stream->time_base);
    return muxer_check(mux, av_interleaved_write_frame(mux->container, packet), error);
}

bool muxer_encode(muxer *mux, AVCodecContext *codec, const AVFrame *frame, nacre_error *error) {
    int code = avcodec_send_frame(codec, frame);
    while (code >= 0 && (code = avcodec_receive_packet(codec, mux->packet)) >= 0) {
        bool written = is_cancelled(mux->out->cancel) ? fail_cancelled(error) : write_packet(mux, codec, error);
        av_packet_unref(mux->packet);
        if (!written)
            return false;
    }
    return code == AVERROR(EAGAIN) || code == AVERROR_EOF || muxer_check(mux, code, error);
}

bool muxer_finish(muxer *mux, nacre_error *error) {
    return !mux->started || muxer_check(mux, av_write_trailer(mux->container), error);
}
