/* Which node goes to which input of an effect, how it is fitted, and what the effect sees and hears of it. */
#include "base/util.h"
#include "job/effect_node.h"
#include "job/file_node.h"
#include "job/job.h"
#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>

static const nacre_effect_info *info_of(const effect_node *self) {
    return &self->loaded.effect->info;
}

/* Whether a wire brings pictures from a child that belongs to the effect. */
static bool is_own_child(const wire *link) {
    return link->child && !link->is_clip;
}

static bool carries_sound(const wire *link) {
    return !link->child || file_node_is_sound(link->child);
}

static bool takes_lut(const effect_node *self, size_t input) {
    return self->loaded.effect->inputs[input].is_lut;
}

/* Whether its texels are a layout of data, which fitting would destroy. */
static bool is_never_fitted(const effect_node *self, const wire *link) {
    const source *file = file_node_source(link->child);
    return info_of(self)->inputs[link->input].shape != NACRE_SHAPE_2D || takes_lut(self, link->input) ||
           (file && file->is_lut);
}

/* ---- Wiring ---- */

static bool is_wired(const effect_node *self, size_t input) {
    for (size_t index = 0; index < self->wire_count; index++)
        if (self->wires[index].input == input)
            return true;
    return false;
}

static bool is_required(const nacre_input *input) {
    return !input->optional && !input->file && !input->sound;
}

/* Required inputs come first, and those for sound last, so that a picture does not land in one. */
static size_t find_free_input(const effect_node *self) {
    const nacre_effect_info *info = info_of(self);
    for (int rank = 0; rank < 3; rank++)
        for (size_t index = 0; index < info->input_count; index++)
            if ((is_required(&info->inputs[index]) ? 0 : 1 + info->inputs[index].sound) == rank &&
                !is_wired(self, index))
                return index;
    return NO_INDEX;
}

/* The first image input, unless that would leave a required one empty: a Shadertoy shader may have noise on its first
 * channel and the picture on its second. */
static size_t find_chain_input(const effect_node *self, size_t unnamed_count) {
    const nacre_effect_info *info = info_of(self);
    size_t first = effect_find_image_input(info, 0), required = 0;
    for (size_t index = 0; index < info->input_count; index++)
        required += is_required(&info->inputs[index]) && !is_wired(self, index);
    size_t chosen =
        first == NO_INDEX || is_wired(self, first) || required > unnamed_count ? find_free_input(self) : first;
    return chosen != NO_INDEX && !info->inputs[chosen].sound ? chosen : NO_INDEX;
}

/* `inputs` is an object of names and nodes, or a list of nodes that may each have the key `input`. */
static bool list_entries(const place *inputs, arena *pool, place **entries, size_t *count, nacre_error *error) {
    bool is_object = json_is_object(inputs->json);
    if (inputs->json && !is_object && !json_is_array(inputs->json))
        return fail_at(inputs, error, "must be an object of names and nodes, or a list of nodes");
    *count = is_object ? json_object_size(inputs->json) : json_array_size(inputs->json);
    if (!(*entries = ARENA_NEW(pool, place, *count)))
        return fail_memory(error);
    void *item = json_object_iter(inputs->json);
    for (size_t index = 0; index < *count; index++, item = json_object_iter_next(inputs->json, item))
        (*entries)[index] = is_object ? place_member(inputs, json_object_iter_key(item)) : place_item(inputs, index);
    return true;
}

static bool wire_by_name(effect_node *self, const place *entry, wire *link, nacre_error *error) {
    const char *name = entry->key;
    size_t input = 0;
    if (!name && !read_text(entry, "input", &name, error))
        return false;
    if (!name)
        return true;
    if (!nacre_find_input(info_of(self), name, &input, error))
        return blame(entry, error);
    if (is_wired(self, input))
        return fail_at(entry, error, "the input '%s' is given twice", name);
    link->input = input;
    return true;
}

