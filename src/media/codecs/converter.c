#include "media/codecs/converter.h"

#include "base/error.h"
#include "base/image.h"
#include "media/codecs/planes.h"
#include "media/pixels.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/bprint.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>

/* ---- What a frame is ---- */

static bool has_flag(const AVFrame *frame, uint64_t flags) {
    return av_pix_fmt_desc_get(frame->format)->flags & flags;
}

static bool is_hdr(const AVFrame *frame) {
    return frame->color_trc == AVCOL_TRC_SMPTE2084 || frame->color_trc == AVCOL_TRC_ARIB_STD_B67;
}

/* The primaries of standard-definition video are too near to sRGB's for any player to convert them. */
static bool is_wide_gamut(const AVFrame *frame) {
    return (frame->color_primaries == AVCOL_PRI_BT2020 || frame->color_primaries == AVCOL_PRI_SMPTE431 ||
            frame->color_primaries == AVCOL_PRI_SMPTE432) &&
           !av_frame_get_side_data(frame, AV_FRAME_DATA_ICC_PROFILE);
}

static bool is_full_range(const AVFrame *frame) {
    bool grey = av_pix_fmt_desc_get(frame->format)->nb_components < 3;
    return frame->color_range == AVCOL_RANGE_JPEG || has_flag(frame, AV_PIX_FMT_FLAG_RGB) ||
           (grey && frame->color_range != AVCOL_RANGE_MPEG);
}

static enum AVColorSpace matrix_of(const converter *convert, const AVFrame *frame) {
    switch (frame->colorspace) {
    case AVCOL_SPC_BT709:
    case AVCOL_SPC_SMPTE240M: return AVCOL_SPC_BT709;
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL: return AVCOL_SPC_BT2020_NCL;
    case AVCOL_SPC_UNSPECIFIED:
        return convert->is_video ? planes_guess_matrix(frame->width, frame->height) : AVCOL_SPC_BT470BG;
    default: return AVCOL_SPC_BT470BG;
    }
}

static bool is_plain_video(const converter *convert, const AVFrame *frame) {
    return convert->is_video && convert->canvas.format == NACRE_RGBA8 && !is_hdr(frame) && !is_wide_gamut(frame) &&
           (frame->format == AV_PIX_FMT_YUV420P || frame->format == AV_PIX_FMT_YUVJ420P);
}

static bool is_resized(const layout *plan) {
    return plan->kept.width != plan->scaled.width || plan->kept.height != plan->scaled.height;
}

static nacre_format choose_format(const converter *convert, const AVFrame *frame, const layout *plan) {
    if (convert->view.rgba8 || is_hdr(frame) || av_pix_fmt_desc_get(frame->format)->comp[0].depth <= 8)
        return NACRE_RGBA8;
    bool floats = frame->format == AV_PIX_FMT_GBRPF32 || frame->format == AV_PIX_FMT_GBRAPF32;
    return floats && !is_resized(plan) ? NACRE_RGBA32F : NACRE_RGBA16;
}

/* ---- The filters ---- */

static void add_scale(AVBPrint *chain, const converter *convert, const AVFrame *frame, extent size,
                      const char *pixels) {
    enum AVColorSpace matrix = matrix_of(convert, frame);
    const char *name = matrix == AVCOL_SPC_BT709 ? "bt709" : matrix == AVCOL_SPC_BT2020_NCL ? "bt2020" : "bt601";
    const char *range = is_full_range(frame) ? "full" : "limited";
    av_bprintf(chain, ",scale=%d:%d:in_color_matrix=%s:in_range=%s", size.width, size.height, name, range);
    if (is_plain_video(convert, frame))
        av_bprintf(chain, ":out_color_matrix=%s:out_range=%s:flags=bicubic", name, range);
    else
        av_bprintf(chain, ":flags=bicubic+accurate_rnd+full_chroma_int+full_chroma_inp");
    av_bprintf(chain, ",format=%s", pixels);
}

