#include "media/codecs/video_reader.h"

/* Seconds. Decoding through less than the first is as quick as skipping, and reading through less than the second is as
 * quick as a seek. */
static const double SKIP_SECONDS = 2, SEEK_SECONDS = 10;

/* ---- The decoding thread ---- */

static bool make_slot(video_reader *reader, slot *next, nacre_error *error) {
    video_decoder *video = &reader->video;
    next->start = video->start - reader->origin;
    next->end = video->end - reader->origin;
    next->last = video->next_result == READ_END;
    if (next->last && !reader->source->is_picture)
        next->end = reader->duration > 0 ? reader->duration : demuxer_length(reader->source, reader->origin);
    return converter_run(&reader->convert, video->frame, &next->image, error);
}

/* NULL once the thread should stop. */
static slot *wait_for_room(video_reader *reader, double *wanted) {
    pthread_mutex_lock(&reader->lock);
    while (reader->made - reader->taken == SLOT_COUNT && !reader->stopping)
        pthread_cond_wait(&reader->changed, &reader->lock);
    slot *next = reader->stopping ? NULL : &reader->slots[reader->made % SLOT_COUNT];
    /* The pixels that the caller gave back last are the likeliest to be in the processor's cache. */
    if (next)
        FFSWAP(nacre_image, next->image, reader->slots[(reader->taken + SLOT_COUNT - 1) % SLOT_COUNT].image);
    *wanted = reader->wanted;
    pthread_mutex_unlock(&reader->lock);
    return next;
}

static void report_step(video_reader *reader, bool made, bool failed) {
    pthread_mutex_lock(&reader->lock);
    reader->made += made;
    reader->failed = failed;
    pthread_cond_signal(&reader->changed);
    pthread_mutex_unlock(&reader->lock);
}

/* Where the very last frame is damaged, nobody would ask for a time after the one before it. */
static bool hides_damage(const video_reader *reader) {
    const video_decoder *video = &reader->video;
    return video->next_result == READ_FAILED && reader->duration > 0 &&
           video->end - reader->origin + video->period / 2 >= reader->duration;
}

static void *decode_all(void *argument) {
    video_reader *reader = argument;
    video_decoder *video = &reader->video;
    double wanted = 0;
    for (slot *next; (next = wait_for_room(reader, &wanted)); video_decoder_advance(video)) {
        if (!hides_damage(reader) && (video->end - reader->origin > wanted || video->next_result == READ_END)) {
            bool made = make_slot(reader, next, &reader->failure);
            report_step(reader, made, !made);
        }
        if (video->next_result == READ_FAILED && !reader->failed) {
            reader->failure = video->failure;
            report_step(reader, false, true);
        }
        if (reader->failed || video->next_result == READ_END)
            break;
    }
    return NULL;
}

static void stop_thread(video_reader *reader) {
    if (!reader->running)
        return;
    pthread_mutex_lock(&reader->lock);
    reader->stopping = true;
    pthread_cond_signal(&reader->changed);
    pthread_mutex_unlock(&reader->lock);
    pthread_join(reader->thread, NULL);
    reader->running = reader->stopping = reader->failed = reader->has_given = false;
    reader->made = reader->taken = 0;
}

/* ---- Going to a time ---- */

static bool rewind_video(video_reader *reader, nacre_error *error) {
    video_decoder_close(&reader->video);
    demuxer *source = demuxer_open(&reader->source->options, error);
    if (!source)
        return false;
    demuxer_free(reader->source);
    reader->source = source;
    bool done = source->streams[TRACK_PICTURE]
                    ? video_decoder_open(&reader->video, source, error)
                    : fail(error, NACRE_ERROR_INPUT, "%s has changed while it was being read", source->name);
    if (!done)
        video_decoder_close(&reader->video);
    return done;
}

/* Brings the decoder to a frame at or before `time`, from which it gives the frames of a whole run. Every seek is made
 * by a decoder that has seen the start of the file, and never one that has seen what lies after that time. A key frame
 * that is too late, or at which decoding cannot start, is given up for one further back. */