static bool fail_without_room(const effect_node *self, const place *entry, nacre_error *error) {
    const nacre_effect_info *info = info_of(self);
    const char *name =
        json_string_value(json_is_string(entry->json) ? entry->json : json_object_get(entry->json, "file"));
    const char *path = name ? job_path(self->base.job, name, NULL) : NULL;
    return fail_at(entry, error, "%s has no%s image input for %s", info->name, info->input_count ? " other" : "",
                   path ? path : "this node");
}

/* `links` has a wire for each entry. Names are served first, then the node before in a chain, then the rest. */
static bool choose_inputs(effect_node *self, const place *entries, size_t count, wire *links, nacre_error *error) {
    size_t unnamed_count = 0;
    for (size_t index = 0; index < count; index++) {
        if (!wire_by_name(self, &entries[index], &links[index], error))
            return false;
        unnamed_count += links[index].input == NO_INDEX;
    }
    if (self->previous && (self->wires[0].input = find_chain_input(self, unnamed_count)) == NO_INDEX)
        return fail_at(self->base.at, error, "%s has no image input for the picture before it", info_of(self)->name);
    for (size_t index = 0; index < count; index++)
        if (links[index].input == NO_INDEX && (links[index].input = find_free_input(self)) == NO_INDEX)
            return fail_without_room(self, &entries[index], error);
    return true;
}

static bool check_lut(const effect_node *self, const wire *link, nacre_error *error) {
    const nacre_effect_info *info = info_of(self);
    const source *file = file_node_source(link->child);
    if (takes_lut(self, link->input))
        return file ? input_check_lut(self->loaded.effect, link->input, file->info.width, file->info.height, error)
                    : fail(error, NACRE_ERROR_ARGUMENT, "a LUT comes from a file");
    /* A shader that marks no input for a LUT may still read one, but no built-in effect does. */
    bool marks_luts = false;
    for (size_t index = 0; index < info->input_count; index++)
        marks_luts |= takes_lut(self, index);
    return !file || !file->is_lut || (info->file_count && !marks_luts) ||
           fail(error, NACRE_ERROR_ARGUMENT, "%s is a LUT, and the input '%s' takes a picture; use lut=%s with grade",
                file->label, info->inputs[link->input].name, file->label);
}

static bool read_child(effect_node *self, const place *entry, wire *link, nacre_error *error) {
    const nacre_input *input = &info_of(self)->inputs[link->input];
    child_rules rules = {&self->base, entry->key ? NULL : (const char *[]){"input", NULL}, .for_sound = input->sound};
    if (!(link->child = node_read(self->base.job, entry, &rules, error)))
        return false;
    if (input->sound && !file_node_is_sound(link->child))
        return fail_at(entry, error, "the input '%s' takes a file of sound", input->name);
    if (input->shape != NACRE_SHAPE_2D && (!file_node_source(link->child) || carries_sound(link)))
        return fail_at(entry, error, "the input '%s' is not flat, and takes only a file of pictures", input->name);
    if (!check_lut(self, link, error))
        return blame(entry, error);
    /* A texture for an effect later in a chain says nothing about the size of the job. */
    bool gives_size = !is_never_fitted(self, link) && (!self->previous || link->child->first_video);
    node_inherit(&self->base, link->child, gives_size);
    return true;
}

/* A bare Shadertoy shader does not say which channel is meant for sound, so music takes the first that may be. */
static bool takes_music(const effect_node *self, size_t index) {
    const nacre_input *input = &info_of(self)->inputs[index];
    return !self->hears && self->base.job->has_sound_entries && is_required(input) && input->shape == NACRE_SHAPE_2D &&
           !self->loaded.effect->inputs[index].is_named && strncmp(input->name, "iChannel", strlen("iChannel")) == 0;
}

