/* The writer: a ring of frames between the caller, who draws them, and a thread that encodes them. */
#include "base/floats.h"
#include "base/image.h"
#include "base/limits.h"
#include "base/sized.h"
#include "media/codecs.h"
#include "media/dither.h"
#include "media/pixels.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* One being drawn, one being encoded, and one to absorb their uneven pace. */
enum { SLOT_COUNT = 3 };

typedef struct slot {
    nacre_image image;
    float *sound;
    size_t sound_count;
} slot;

struct nacre_writer {
    char *path;
    output out;
    cancellation cancel;
    encoder *encoder;
    bool one_picture, has_sound;
    double background[4];
    slot slots[SLOT_COUNT];
    bool has_lent; /* the image of the slot at `submitted` */

    pid_t owner; /* the process that has the thread */
    pthread_t thread;
    bool running;
    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t changed;
    int64_t submitted, encoded;
    bool ending, failed;
    nacre_error failure; /* the thread's own until `failed` is set */
};

/* ---- Raw frames, which need no codec ---- */

typedef struct raw_encoder {
    encoder base;
    output *out;
} raw_encoder;

static bool write_raw(encoder *self, const nacre_image *image, nacre_error *error) {
    output *out = ((raw_encoder *)self)->out;
    return output_write(out, image->pixels, image_stride(image) * image->height, error) &&
           output_end_picture(out, error);
}

static void free_raw(encoder *self) {
    free(self);
}

static encoder *open_raw(const nacre_writer_options *options, output *out, nacre_error *error) {
    raw_encoder *raw = malloc(sizeof *raw);
    if (!raw)
        return (void)fail_memory(error), NULL;
    bool deep = (options->depth ? options->depth : options->source_depth) > 8;
    raw->out = out;
    raw->base = (encoder){.picture = write_raw,
                          .free = free_raw,
                          .takes = deep ? NACRE_RGBA16 : NACRE_RGBA8,
                          .depth = deep ? 16 : 8,
                          .keeps_alpha = true};
    return &raw->base;
}

/* ---- The encoding thread ---- */

static bool encode_slot(nacre_writer *writer, slot *next) {
    encoder *coder = writer->encoder;
    if (is_cancelled(&writer->cancel))
        return fail_cancelled(&writer->failure);
    if (coder->background && !coder->lays_over)
        nacre_image_lay_over(&next->image, coder->background);
    nacre_image image =
        next->image.format == coder->takes || coder->dithers ? next->image : dither_narrow(&next->image);
    size_t sound_count = next->sound_count;
    next->sound_count = 0;
    return coder->picture(coder, &image, &writer->failure) &&
           (!sound_count || coder->sound(coder, next->sound, sound_count, &writer->failure));
}

/* NULL once there will be no more. */
static slot *wait_for_slot(nacre_writer *writer) {
    pthread_mutex_lock(&writer->lock);
    while (writer->encoded == writer->submitted && !writer->ending)
        pthread_cond_wait(&writer->changed, &writer->lock);
    slot *next = writer->encoded < writer->submitted ? &writer->slots[writer->encoded % SLOT_COUNT] : NULL;
    pthread_mutex_unlock(&writer->lock);
    return next;
}

static void report_step(nacre_writer *writer, bool succeeded) {
    pthread_mutex_lock(&writer->lock);
    writer->encoded++;
    writer->failed = !succeeded;
    pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
}

static bool complete_file(nacre_writer *writer) {
    encoder *coder = writer->encoder;
    if (is_cancelled(&writer->cancel))
        return fail_cancelled(&writer->failure);
    if (!writer->encoded)
        return fail(&writer->failure, NACRE_ERROR_ARGUMENT, "%s would have no frame", writer->path);
    return (!coder->finish || coder->finish(coder, &writer->failure)) && output_commit(&writer->out, &writer->failure);
}

static void *encode_all(void *argument) {
    nacre_writer *writer = argument;
    for (slot *next; !writer->failed && (next = wait_for_slot(writer));)
        report_step(writer, encode_slot(writer, next));
    if (!writer->failed)
        report_step(writer, complete_file(writer));
    return NULL;
}

static void end_thread(nacre_writer *writer) {
    if (!writer->running)
        return;
    pthread_mutex_lock(&writer->lock);
    writer->ending = true;
    pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    pthread_join(writer->thread, NULL);
    writer->running = false;
}

/* ---- The caller's side ---- */

