#include "media/codecs/converter.h"

#include "base/error.h"
#include "base/image.h"
#include "media/codecs/planes.h"
#include "media/pixels.h"

#include <libavutil/bprint.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>

static const char EXACT_SCALING[] = "bicubic+accurate_rnd+full_chroma_int+full_chroma_inp";

/* ---- What a frame is ---- */

static bool has_flag(const AVFrame *frame, uint64_t flags) {
    return av_pix_fmt_desc_get(frame->format)->flags & flags;
}

static bool has_alpha(const AVFrame *frame) {
    return has_flag(frame, AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL);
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

/* What planes_read_yuv420() takes. */
static bool is_plain_video(const converter *convert, const AVFrame *frame) {
    if (convert->working.format == NACRE_RGBA16)
        return convert->is_video && frame->format == AV_PIX_FMT_YUV420P10;
    return convert->is_video && convert->working.format == NACRE_RGBA8 &&
           (frame->format == AV_PIX_FMT_YUV420P || frame->format == AV_PIX_FMT_YUVJ420P);
}

static bool is_resized(const layout *plan) {
    return plan->kept.width != plan->scaled.width || plan->kept.height != plan->scaled.height;
}

static nacre_format choose_working_format(const AVFrame *frame, const layout *plan) {
    if ((frame->format == AV_PIX_FMT_GBRPF32 || frame->format == AV_PIX_FMT_GBRAPF32) && !is_resized(plan))
        return NACRE_RGBA32F;
    return av_pix_fmt_desc_get(frame->format)->comp[0].depth > 8 || gamut_is_needed(frame) ? NACRE_RGBA16 : NACRE_RGBA8;
}

/* Tone mapping leaves no more than 8 bits' worth, and they are quicker to sample. */
static nacre_format choose_canvas_format(const converter *convert, const AVFrame *frame) {
    bool shallow = gamut_is_hdr(frame) || av_pix_fmt_desc_get(frame->format)->comp[0].depth <= 8;
    return convert->view.rgba8 || shallow ? NACRE_RGBA8 : convert->working.format;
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
        av_bprintf(chain, ":flags=%s", EXACT_SCALING);
    av_bprintf(chain, ",format=%s", pixels);
}

static void add_conversion(AVBPrint *chain, const converter *convert, const AVFrame *frame, const layout *plan) {
    const char *pixels = convert->working.format == NACRE_RGBA8 ? "rgba" : "rgba64";
    if (is_plain_video(convert, frame)) {
        if (is_resized(plan))
            add_scale(chain, convert, frame, plan->scaled, av_get_pix_fmt_name(frame->format));
    } else if (convert->working.format == NACRE_RGBA32F) {
        av_bprintf(chain, ",format=gbrpf32|gbrapf32");
    } else if (has_alpha(frame) && is_resized(plan)) {
        /* Hidden colours must not seep into visible ones. */
        add_scale(chain, convert, frame, plan->kept, "gbrap16");
        av_bprintf(chain, ",premultiply=inplace=1,scale=%d:%d:flags=bilinear+accurate_rnd,format=gbrap16",
                   plan->scaled.width, plan->scaled.height);
        av_bprintf(chain, ",unpremultiply=inplace=1,scale=flags=%s,format=%s", EXACT_SCALING, pixels);
    } else {
        add_scale(chain, convert, frame, plan->scaled, pixels);
    }
}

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
    extent inner = convert->seen.turn.transpose ? (extent){plan.scaled.height, plan.scaled.width} : plan.scaled;
    convert->working =
        (nacre_image){.width = inner.width, .height = inner.height, .format = choose_working_format(frame, &plan)};
    if (!convert->canvas.width)
        convert->canvas = (nacre_image){
            .width = plan.canvas.width, .height = plan.canvas.height, .format = choose_canvas_format(convert, frame)};
    convert->profile = profile_open(frame, convert->working.format);
    if ((convert->working.format != convert->canvas.format && !nacre_image_allocate(&convert->working, NULL)) ||
        (convert->working.format == NACRE_RGBA16 && gamut_is_needed(frame) && !(convert->mapping = gamut_open(frame))))
        return AVERROR(ENOMEM);
    AVBPrint chain;
    av_bprint_init(&chain, 0, AV_BPRINT_SIZE_AUTOMATIC);
    describe_filters(&chain, convert, frame, &plan);
    return chain.len ? filter_chain_open(&convert->chain, frame, chain.str) : 0;
}

void converter_close(converter *convert) {
    av_frame_free(&convert->sample);
    av_frame_free(&convert->filtered);
    avfilter_graph_free(&convert->chain.graph);
    if (convert->profile)
        cmsDeleteTransform(convert->profile);
    free(convert->mapping);
    free(convert->working.pixels);
    convert->profile = NULL;
    convert->mapping = NULL;
    convert->working.pixels = NULL;
}

/* ---- Images ---- */

static void draw_colours(const converter *convert, const AVFrame *original, const AVFrame *frame,
                         const nacre_image *image) {
    if (is_plain_video(convert, original))
        planes_read_yuv420(frame, matrix_of(convert, original), is_full_range(original), image);
    else if (image->format == NACRE_RGBA32F)
        planes_read_float(frame, image);
    else
        av_image_copy_plane(image->pixels, (int)image_stride(image), frame->data[0], frame->linesize[0],
                            image->width * (int)nacre_format_size(image->format), image->height);
    if (convert->profile)
        profile_apply(convert->profile, image);
    if (convert->mapping)
        gamut_apply(convert->mapping, image);
}

/* The bars of a contained picture are never written, and stay as they were allocated. */
static void draw(const converter *convert, const AVFrame *original, const AVFrame *frame, const nacre_image *canvas) {
    const nacre_image *working = &convert->working;
    nacre_image inner = {.width = working->width, .height = working->height, image_stride(canvas), canvas->format};
    inner.pixels = image_row(canvas, (canvas->height - inner.height) / 2) +
                   (canvas->width - inner.width) / 2 * nacre_format_size(canvas->format);
    draw_colours(convert, original, frame, working->pixels ? working : &inner);
    if (working->pixels)
        nacre_image_copy(working, &inner, NULL);
    if (has_alpha(original))
        pixels_bleed(&inner);
}

bool converter_run(converter *convert, AVFrame *frame, nacre_image *image, nacre_error *error) {
    int code = is_prepared(convert, frame) ? 0 : prepare(convert, frame);
    if (code >= 0 && convert->chain.graph) {
        code = av_buffersrc_write_frame(convert->chain.entrance, frame);
        if (code >= 0)
            code = av_buffersink_get_frame(convert->chain.exit, convert->filtered);
    }
    if (code < 0) {
        converter_close(convert);
        return fail(error, NACRE_ERROR_INPUT, "cannot convert the pixels of %s: %s", convert->name, av_err2str(code));
    }
    if (!image->pixels)
        *image = convert->canvas;
    bool done = image->pixels || nacre_image_allocate(image, error);
    if (done)
        draw(convert, frame, convert->chain.graph ? convert->filtered : frame, image);
    av_frame_unref(convert->filtered);
    return done;
}