static bool wire_the_rest(effect_node *self, nacre_error *error) {
    const nacre_effect *effect = self->loaded.effect;
    self->hears = effect->info.hears_sound;
    for (size_t index = 0; index < effect->info.input_count; index++) {
        const nacre_input *input = &effect->info.inputs[index];
        wire added = {.input = index, .is_own_picture = input->file};
        if (is_wired(self, index))
            continue;
        if (input->file && !(added.child = file_node_create(&self->base, input->file, input->sound, error)))
            return false;
        if (input->file || takes_music(self, index))
            self->wires[self->wire_count++] = added;
        self->hears |= !added.child && is_wired(self, index);
    }
    for (size_t index = 0; index < self->wire_count; index++)
        self->hears |= !self->wires[index].is_clip && carries_sound(&self->wires[index]);
    return true;
}

bool wires_read(effect_node *self, nacre_error *error) {
    arena *pool = &self->base.job->pool;
    place inputs = place_member(self->base.at, "inputs"), *entries = NULL;
    size_t count = 0, reserved = self->is_transition ? 2 : self->previous != NULL;
    if (!list_entries(&inputs, pool, &entries, &count, error))
        return false;
    if (count > info_of(self)->input_count)
        count = info_of(self)->input_count + 1; /* enough to name the one that is too many */
    if (!(self->wires = ARENA_NEW(pool, wire, reserved + count + info_of(self)->input_count)) ||
        !(self->supplies = ARENA_NEW(pool, supply, info_of(self)->input_count)))
        return fail_memory(error);
    self->wire_count = reserved + count;
    for (size_t index = 0; index < self->wire_count; index++)
        self->wires[index] = self->is_transition && index < reserved
                                 ? (wire){.input = effect_find_image_input(info_of(self), index), .is_clip = true}
                                 : (wire){.input = NO_INDEX};
    if (!choose_inputs(self, entries, count, self->wires + reserved, error))
        return false;
    if (self->previous)
        node_inherit(&self->base, self->wires[0].child = self->previous, true);
    for (size_t index = 0; index < count; index++)
        if (!read_child(self, &entries[index], &self->wires[reserved + index], error))
            return false;
    return wire_the_rest(self, error);
}

/* ---- Their place in the job ---- */

bool wires_measure(effect_node *self, nacre_error *error) {
    node *base = &self->base;
    for (const wire *link = self->wires; link < self->wires + self->wire_count; link++) {
        const node *child = link->child;
        if (!is_own_child(link))
            continue;
        if (!node_measure(link->child, error))
            return false;
        base->preset_seconds = fmax(base->preset_seconds, child->preset_seconds);
        if (isinf(base->length) && !base->pipe && !link->is_own_picture) {
            base->length = child->length;
            base->repeats = child->repeats;
            base->pipe = child->pipe;
        }
    }
    return true;
}

nacre_fit wires_usual_fit(const effect_node *self, size_t input, bool is_video) {
    const nacre_effect_info *info = info_of(self);
    if (info->inputs[input].shape != NACRE_SHAPE_2D || takes_lut(self, input))
        return NACRE_FIT_NONE;
    if (self->base.has_fit)
        return self->base.fit;
    size_t first_required = 0;
    while (first_required < info->input_count && !is_required(&info->inputs[first_required]))
        first_required++;
    bool is_main = input == effect_find_image_input(info, 0) || input == first_required ||
                   (input == effect_find_image_input(info, 1) && effect_find_progress(info));
    /* A texture that repeats does not stand for the whole frame. */
    return is_main && (is_video || info->inputs[input].sampler.wrap == NACRE_WRAP_CLAMP) ? NACRE_FIT_CROP
                                                                                         : NACRE_FIT_NONE;
}

/* A strip, or a handful of texels. src/export/web/fit.js has the same rule. */
static bool holds_data(const nacre_media_info *file) {
    enum { LEAST_SIDE = 32, LONGEST_SHAPE = 6 };
    double shorter = fmin(file->width, file->height), longer = fmax(file->width, file->height);
    return shorter < LEAST_SIDE || longer > LONGEST_SHAPE * shorter;
}