static bool check_options(const file_format *format, const nacre_writer_options *options, nacre_error *error) {
    if (options->width < 1 || options->height < 1)
        return fail(error, NACRE_ERROR_ARGUMENT, "a picture cannot be %dx%d", options->width, options->height);
    if (options->width > LIMIT_PICTURE_SIDE || options->height > LIMIT_PICTURE_SIDE)
        return fail(error, NACRE_ERROR_LIMIT, "%dx%d is past the limit of %d pixels on a side", options->width,
                    options->height, LIMIT_PICTURE_SIDE);
    if (options->rate.numerator < 1 || options->rate.denominator < 1)
        return fail(error, NACRE_ERROR_ARGUMENT, "the frame rate must be above 0");
    if (options->quality < 0 || options->quality > 100)
        return fail(error, NACRE_ERROR_ARGUMENT, "the quality must be from 1 to 100");
    /* Another codec has depths of its own, which its encoder checks. */
    bool is_for_codec = options->codec && options->depth >= 8 && options->depth <= 16;
    if (options->depth && !is_for_codec && !format_has_depth(format, options->depth))
        return fail(error, NACRE_ERROR_ARGUMENT, "%s cannot have a depth of %d bits", format->name, options->depth);
    if (!format->codec && (options->codec || (options->codec_options && *options->codec_options)))
        return fail(error, NACRE_ERROR_ARGUMENT, "%s has no codec to choose or to give options to", format->name);
    return true;
}

static bool open_encoder(nacre_writer *writer, const file_format *format, const nacre_writer_options *options,
                         nacre_error *error) {
    if (format->kind == FORMAT_RAW)
        return (writer->encoder = open_raw(options, &writer->out, error));
    const codecs *table = codecs_load(writer->path, error);
    return table && (writer->encoder = table->open_encoder(format, options, &writer->out, error));
}

/* The encoder of a format with sound has listed the source's streams itself. */
static void list_losses(encoder *coder, const nacre_output_info *info, const nacre_writer_options *options) {
    if (options->source && !info->has_sound && nacre_reader_describe(options->source)->has_sound)
        left_out_add(&coder->lost, "the sound");
    if (options->tags && !coder->keeps_tags)
        left_out_add(&coder->lost, "the colour tags");
    if (options->source_depth > coder->depth)
        left_out_add(&coder->lost, "%d of the %d bits of depth", options->source_depth - coder->depth,
                     options->source_depth);
}

static bool set_up(nacre_writer *writer, const char *path, nacre_writer_options options, nacre_error *error) {
    nacre_output_info info;
    if (!nacre_output_describe(path, options.format, &info, error))
        return false;
    const file_format *format = format_find(path, options.format, error);
    if (!options.rate.numerator)
        options.rate.numerator = 30;
    if (!options.rate.denominator)
        options.rate.denominator = 1;
    options.sound = options.sound && info.has_sound;
    if (!(writer->path = strdup(path)))
        return fail_memory(error);
    writer->out = (output){writer->path, info.sequence, options.first_frame, .cancel = &writer->cancel};
    if (!check_options(format, &options, error) || !output_open(&writer->out, error) ||
        !open_encoder(writer, format, &options, error))
        return false;

    writer->one_picture = info.still && !info.sequence && writer->out.temporary;
    writer->has_sound = options.sound;
    writer->encoder->background = options.background || !writer->encoder->keeps_alpha ? writer->background : NULL;
    memcpy(writer->background, options.background ? options.background : (double[4]){0, 0, 0, 1}, sizeof(double[4]));
    if (!writer->encoder->keeps_alpha) {
        for (int channel = 0; channel < 3; channel++)
            writer->background[channel] *= writer->background[3];
        writer->background[3] = 1;
    }
    list_losses(writer->encoder, &info, &options);
    nacre_format drawn =
        options.dither && writer->encoder->takes == NACRE_RGBA8 ? NACRE_RGBA16 : writer->encoder->takes;
    for (int index = 0; index < SLOT_COUNT; index++)
        writer->slots[index].image = (nacre_image){.width = options.width, .height = options.height, .format = drawn};
    return (writer->running = start_quiet_thread(&writer->thread, encode_all, writer, error));
}

nacre_writer *nacre_writer_open_sized(const char *path, const nacre_writer_options *options, nacre_error *error,
                                      size_t options_size) {
    USE_DEFAULT_FLOATS;
    nacre_writer_options whole;
    if (!SIZED_READ(whole, options, error))
        return NULL;
    nacre_writer *writer = malloc(sizeof *writer);
    if (!writer)
        return (void)fail_memory(error), NULL;
    *writer = (nacre_writer){.cancel.caller = whole.canceller,
                             .owner = getpid(),
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .changed = PTHREAD_COND_INITIALIZER};
    if (set_up(writer, path, whole, error))
        return writer;
    nacre_writer_free(writer);
    return NULL;
}

