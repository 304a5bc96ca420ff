/* The CPU back end: finds each pass's kernel, binds its images, and hands the frame to the tiles. */
#include "render/backend.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/util.h"
#include "cpu/host.h"
#include "cpu/observer.h"
#include "cpu/surface.h"
#include "cpu/tiles.h"
#include "cpu/variants.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct cpu_backend {
    backend base;
    const isa *target;
    char *tuning;
    variant_table kernels;
    kernel_runtime runtime;
    pool *threads;
    uint32_t serial;
    uint64_t surface_versions;
    texture textures[LIMIT_IMAGE_SLOTS + 1]; /* the last stays empty */
    draw_observer *observer;                 /* or NULL */
} cpu_backend;

static variant *find_variant(cpu_backend *self, const draw *job, nacre_error *error) {
    code_options wanted = {.isa = self->target->name, .tuning = self->tuning, .moving = job->moving};
    code_options_fill(&wanted, job, TEXTURE_FLOATS | TEXTURE_TILED);
    return variants_find(&self->kernels, job, &wanted, error);
}

static bool bind_textures(cpu_backend *self, const draw *job, const code *compiled, nacre_error *error) {
    bool binds_all = self->observer && self->observer->reads_every_image;
    for (size_t i = 0; i < COUNT_OF(self->textures); i++) {
        image_slot slot = binds_all && i < job->slot_count ? job->slots[i] : code_slot_as_read(compiled, job, i);
        bool flipped = slot.flipped == job->code->y_down;
        texture *bound = &self->textures[i];
        if (!cpu_surface_bind(slot.source, slot.sampler, flipped, &self->runtime, self->threads, bound, error) ||
            (slot.source &&
             !cpu_surface_add_pairs(slot.source, flipped, compiled->needs[i], self->threads, bound, error)))
            return false;
    }
    return true;
}

/* Memos tell frames apart by their serial number. When that wraps round, they must all forget. */
static uint32_t next_serial(cpu_backend *self) {
    if (++self->serial)
        return self->serial;
    variants_free_scratches(&self->kernels);
    return ++self->serial;
}

static void find_underlays(const cpu_backend *self, const draw *job, tile_work *work) {
    for (size_t slot = 0; slot < job->slot_count && work->underlay_count < MOST_UNDERLAYS; slot++) {
        const texture *bound = &self->textures[slot];
        if (!job->slots[slot].source || bound->size[0] != job->width || bound->size[1] != job->height)
            continue;
        nacre_format format = cpu_surface_format(job->slots[slot].source);
        ptrdiff_t stride = bound->levels[0].stride * (ptrdiff_t)nacre_format_size(format);
        work->underlays[work->underlay_count++] =
            (nacre_image){(void *)bound->levels[0].texels, job->width, job->height, stride, format};
    }
}

static bool draw_observed(const cpu_backend *self, const draw *job, const variant *own, tile_work *work,
                          nacre_error *error) {
    draw_observer *observer = self->observer;
    finished_draw drawn = {
        .job = job, .kernel = &work->job, .target = self->target, .mipmapped = own->options.mipmapped};
    drawn.image = job->target ? cpu_surface_pixels(job->target) : *job->image;
    drawn.x = job->target ? 0 : job->x;
    drawn.y = job->target ? 0 : job->y;
    return (!observer->before || observer->before(observer, work->compiled, &work->job, error)) &&
           tiles_draw(self->threads, work, error) && (!observer->after || observer->after(observer, &drawn, error));
}

static bool draw_pass(backend *base, const draw *job, nacre_error *error) {
    cpu_backend *self = (cpu_backend *)base;
    variant *own = find_variant(self, job, error);
    if (!own || job->is_rehearsal)
        return own;
    if ((!own->compiled.kernel && !variants_compile(&self->kernels, self->threads, error)) ||
        !bind_textures(self, job, &own->compiled, error))
        return false;
    if (job->reads)
        *job->reads = &own->compiled.reads;
    cpu_surface_number(job->target, ++self->surface_versions);
    tile_work work = {.image = job->target ? cpu_surface_change(job->target) : *job->image};
    find_underlays(self, job, &work);
    work.compiled = &own->compiled;
    work.scratches = own->scratches;
    code_orient_target(job, &work.image, &work.x, &work.y);
    work.job = (kernel_job){
        .uniforms = job->words,
        .textures = self->textures,
        .runtime = &self->runtime,
        .cancelled = self->kernels.helper.cancelled,
        .size = {job->width, job->height},
        .centre = {0.5F + job->sample_offset[0], 0.5F + job->sample_offset[1]},
        .serial = next_serial(self),
        .calling = &(uint32_t){0},
    };
    if (own->compiled.steady_size)
        steady_prepare(&self->kernels.steady, &own->steady, &own->compiled, steady_key(job, &own->options.moving),
                       &work.job);
    return self->observer ? draw_observed(self, job, own, &work, error) : tiles_draw(self->threads, &work, error);
}

bool cpu_backend_observe(backend *base, draw_observer *observer) {
    cpu_backend *self = (cpu_backend *)base;
    if (base->draw != draw_pass || (observer && self->observer))
        return false;
    self->observer = observer;
    return true;
}

static surface *create_surface(backend *base, int width, int height, nacre_format format, nacre_error *error) {
    return cpu_surface_number(cpu_surface_create(width, height, format, error),
                              ++((cpu_backend *)base)->surface_versions);
}

static surface *import_surface(backend *base, const nacre_image *image, nacre_shape shape, nacre_error *error) {
    return cpu_surface_number(cpu_surface_import(image, shape, error), ++((cpu_backend *)base)->surface_versions);
}

static void destroy_surface(backend *base, surface *unwanted) {
    (void)base;
    cpu_surface_free(unwanted);
}

static void run_tasks(backend *base, size_t count, pool_task *task, void *context) {
    pool_run(((cpu_backend *)base)->threads, count, task, context);
}

static void destroy(backend *base) {
    cpu_backend *self = (cpu_backend *)base;
    pool_free(self->threads);
    variants_free(&self->kernels);
    free(self->tuning);
    free(self);
}

backend *cpu_backend_create(const backend_options *options, nacre_error *error) {
    const nacre_renderer_options *wishes = options->renderer;
    cpu_backend *self = calloc(1, sizeof *self);
    if (!self) {
        (void)fail_memory(error);
        return NULL;
    }
    self->base = (backend){.rehearses = true,
                           .destroy = destroy,
                           .create_surface = create_surface,
                           .import_surface = import_surface,
                           .destroy_surface = destroy_surface,
                           .draw = draw_pass,
                           .run_tasks = run_tasks};
    int threads = self->kernels.thread_count = wishes->threads ? wishes->threads : host_core_count();
    self->kernels.helper = (helper_options){
        .program = "nacre-jit", .no_cache = options->no_cache, .cancelled = options->cancelled, .threads = threads};
    self->tuning = strdup(wishes->tuning ? wishes->tuning : "");
    if (!(self->tuning || fail_memory(error)) ||
        !(self->target = host_choose_isa(wishes->isa, &self->runtime, error)) ||
        !(self->threads = pool_create(threads, error))) {
        destroy(&self->base);
        return NULL;
    }
    (void)snprintf(self->base.name, sizeof self->base.name, "cpu (%s, %d thread%s)", self->target->name, threads,
                   threads == 1 ? "" : "s");
    return &self->base;
}