static bool go_to(video_reader *reader, double time, nacre_error *error) {
    video_decoder *video = &reader->video;
    time += reader->origin;
    if ((!video->frame || video->start > time) && !rewind_video(reader, error))
        return false;
    /* Deinterlacing a frame takes the one before it. */
    double before = fmin(time, reader->origin + reader->duration) - 2 * video->period, back = 0;
    int failures = 0;
    while (!reader->cannot_resume && video->next_result == READ_DONE && before - back - video->start > SKIP_SECONDS) {
        bool by_index =
            !reader->has_jumps && (before - back - video->start > SEEK_SECONDS || reader->source->is_sequence);
        double from = video->start;
        bool resumed = video_decoder_skip(video, before - back, by_index);
        if (resumed && (video->start == from || video->end <= time))
            return true;
        if (!rewind_video(reader, error))
            return false;
        failures += !resumed;
        back = fmax(4 * back, 0.5);
    }
    reader->cannot_resume |= failures > 1;
    return true;
}

static bool start_at(video_reader *reader, double time, nacre_error *error) {
    if (reader->has_moved && !reader->source->seekable)
        return fail(error, NACRE_ERROR_INPUT, "cannot go back in %s, which is a pipe", reader->source->name);
    stop_thread(reader);
    reader->has_moved = true;
    if (reader->source->seekable && !go_to(reader, time, error))
        return false;
    reader->wanted = time;
    return (reader->running = start_quiet_thread(&reader->thread, decode_all, reader, error));
}

/* ---- Pictures ---- */

/* NULL where the video is damaged before `time`. */
static const slot *take_slot(video_reader *reader, double time) {
    const slot *found = NULL;
    pthread_mutex_lock(&reader->lock);
    reader->wanted = time;
    while (!found && (reader->taken < reader->made || !reader->failed)) {
        const slot *next = &reader->slots[reader->taken % SLOT_COUNT];
        if (reader->taken == reader->made) {
            pthread_cond_wait(&reader->changed, &reader->lock);
        } else if (time < next->end || next->last) {
            found = next;
        } else {
            reader->taken++;
            reader->has_given = false;
            pthread_cond_signal(&reader->changed);
        }
    }
    pthread_mutex_unlock(&reader->lock);
    return found;
}

/* A frame that comes a little late, by rounding or by a camera's jitter, still belongs to the time that is nearest. */
static double tolerance(const video_reader *reader) {
    nacre_rate asked = reader->convert.view.rate;
    double rate = asked.numerator > 0 ? (double)asked.numerator / FFMAX(asked.denominator, 1) : 0;
    return 0.45 / fmax(rate, av_q2d(reader->source->rate));
}

static bool needs_seek(const video_reader *reader, double time) {
    if (!reader->has_given)
        return !reader->running || time < reader->wanted;
    const slot *given = &reader->slots[reader->taken % SLOT_COUNT];
    return time < given->start || (reader->source->seekable && !given->last && time > given->end + 2 * SKIP_SECONDS);
}

static const slot *find_slot(video_reader *reader, double time, nacre_error *error) {
    if (!reader->moving) {
        if (!reader->has_given && !make_slot(reader, reader->slots, error))
            return NULL;
        converter_close(&reader->convert);
        video_decoder_close(&reader->video);
        return reader->slots;
    }
    if (needs_seek(reader, time) && !start_at(reader, time, error))
        return NULL;
    const slot *found = take_slot(reader, time);
    if (!found)
        (void)fail_like(error, &reader->failure);
    return found;
}

bool video_reader_read(video_reader *reader, double time, nacre_picture *picture, nacre_error *error) {
    time = fmax(time, 0) + (reader->moving ? tolerance(reader) : 0);
    const slot *found = find_slot(reader, time, error);
    if (!found)
        return false;
    *picture = (nacre_picture){found->image, !reader->has_given, reader->moving && time >= found->end};
    reader->has_given = true;
    return true;
}

void video_reader_close(video_reader *reader) {
    stop_thread(reader);
    converter_close(&reader->convert);
    video_decoder_close(&reader->video);
    demuxer_free(reader->source);
    for (int index = 0; index < SLOT_COUNT; index++)
        free(reader->slots[index].image.pixels);
}
