/* Sound as the images that Shadertoy and ISF give to shaders. */
#ifndef NACRE_RENDER_SOUND_H
#define NACRE_RENDER_SOUND_H

#include "effect/effect.h"

/* Two rows, from at least NACRE_SOUND_FRAMES pairs of samples. The pixels come from malloc(), or are NULL. */
nacre_image sound_draw(sound_layout layout, int width, const float *stereo, size_t frames);

#endif
