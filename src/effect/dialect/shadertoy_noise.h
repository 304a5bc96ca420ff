#ifndef NACRE_EFFECT_DIALECT_SHADERTOY_NOISE_H
#define NACRE_EFFECT_DIALECT_SHADERTOY_NOISE_H

#include "effect/front/outline.h"

/* Noise of the same size and kind as the site's texture at this path; no pixels where that is not one of its noises. */
picture shadertoy_noise(front *run, const char *path);

#endif
