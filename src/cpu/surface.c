#include "cpu/surface.h"

#include "base/error.h"
#include "base/image.h"
#include "base/pages.h"
#include "base/util.h"
#include "cpu/levels.h"
#include "cpu/pairs.h"
#include "cpu/texture.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

struct surface {
    texture_source source;
    void *memory; /* NULL where the pixels are borrowed */
    uint64_t version;
    /* For each direction of the rows. */
    void *pairs[2][TEXTURE_PLANES];
    int ready_pairs[2][TEXTURE_PLANES]; /* levels that are up to date */
};

static size_t texel_size(const surface *self) {
    return texel_size_of(self->source.is_float);
}

static surface *describe(const nacre_image *form, nacre_shape shape, nacre_error *error) {
    surface *self = calloc(1, sizeof *self);
    if (self)
        texture_source_init(&self->source, form, shape);
    else
        (void)fail_memory(error);
    return self;
}

/* Rows start on cache lines, an odd number of them apart, so that a column of texels spreads over the whole cache. */
static surface *allocate(surface *self, nacre_error *error) {
    if (!self)
        return NULL;
    texture_level *base = &self->source.base;
    int texels_to_a_line = CACHE_LINE / (int)texel_size(self);
    base->stride = (ROUND_UP(base->size[0], texels_to_a_line) / texels_to_a_line | 1) * texels_to_a_line;
    base->layer_stride = base->stride * base->size[1];
    base->texels = pages_allocate((size_t)base->layer_stride * (size_t)base->size[2] * texel_size(self), &self->memory);
    if (base->texels)
        return self;
    free(self);
    (void)fail_memory(error);
    return NULL;
}

surface *cpu_surface_create(int width, int height, nacre_format format, nacre_error *error) {
    return allocate(describe(&(nacre_image){.width = width, .height = height, .format = format}, NACRE_SHAPE_2D, error),
                    error);
}

/* Samplers count in whole texels, in 32 bits. */
static bool can_borrow(const nacre_image *image) {
    ptrdiff_t size = (ptrdiff_t)nacre_format_size(image->format);
    ptrdiff_t stride = image_stride(image);
    return image->format != NACRE_RGBA16 && stride % size == 0 && (uintptr_t)image->pixels % 4 == 0 &&
           labs(stride / size) < INT32_MAX / (image->height + 1);
}

surface *cpu_surface_import(const nacre_image *image, nacre_shape shape, nacre_error *error) {
    surface *self = describe(image, shape, error);
    if (self && can_borrow(image)) {
        self->source.base.texels = image->pixels;
        self->source.base.stride = (int32_t)(image_stride(image) / (ptrdiff_t)texel_size(self));
        self->source.base.layer_stride = self->source.base.stride * self->source.base.size[1];
        return self;
    }
    self = allocate(self, error);
    for (int y = 0; self && y < self->source.base.size[1] * self->source.base.size[2]; y++)
        texture_copy_row(image, y,
                         (char *)self->source.base.texels +
                             (size_t)y * (size_t)self->source.base.stride * texel_size(self));
    return self;
}

static void *allocate_level(void *threads, size_t size, nacre_error *error) {
    (void)threads;
    void *memory = malloc(size);
    if (!memory)
        (void)fail_memory(error);
    return memory;
}

static void release_level(void *threads, void *memory) {
    (void)threads;
    free(memory);
}

static bool fill_level(void *threads, const level_job *job, nacre_error *error) {
    (void)error;
    level_fill(job, threads);
    return true;
}

void cpu_surface_free(surface *self) {
    if (!self)
        return;
    texture_source_release_levels(&self->source, &(level_store){.release = release_level});
    for (int plane = 0; plane < TEXTURE_PLANES; plane++) {
        free(self->pairs[0][plane]);
        free(self->pairs[1][plane]);
    }
    free(self->memory);
    free(self);
}

uint64_t cpu_surface_hash(const surface *self, bool with_texels) {
    if (!self)
        return 0;
    return XXH3_64bits_withSeed(self->source.base.size, sizeof self->source.base.size, with_texels ? self->version : 0);
}

surface *cpu_surface_number(surface *self, uint64_t version) {
    if (self)
        self->version = version;
    return self;
}

nacre_format cpu_surface_format(const surface *self) {
    return self->source.is_float ? NACRE_RGBA32F : NACRE_RGBA8;
}

nacre_image cpu_surface_pixels(const surface *self) {
    const texture_level *base = &self->source.base;
    return (nacre_image){(void *)base->texels, base->size[0], base->size[1] * base->size[2],
                         base->stride * (ptrdiff_t)texel_size(self), cpu_surface_format(self)};
}

nacre_image cpu_surface_change(surface *self) {
    memset(self->ready_pairs, 0, sizeof self->ready_pairs);
    return texture_source_change(&self->source);
}

bool cpu_surface_bind(surface *self, nacre_sampler sampler, bool flipped, const kernel_runtime *runtime, pool *threads,
                      texture *bound, nacre_error *error) {
    static const uint32_t transparent;
    texture_describe(texture_source_of(self), sampler, bound);
    const texture_reads *samplers = bound->form & TEXTURE_NEAREST  ? runtime->sample_nearest
                                    : bound->form & TEXTURE_LINEAR ? runtime->sample_linear
                                                                   : runtime->sample;
    bound->sample = samplers[bound->form & TEXTURE_FLOATS];
    bound->fetch = runtime->fetch[bound->form & TEXTURE_FLOATS];
    if (!self) {
        bound->levels[0].texels = &transparent;
        return true;
    }
    level_store store = {threads, allocate_level, release_level, fill_level};
    return texture_add_levels(&self->source, sampler, flipped, &store, bound, error);
}

bool cpu_surface_add_pairs(surface *self, bool flipped, texture_needs needs, pool *threads, texture *bound,
                           nacre_error *error) {
    for (int plane = 0; plane < TEXTURE_PLANES; plane++) {
        if (!(needs >> plane & 1))
            continue;
        pairs_lay_out(bound);
        void **memory = &self->pairs[flipped][plane];
        if (!*memory && !(*memory = malloc(pairs_size(bound, plane))))
            return fail_memory(error);
        for (int *ready = &self->ready_pairs[flipped][plane]; *ready < bound->size[3]; ++*ready)
            pairs_fill(bound, plane, *ready, *memory, threads);
        bound->pairs[plane] = *memory;
    }
    return true;
}
