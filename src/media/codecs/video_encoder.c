/* Every format that FFmpeg encodes: chooses the codec's settings, and converts each image to its pixels. */
#include "base/image.h"
#include "base/util.h"
#include "media/codecs/module.h"
#include "media/codecs/planes.h"
#include "media/codecs/sound_encoder.h"
#include "media/pixels.h"

#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

typedef struct video_encoder {
    encoder base;
    muxer mux;
    sound_encoder sound;
    AVCodecContext *codec;
    struct SwsContext *scaler;
    AVFrame *frame;
    int64_t frame_count;
} video_encoder;

static bool has_flag(enum AVPixelFormat pixels, uint64_t flag) {
    return av_pix_fmt_desc_get(pixels)->flags & flag;
}

/* ---- Frames ---- */

/* The codec may still hold the last one. */
static int prepare_frame(video_encoder *video) {
    AVFrame *frame = video->frame;
    const AVCodecContext *codec = video->codec;
    if (av_frame_is_writable(frame))
        return 0;
    av_frame_unref(frame);
    frame->format = codec->pix_fmt;
    frame->width = codec->width;
    frame->height = codec->height;
    frame->quality = codec->global_quality;
    frame->sample_aspect_ratio = codec->sample_aspect_ratio;
    frame->colorspace = codec->colorspace;
    frame->color_range = codec->color_range;
    frame->color_primaries = codec->color_primaries;
    frame->color_trc = codec->color_trc;
    return av_frame_get_buffer(frame, 0);
}

static int scale_image(video_encoder *video, const nacre_image *image) {
    const AVFrame *frame = video->frame;
    if (!video->scaler) {
        video->scaler = sws_getContext(image->width, image->height,
                                       image->format == NACRE_RGBA8 ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGBA64, frame->width,
                                       frame->height, frame->format,
                                       SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INP, NULL, NULL, NULL);
        if (!video->scaler)
            return AVERROR(ENOSYS);
        const int *matrix = sws_getCoefficients(frame->colorspace == AVCOL_SPC_BT709 ? SWS_CS_ITU709 : SWS_CS_ITU601);
        sws_setColorspaceDetails(video->scaler, matrix, 1, matrix, frame->color_range == AVCOL_RANGE_JPEG, 0, 1 << 16,
                                 1 << 16);
    }
    return sws_scale(video->scaler, (const uint8_t *[4]){image->pixels}, (int[4]){(int)image_stride(image)}, 0,
                     image->height, frame->data, frame->linesize);
}

static int convert_image(video_encoder *video, const nacre_image *image) {
    enum AVPixelFormat pixels = video->codec->pix_fmt;
    /* Visible pixels share their chroma with hidden ones. */
    if (video->base.keeps_alpha && av_pix_fmt_desc_get(pixels)->log2_chroma_w)
        pixels_bleed(image);
    if (image->format == NACRE_RGBA32F)
        planes_write_float(image, video->frame);
    else if (image->format == NACRE_RGBA8 && (pixels == AV_PIX_FMT_YUV420P || pixels == AV_PIX_FMT_YUVA420P) &&
             video->codec->colorspace == AVCOL_SPC_BT709 && video->codec->color_range == AVCOL_RANGE_MPEG)
        planes_write_yuv420(image, video->frame);
    else
        return scale_image(video, image);
    return 0;
}

static bool encode_picture(encoder *self, const nacre_image *image, nacre_error *error) {
    video_encoder *video = (video_encoder *)self;
    if (!muxer_check(&video->mux, prepare_frame(video), error) ||
        !muxer_check(&video->mux, convert_image(video, image), error))
        return false;
    video->frame->pts = video->frame_count++;
    return muxer_encode(&video->mux, video->codec, video->frame, error);
}

static bool encode_sound(encoder *self, const float *samples, size_t count, nacre_error *error) {
    return sound_encoder_write(&((video_encoder *)self)->sound, samples, count, error);
}