/* Diffuse white is 203 nits (BT.2408), and the highlights up to 1000 nits roll off above the middle tones. */
static void add_colour(AVBPrint *chain, const AVFrame *frame) {
    int primaries = frame->color_primaries == AVCOL_PRI_UNSPECIFIED ? AVCOL_PRI_BT2020 : frame->color_primaries;
    av_bprintf(chain, ",zscale=min=gbr:m=gbr:rin=full:r=full:pin=%d:p=bt709", primaries);
    if (is_hdr(frame))
        av_bprintf(chain,
                   ":tin=%d:t=linear:npl=203,format=gbrpf32,tonemap=mobius:param=0.5:desat=0:peak=4.93,"
                   "zscale=tin=linear:t=iec61966-2-1,format=gbrp",
                   frame->color_trc);
    else
        av_bprintf(chain, ":tin=iec61966-2-1:t=iec61966-2-1");
}

static void add_conversion(AVBPrint *chain, const converter *convert, const AVFrame *frame, const layout *plan) {
    const char *pixels = convert->canvas.format == NACRE_RGBA8 ? "rgba" : "rgba64";
    bool alpha = has_flag(frame, AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL);
    bool recolour = is_hdr(frame) || is_wide_gamut(frame);
    if (is_plain_video(convert, frame)) {
        if (is_resized(plan))
            add_scale(chain, convert, frame, plan->scaled, av_get_pix_fmt_name(frame->format));
    } else if (convert->canvas.format == NACRE_RGBA32F) {
        av_bprintf(chain, ",format=gbrpf32|gbrapf32");
    } else if (alpha && is_resized(plan)) {
        /* Hidden colours must not seep into visible ones. */
        add_scale(chain, convert, frame, plan->kept, "gbrap16");
        av_bprintf(chain,
                   ",premultiply=inplace=1,scale=%d:%d:flags=bilinear+accurate_rnd,format=gbrap16,"
                   "unpremultiply=inplace=1",
                   plan->scaled.width, plan->scaled.height);
    } else {
        add_scale(chain, convert, frame, plan->scaled, !recolour ? pixels : alpha ? "gbrap16" : "gbrp16");
    }
    if (recolour && convert->canvas.format != NACRE_RGBA32F)
        add_colour(chain, frame);
    if (!is_plain_video(convert, frame) && convert->canvas.format != NACRE_RGBA32F)
        av_bprintf(chain, ",scale=flags=accurate_rnd+full_chroma_int+full_chroma_inp,format=%s", pixels);
}

/* Each filter starts with its comma. */
static void describe_filters(AVBPrint *chain, const converter *convert, const AVFrame *frame, const layout *plan) {
    if (plan->kept.width != frame->width || plan->kept.height != frame->height) {
        /* The offset keeps to whole samples of chroma. */
        const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
        av_bprintf(chain, ",crop=%d:%d:%d:%d:exact=1", plan->kept.width, plan->kept.height,
                   (frame->width - plan->kept.width) / 2 >> pixels->log2_chroma_w << pixels->log2_chroma_w,
                   (frame->height - plan->kept.height) / 2 >> pixels->log2_chroma_h << pixels->log2_chroma_h);
    }
    add_conversion(chain, convert, frame, plan);
    orientation turn = convert->seen.turn;
    av_bprintf(chain, "%s%s%s", turn.transpose ? ",transpose=cclock_flip" : "", turn.mirror ? ",hflip" : "",
               turn.flip ? ",vflip" : "");
}

static int build_graph(converter *convert, const AVFrame *frame, const char *filters) {
    char text[1024];
    snprintf(text, sizeof text, "buffer@in=video_size=%dx%d:pix_fmt=%d:time_base=1/1:pixel_aspect=1/1%s,buffersink@out",
             frame->width, frame->height, frame->format, filters);
    if (!(convert->graph = avfilter_graph_alloc()))
        return AVERROR(ENOMEM);
    AVFilterInOut *inputs = NULL, *outputs = NULL;
    int code = avfilter_graph_parse2(convert->graph, text, &inputs, &outputs);
    convert->entrance = avfilter_graph_get_filter(convert->graph, "buffer@in");
    convert->exit = avfilter_graph_get_filter(convert->graph, "buffersink@out");
    return code < 0 ? code : avfilter_graph_config(convert->graph, NULL);
}