static nacre_fit choose_fit(const effect_node *self, const wire *link) {
    const source *file = file_node_source(link->child);
    if (link->child == self->previous)
        return self->base.shown.fit;
    if (!file)
        return NACRE_FIT_COVER;
    if (is_never_fitted(self, link))
        return NACRE_FIT_NONE;
    return !self->base.has_fit && holds_data(&file->info) ? NACRE_FIT_NONE
                                                          : wires_usual_fit(self, link->input, file->info.moving);
}

/* The first video input that has sound, or else the first video input. */
static const wire *find_heard(const effect_node *self) {
    const wire *found = NULL;
    for (const wire *link = self->wires; link < self->wires + self->wire_count; link++) {
        if (!is_own_child(link) || link->is_own_picture || !link->child->first_video)
            continue;
        if (link->child->has_sound)
            return link;
        found = found ? found : link;
    }
    return found;
}

static bool lay_out_child(effect_node *self, wire *link, bool is_heard, footprint *taken, nacre_error *error) {
    mixer *sound = &self->base.job->sound;
    const nacre_input *input = &info_of(self)->inputs[link->input];
    const source *file = file_node_source(link->child);
    stage shown = self->base.shown;
    shown.fit = choose_fit(self, link);
    shown.shape = input->shape;
    shown.is_heard &= is_heard;
    shown.is_outermost = false;
    if (is_never_fitted(self, link)) {
        link->child->has_fit = false;
        if (!input_check_shape(input, file->info.width, file->info.height, error))
            return blame(link->child->at, error);
    }
    footprint own;
    link->voices.first = sound->count;
    if (!node_lay_out(link->child, shown, &own, error))
        return false;
    link->voices.end = sound->count;
    footprint_add(taken, own);
    if (carries_sound(link) && sound->music.first == sound->music.end) {
        sound->music = link->voices;
        sound->voices[link->voices.first].role = VOICE_MUSIC;
    }
    return true;
}

/* What the effect's inputs for sound hear, where the job gives them no file of their own. */
static voice_range find_ambient_sound(const effect_node *self) {
    voice_range music = self->base.job->sound.music;
    return music.first < music.end ? music : self->voices;
}

static bool fail_without_picture(const effect_node *self, size_t input, nacre_error *error) {
    nacre_error plain;
    (void)input_fail_missing(self->loaded.effect, input, &plain);
    bool may_stand_in = self->loaded.effect->inputs[input].substitute.kind != STAND_IN_NONE;
    bool is_job_file = self->base.job->text.name;
    error_set(error, plain.status, "%s\n    Give a file %s%s%s%s", plain.message,
              is_job_file ? "in \"inputs\"" : "with -i ", is_job_file ? "" : info_of(self)->inputs[input].name,
              is_job_file ? "" : "=FILE", may_stand_in ? ", or use --stand-ins for a generated picture." : ".");
    return blame(self->base.at, error);
}

static bool supply_the_rest(const effect_node *self, nacre_error *error) {
    const nacre_effect *effect = self->loaded.effect;
    const int size[] = {self->base.shown.size.width, self->base.shown.size.height};
    voice_range ambient = find_ambient_sound(self);
    for (size_t index = 0; index < effect->info.input_count; index++) {
        bool is_fed = is_wired(self, index) || (effect->info.inputs[index].sound && ambient.first < ambient.end);
        if (is_fed || !effect_reads_input(effect, index))
            continue;
        if (!supply_plan(&self->supplies[index], self->base.job, effect, index, size, error))
            return blame(self->base.at, error);
        if (!self->supplies[index].kind && !effect->inputs[index].fallback.pixels)
            return fail_without_picture(self, index, error);
        if (effect->info.inputs[index].sound)
            job_remark(self->base.job, "%s: no sound was given, so %s is silent", effect->info.name,
                       effect->info.inputs[index].name);
    }
    return true;
}