static bool finish(encoder *self, nacre_error *error) {
    video_encoder *video = (video_encoder *)self;
    return muxer_encode(&video->mux, video->codec, NULL, error) &&
           (!video->sound.codec || sound_encoder_finish(&video->sound, error)) && muxer_finish(&video->mux, error);
}

static void free_encoder(encoder *self) {
    video_encoder *video = (video_encoder *)self;
    sound_encoder_close(&video->sound);
    avcodec_free_context(&video->codec);
    muxer_close(&video->mux);
    sws_freeContext(video->scaler);
    av_frame_free(&video->frame);
    free(video);
}

/* ---- Settings ---- */

static const AVCodec *find_codec(const video_encoder *video, const file_format *format, const char *name,
                                 nacre_error *error) {
    const AVCodec *kind = avcodec_find_encoder_by_name(name ? name : format->codec);
    const AVFormatContext *container = video->mux.container;
    if (!kind || kind->type != AVMEDIA_TYPE_VIDEO)
        error_set(error, name ? NACRE_ERROR_ARGUMENT : NACRE_ERROR_UNSUPPORTED,
                  "this FFmpeg has no video encoder '%s'; `ffmpeg -encoders` lists them", name ? name : format->codec);
    else if (strcmp(kind->name, format->codec) != 0 &&
             (!container || avformat_query_codec(container->oformat, kind->id, FF_COMPLIANCE_NORMAL) == 0))
        error_set(error, NACRE_ERROR_ARGUMENT, "%s cannot hold what %s encodes", format->name, name);
    else
        return kind;
    return NULL;
}

/* Another codec than the format's own keeps its own defaults, and takes only a quality that was asked for. */
static void set_defaults(AVCodecContext *codec, const file_format *format, int quality) {
    bool usual_codec = strcmp(codec->codec->name, format->codec) == 0;
    const quality_scale *scale = &format->quality;
    if (usual_codec)
        av_set_options_string(codec, format->options, "=", ":");
    if (scale->option && (usual_codec || quality)) {
        double share = ((quality ? quality : scale->usual) - 1) / 99.0;
        av_opt_set_int(codec, scale->option, lrint(scale->worst + share * (scale->best - scale->worst)),
                       AV_OPT_SEARCH_CHILDREN);
    }
    if (usual_codec && quality == 100)
        av_set_options_string(codec, scale->perfect, "=", ":");
    /* VP8 cannot have both these hidden frames and alpha. */
    if (codec->codec_id == AV_CODEC_ID_VP8)
        av_opt_set_int(codec, "auto-alt-ref", 0, AV_OPT_SEARCH_CHILDREN);
    /* x265 has a log of its own. */
    av_opt_set(codec, "x265-params", "log-level=none", AV_OPT_SEARCH_CHILDREN);
}

static bool set_option(video_encoder *video, const char *text, nacre_error *error) {
    const char *equals = strchr(text, '=');
    if (!equals)
        return fail(error, NACRE_ERROR_ARGUMENT, "the codec option '%s' is not NAME=VALUE", text);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    const char *own_name = strcmp(name, "pix_fmt") == 0 ? "pixel_format" : name;
    int code = av_opt_set(video->codec, own_name, equals + 1, AV_OPT_SEARCH_CHILDREN);
    if (code == AVERROR_OPTION_NOT_FOUND && video->mux.container)
        code = av_opt_set(video->mux.container, name, equals + 1, AV_OPT_SEARCH_CHILDREN);
    const char *codec_name = video->codec->codec->name;
    if (code == AVERROR_OPTION_NOT_FOUND)
        return fail(error, NACRE_ERROR_ARGUMENT, "%s has no option '%s'; `ffmpeg -h encoder=%s` lists them", codec_name,
                    name, codec_name);
    return code >= 0 || fail(error, NACRE_ERROR_ARGUMENT, "'%s' is no value for the codec option %s", equals + 1, name);
}

