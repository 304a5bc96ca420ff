/* The images that the caller gives, and their surfaces. */
#ifndef NACRE_RENDER_INPUTS_H
#define NACRE_RENDER_INPUTS_H

#include "effect/effect.h"

typedef struct bound_input {
    nacre_image image; /* what was given, or the fallback */
    bool given;
    nacre_sampler sampler;
    surface *imported; /* NULL until it is first read */
    float *sound;      /* the image's pixels, where they were made from sound */
} bound_input;

typedef struct input_set {
    const nacre_effect *effect;
    backend *device;
    bound_input *items; /* one for each of the effect's inputs */
    uint64_t revision;  /* counts changes */
} input_set;

bool inputs_init(input_set *inputs, const nacre_effect *effect, backend *device, nacre_error *error);
void inputs_free(input_set *inputs);

/* As the public functions of the same names. */
bool inputs_set_image(input_set *inputs, const char *name, const nacre_image *image, nacre_error *error);
bool inputs_set_sampler(input_set *inputs, const char *name, nacre_sampler sampler, nacre_error *error);
bool inputs_set_sound(input_set *inputs, const char *name, const float *stereo, size_t frames, nacre_error *error);

/* Gives a surface to every input that a pass reads, or names one that is missing. */
bool inputs_import(input_set *inputs, nacre_error *error);

/* Checks what the caller gives an input, and fills in the sampler's defaults. `image` may be NULL. */
bool input_check(const nacre_input *input, const nacre_image *image, nacre_sampler *sampler, nacre_error *error);
bool input_fail_missing(const nacre_effect *effect, size_t index, nacre_error *error);

/* Checks an image that came through the public API. */
bool image_check(const nacre_image *image, const char *what, nacre_error *error);
bool picture_size_check(double width, double height, const char *what, nacre_error *error);

#endif