bool wires_lay_out(effect_node *self, footprint *taken, nacre_error *error) {
    const wire *heard = find_heard(self);
    for (wire *link = self->wires; link < self->wires + self->wire_count; link++)
        if (is_own_child(link) && !lay_out_child(self, link, link == heard, taken, error))
            return false;
    if (heard)
        self->voices = heard->voices;
    return self->base.job->options.for_export || supply_the_rest(self, error);
}

/* ---- Feeding ---- */

static request request_of(const wire *link, double frame, extent size) {
    return (request){.frame = frame + link->lead, .size = size};
}

uint64_t wires_signature(effect_node *self, const request *wanted, uint64_t seed) {
    for (const wire *link = self->wires; link < self->wires + self->wire_count; link++) {
        request own = request_of(link, wanted->frame, wanted->size);
        uint64_t child = carries_sound(link) ? 0 : node_signature(link->child, &own);
        seed = signature_mix(seed, &child, sizeof child);
    }
    for (size_t index = 0; index < info_of(self)->input_count; index++)
        seed += supply_signature(&self->supplies[index], seconds_of(self->base.job->info.rate, wanted->frame));
    return seed;
}

/* A frame hears the samples up to its own end. Without a name, they go to every input that is meant for sound. */
static bool feed_sound(effect_node *self, voice_range heard, const char *name, double frame, nacre_error *error) {
    nacre_job *job = self->base.job;
    int64_t end = sample_of(job->info.rate, self->base.shown.origin + frame + 1);
    size_t count = (size_t)MIN_OF(MAX_OF(sample_of(job->info.rate, 1), NACRE_SOUND_FRAMES), NACRE_SOUND_RATE);
    float *samples = calloc(count, sizeof(float[2]));
    bool done = samples ? mixer_listen(&job->sound, heard, end - (int64_t)count, count, samples, error) &&
                              nacre_renderer_set_sound(self->renderer, name, samples, count, error)
                        : fail_memory(error);
    free(samples);
    return done;
}

static bool feed_wire(effect_node *self, const wire *link, double frame, nacre_error *error) {
    if (carries_sound(link))
        return feed_sound(self, link->child ? link->voices : self->base.job->sound.music,
                          info_of(self)->inputs[link->input].name, frame, error);
    request wanted = request_of(link, frame, self->wanted->size);
    const nacre_job *job = self->base.job;
    picture given;
    if (!node_draw(link->child, &wanted, &given, error))
        return false;
    renderer_inputs(self->renderer)->items[link->input].moving = link->child->first_video;
    inputs_set_surface(renderer_inputs(self->renderer), link->input, given.texels, given.size.width, given.size.height,
                       node_signature(link->child, &wanted) + (job->options.redraw ? job->draw_count : 0));
    return true;
}

bool wires_feed(void *context, double time, nacre_error *error) {
    effect_node *self = context;
    nacre_rate rate = self->base.job->info.rate;
    double frame = time == seconds_of(rate, self->wanted->frame) ? self->wanted->frame : fmax(frames_of(rate, time), 0);
    voice_range ambient = find_ambient_sound(self);
    if (info_of(self)->hears_sound && ambient.first < ambient.end && !feed_sound(self, ambient, NULL, frame, error))
        return false;
    for (const wire *link = self->wires; link < self->wires + self->wire_count; link++)
        if (effect_reads_input(self->loaded.effect, link->input) || (link->child && link->child->pipe))
            if (!feed_wire(self, link, frame, error))
                return false;
    for (size_t index = 0; index < info_of(self)->input_count; index++)
        if (!supply_feed(&self->supplies[index], self->renderer, time, error))
            return false;
    return true;
}

bool wires_close(effect_node *self, nacre_error *error) {
    bool done = true;
    for (size_t index = 0; index < info_of(self)->input_count; index++)
        supply_close(&self->supplies[index]);
    for (const wire *link = self->wires; link < self->wires + self->wire_count; link++)
        if (is_own_child(link))
            done &= node_close(link->child, done ? error : NULL);
    return done;
}