/* YUV is tagged as what it is converted to: BT.709 in video, and JFIF's full-range BT.601 in a still. */
static void set_colour(AVCodecContext *codec, const file_format *format) {
    bool rgb = has_flag(codec->pix_fmt, AV_PIX_FMT_FLAG_RGB), video = format->kind == FORMAT_VIDEO;
    /* Their decoders know only BT.601, whatever the container says. */
    bool fixed = codec->codec_id == AV_CODEC_ID_VP8 || codec->codec_id == AV_CODEC_ID_MJPEG;
    codec->colorspace = rgb ? AVCOL_SPC_RGB : video && !fixed ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG;
    if (format->untagged)
        codec->colorspace = planes_guess_matrix(codec->width, codec->height);
    bool full = rgb || strncmp(av_get_pix_fmt_name(codec->pix_fmt), "yuvj", 4) == 0;
    codec->color_range = full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    if (video && !rgb) {
        codec->color_primaries = AVCOL_PRI_BT709;
        codec->color_trc = AVCOL_TRC_BT709;
        codec->chroma_sample_location = AVCHROMA_LOC_CENTER;
    }
}

/* Another codec than the format's own gets the nearest that it has to 4:2:0, with the format's alpha and depth. */
static enum AVPixelFormat choose_pixels(const AVCodec *kind, const file_format *format, bool deep) {
    enum AVPixelFormat usual = av_get_pix_fmt(deep && format->deep_pixels ? format->deep_pixels : format->pixels);
    if (!encoder_formats(kind) || strcmp(kind->name, format->codec) == 0)
        return usual;
    bool alpha = has_flag(usual, AV_PIX_FMT_FLAG_ALPHA);
    enum AVPixelFormat wanted = deep ? usual : alpha ? AV_PIX_FMT_YUVA420P : AV_PIX_FMT_YUV420P;
    return avcodec_find_best_pix_fmt_of_list(encoder_formats(kind), wanted, alpha, NULL);
}

static bool set_up_codec(video_encoder *video, const file_format *format, const nacre_writer_options *options,
                         nacre_error *error) {
    const AVCodec *kind = find_codec(video, format, options->codec, error);
    if (!kind)
        return false;
    if (!(video->codec = avcodec_alloc_context3(kind)) || !(video->frame = av_frame_alloc()))
        return fail_memory(error);
    AVCodecContext *codec = video->codec;
    codec->thread_count = 0;
    codec->pix_fmt = choose_pixels(kind, format, options->depth == 16);
    set_defaults(codec, format, options->quality);
    for (const char *const *option = options->codec_options; option && *option; option++)
        if (!set_option(video, *option, error))
            return false;
    if (!av_pix_fmt_desc_get(codec->pix_fmt))
        return fail(error, NACRE_ERROR_ARGUMENT, "the codec needs a pixel format");
    bool even = codec->codec_id == AV_CODEC_ID_H264 || codec->codec_id == AV_CODEC_ID_HEVC;
    codec->width = ROUND_UP(options->width, even ? 2 : 1);
    codec->height = ROUND_UP(options->height, even ? 2 : 1);
    codec->framerate = (AVRational){options->rate.numerator, options->rate.denominator};
    codec->time_base = av_inv_q(codec->framerate);
    codec->sample_aspect_ratio = (AVRational){1, 1};
    set_colour(codec, format);
    video->base.keeps_alpha = has_flag(codec->pix_fmt, AV_PIX_FMT_FLAG_ALPHA);
    return muxer_add(&video->mux, codec, error);
}

encoder *video_encoder_open(const file_format *format, const nacre_writer_options *options, output *out,
                            nacre_error *error) {
    video_encoder *video = calloc(1, sizeof *video);
    if (!video)
        return (void)fail_memory(error), NULL;
    video->base = (encoder){.picture = encode_picture, .sound = encode_sound, .finish = finish, .free = free_encoder};
    if (muxer_open(&video->mux, format, out, error) && set_up_codec(video, format, options, error) &&
        (!options->sound || sound_encoder_open(&video->sound, &video->mux, format->sound_codec, error)))
        return &video->base;
    free_encoder(&video->base);
    return NULL;
}