void nacre_writer_free(nacre_writer *writer) {
    if (!writer)
        return;
    /* A forked child has a copy of the writer as it was in the middle of some step, and none of its threads. The file
     * is the parent's, so the child only lets go of it. */
    if (writer->owner != getpid()) {
        output_abandon(&writer->out);
        return;
    }
    writer->cancel.closing = true;
    end_thread(writer);
    if (writer->encoder)
        writer->encoder->free(writer->encoder);
    output_close(&writer->out);
    for (int index = 0; index < SLOT_COUNT; index++) {
        free(writer->slots[index].image.pixels);
        free(writer->slots[index].sound);
    }
    free(writer->path);
    free(writer);
}

static bool check_owner(const nacre_writer *writer, nacre_error *error) {
    return writer->owner == getpid() ||
           fail(error, NACRE_ERROR_ARGUMENT, "%s is being written by the process that this one was forked from",
                writer->path);
}

static bool wait_for_room(nacre_writer *writer, nacre_error *error) {
    if (!check_owner(writer, error))
        return false;
    if (!writer->running)
        return fail(error, NACRE_ERROR_ARGUMENT, "%s is already finished", writer->path);
    if (writer->one_picture && writer->submitted)
        return fail(error, NACRE_ERROR_ARGUMENT, "%s holds one picture; a sequence is named like frame%%04d.png",
                    writer->path);
    pthread_mutex_lock(&writer->lock);
    while (!writer->failed && writer->submitted - writer->encoded == SLOT_COUNT)
        pthread_cond_wait(&writer->changed, &writer->lock);
    bool failed = writer->failed;
    pthread_mutex_unlock(&writer->lock);
    return !failed || fail_like(error, &writer->failure);
}

/* The pixels that were encoded last are the likeliest to be in the processor's cache. And while the encoder keeps up,
 * the other slots need none. */
static void take_warmest_image(nacre_writer *writer, nacre_image *image) {
    pthread_mutex_lock(&writer->lock);
    nacre_image *warmest = &writer->slots[(writer->encoded + SLOT_COUNT - 1) % SLOT_COUNT].image;
    pthread_mutex_unlock(&writer->lock);
    const nacre_image other = *image;
    *image = *warmest;
    *warmest = other;
}

const nacre_image *nacre_writer_next(nacre_writer *writer, nacre_error *error) {
    if (!wait_for_room(writer, error))
        return NULL;
    nacre_image *image = &writer->slots[writer->submitted % SLOT_COUNT].image;
    if (!writer->has_lent)
        take_warmest_image(writer, image);
    writer->has_lent = true;
    if (!image->pixels && !nacre_image_allocate(image, error))
        return NULL;
    return image;
}

bool nacre_writer_sound(nacre_writer *writer, const float *samples, size_t count, nacre_error *error) {
    if (!writer->has_sound || !count)
        return true;
    if (!wait_for_room(writer, error))
        return false;
    slot *open = &writer->slots[writer->submitted % SLOT_COUNT];
    float *longer = reallocarray(open->sound, open->sound_count + count, sizeof(float[2]));
    if (!longer)
        return fail_memory(error);
    memcpy(longer + 2 * open->sound_count, samples, count * sizeof(float[2]));
    open->sound = longer;
    open->sound_count += count;
    return true;
}

void nacre_writer_submit(nacre_writer *writer) {
    writer->has_lent = false;
    pthread_mutex_lock(&writer->lock);
    writer->submitted++;
    pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
}

bool nacre_writer_finish(nacre_writer *writer, nacre_error *error) {
    if (!check_owner(writer, error))
        return false;
    end_thread(writer);
    return !writer->failed || fail_like(error, &writer->failure);
}

const char *nacre_writer_left_out(const nacre_writer *writer) {
    const char *text = writer->encoder->lost.text;
    return *text ? text : NULL;
}

bool nacre_image_write_sized(const char *path, const nacre_image *image, const nacre_writer_options *options,
                             nacre_error *error, size_t options_size) {
    USE_DEFAULT_FLOATS;
    nacre_writer_options whole;
    if (!SIZED_READ(whole, options, error))
        return false;
    whole.width = image->width;
    whole.height = image->height;
    nacre_writer *writer = nacre_writer_open(path, &whole, error);
    const nacre_image *frame = writer ? nacre_writer_next(writer, error) : NULL;
    bool done = frame && nacre_image_copy(image, frame, error);
    if (done)
        nacre_writer_submit(writer);
    done = done && nacre_writer_finish(writer, error);
    nacre_writer_free(writer);
    return done;
}
