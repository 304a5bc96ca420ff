#include "media/codecs/video_decoder.h"

enum { USUAL_RATE = 30, HIGHEST_USUAL_RATE = 60 };

/* Matroska stores 60000/1001 as nanoseconds, which come back as 19001/317. */
static AVRational snap_to_television(AVRational rate) {
    double whole = round(av_q2d(rate) * 1.001);
    return whole < 1000 && fabs(whole / 1.001 / av_q2d(rate) - 1) < 1e-5 ? (AVRational){(int)whole * 1000, 1001} : rate;
}

/* Where the rate varies, FFmpeg's guess is a grid that fits every frame, which may be as fine as 90,000 a second. */
static AVRational choose_rate(const demuxer *source) {
    AVStream *stream = source->streams[TRACK_PICTURE];
    AVRational grid = av_guess_frame_rate(source->container, stream, NULL);
    double mean = stream->avg_frame_rate.num > 0 ? av_q2d(stream->avg_frame_rate) : 0;
    if (source->is_picture)
        return (AVRational){USUAL_RATE, 1};
    if (grid.num > 0 && grid.den > 0 && (av_q2d(grid) <= HIGHEST_USUAL_RATE || av_q2d(grid) < 1.1 * mean))
        return snap_to_television(grid);
    return (AVRational){mean > 0 ? (int)av_clipd(round(mean), 1, HIGHEST_USUAL_RATE) : USUAL_RATE, 1};
}

/* A phone appends previews and gain maps to a photo, which would be taken for more frames. */
static read_result read_next(video_decoder *video) {
    const demuxer *source = video->coder.source;
    if (source->is_picture && source->seekable && !demuxer_is(source, "mjpeg"))
        return READ_END;
    read_result result = deinterlacer_read(&video->fields, &video->coder, video->next, &video->failure);
    bool appended = result == READ_DONE ? video->next->width != video->frame->width
                                        : video->start == 0 && video->failure.status == NACRE_ERROR_INPUT;
    return source->is_picture && appended ? READ_END : result;
}

static double duration_of(const video_decoder *video) {
#if LIBAVUTIL_VERSION_MAJOR < 58
    int64_t ticks = video->frame->pkt_duration;
#else
    int64_t ticks = video->frame->duration;
#endif
    return (double)ticks * av_q2d(video->coder.codec->pkt_timebase);
}

void video_decoder_advance(video_decoder *video) {
    av_frame_unref(video->frame);
    av_frame_move_ref(video->frame, video->next);
    video->start = video->end;
    video->next_result = read_next(video);
    double period = 1 / av_q2d(video->rate);
    if (video->coder.source->is_picture)
        video->end = video->start + period;
    else if (video->next_result == READ_DONE)
        video->end = fmax(video->start, decoder_time(&video->coder, video->next, video->start + period));
    else
        video->end = video->start + (duration_of(video) > 0 ? duration_of(video) : period);
}

bool video_decoder_open(video_decoder *video, demuxer *source, double time, nacre_error *error) {
    *video = (video_decoder){.rate = choose_rate(source)};
    if (!(video->frame = av_frame_alloc()) || !(video->next = av_frame_alloc()))
        return fail_memory(error);
    const AVStream *stream = source->streams[TRACK_PICTURE];
    /* Without an index, a seek would land between key frames, or lose count of the time. */
    if (isfinite(time) && demuxer_is(source, "mov,matroska,avi,image2"))
        av_seek_frame(source->container, stream->index, (int64_t)av_clipd(time / av_q2d(stream->time_base), 0, 1e18),
                      AVSEEK_FLAG_BACKWARD);
    if (!decoder_open(&video->coder, source, TRACK_PICTURE, error) ||
        deinterlacer_read(&video->fields, &video->coder, video->next, error) != READ_DONE)
        return false;
    video->end = source->is_picture ? 0 : decoder_time(&video->coder, video->next, 0);
    video_decoder_advance(video);
    return true;
}

void video_decoder_close(video_decoder *video) {
    deinterlacer_close(&video->fields);
    decoder_close(&video->coder);
    av_frame_free(&video->frame);
    av_frame_free(&video->next);
}
