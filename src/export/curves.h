/* Tweens as sampled curves, so that the web needs no eases or rules of its own. See web/effect.d.ts. */
#ifndef NACRE_EXPORT_CURVES_H
#define NACRE_EXPORT_CURVES_H

#include "effect/timeline.h"

/* A list of Curve, one for each parameter that has been given a value or a tween. NULL when memory runs out. */
json_t *curves_of_timeline(const nacre_timeline *timeline);

/* The same for a preset that is played live, whatever values it finds. */
json_t *curves_of_preset(const nacre_effect *effect, const preset *played);

#endif