static bool is_prepared(const converter *convert, const AVFrame *frame) {
    const AVFrame *sample = convert->sample;
    return sample && sample->width == frame->width && sample->height == frame->height &&
           sample->format == frame->format && sample->colorspace == frame->colorspace &&
           sample->color_range == frame->color_range && sample->color_trc == frame->color_trc &&
           sample->color_primaries == frame->color_primaries;
}

static int prepare(converter *convert, const AVFrame *frame) {
    converter_close(convert);
    if (!(convert->sample = av_frame_alloc()) || !(convert->filtered = av_frame_alloc()) ||
        av_frame_copy_props(convert->sample, frame) < 0)
        return AVERROR(ENOMEM);
    convert->sample->width = frame->width;
    convert->sample->height = frame->height;
    convert->sample->format = frame->format;
    layout plan = geometry_layout(convert->seen, frame, &convert->view);
    if (!convert->canvas.width)
        convert->canvas = (nacre_image){
            .width = plan.canvas.width, .height = plan.canvas.height, .format = choose_format(convert, frame, &plan)};
    convert->profile = profile_open(frame, convert->canvas.format);
    AVBPrint chain;
    av_bprint_init(&chain, 0, AV_BPRINT_SIZE_AUTOMATIC);
    describe_filters(&chain, convert, frame, &plan);
    return chain.len ? build_graph(convert, frame, chain.str) : 0;
}

void converter_close(converter *convert) {
    av_frame_free(&convert->sample);
    av_frame_free(&convert->filtered);
    avfilter_graph_free(&convert->graph);
    if (convert->profile)
        cmsDeleteTransform(convert->profile);
    convert->profile = NULL;
}

/* ---- Images ---- */

/* The bars of a contained picture are never written, and stay as they were allocated. */
static void draw(const converter *convert, const AVFrame *original, const AVFrame *frame, const nacre_image *image) {
    nacre_image inner = *image;
    inner.width = FFMIN(frame->width, image->width);
    inner.height = FFMIN(frame->height, image->height);
    inner.stride = image_stride(image);
    inner.pixels = image_row(image, (image->height - inner.height) / 2) +
                   (image->width - inner.width) / 2 * nacre_format_size(image->format);
    if (is_plain_video(convert, original))
        planes_read_yuv420(frame, matrix_of(convert, original), is_full_range(original), &inner);
    else if (image->format == NACRE_RGBA32F)
        planes_read_float(frame, &inner);
    else
        av_image_copy_plane(inner.pixels, (int)inner.stride, frame->data[0], frame->linesize[0],
                            inner.width * (int)nacre_format_size(image->format), inner.height);
    if (convert->profile)
        profile_apply(convert->profile, &inner);
    if (has_flag(original, AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL))
        pixels_bleed(&inner);
}

bool converter_run(converter *convert, AVFrame *frame, nacre_image *image, nacre_error *error) {
    int code = is_prepared(convert, frame) ? 0 : prepare(convert, frame);
    if (code >= 0 && convert->graph) {
        code = av_buffersrc_write_frame(convert->entrance, frame);
        if (code >= 0)
            code = av_buffersink_get_frame(convert->exit, convert->filtered);
    }
    if (code < 0) {
        converter_close(convert);
        return fail(error, NACRE_ERROR_INPUT, "cannot convert the pixels of %s: %s", convert->name, av_err2str(code));
    }
    if (!image->pixels)
        *image = convert->canvas;
    bool done = image->pixels || nacre_image_allocate(image, error);
    if (done)
        draw(convert, frame, convert->graph ? convert->filtered : frame, image);
    av_frame_unref(convert->filtered);
    return done;
}
