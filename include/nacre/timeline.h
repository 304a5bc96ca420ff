/* A timeline gives each parameter of an effect its value at any time: a pure function of seconds since 0.
 *
 * Several threads may read one timeline at once, while none changes it. */
#ifndef NACRE_TIMELINE_H
#define NACRE_TIMELINE_H

#include <nacre/effect.h>

typedef struct nacre_timeline nacre_timeline;

/* Starts with every parameter at its default. */
NACRE_API nacre_timeline *nacre_timeline_create(const nacre_effect *effect, nacre_error *error);
NACRE_API void nacre_timeline_free(nacre_timeline *timeline);

/* Sets the value that a parameter starts from. Text is "1.5", "true", "0.2,0.4", "#00bdf2" or a choice's label. */
NACRE_API bool nacre_timeline_set(nacre_timeline *timeline, const char *name, const char *text, nacre_error *error);
NACRE_API bool nacre_timeline_set_numbers(nacre_timeline *timeline, const char *name, const double *numbers,
                                          size_t count, nacre_error *error);

/* Adds a tween, written "TO[:duration=S][:delay=S][:ease=NAME]". It starts from the value that the parameter has
 * when the delay ends, and takes over from any tween of that parameter that is still running. */
NACRE_API bool nacre_timeline_tween(nacre_timeline *timeline, const char *name, const char *text, nacre_error *error);

/* Applies the values and tweens of one of the effect's presets, or else of a preset file. */
NACRE_API bool nacre_timeline_preset(nacre_timeline *timeline, const char *name, nacre_error *error);

/* The length in seconds that the presets ask for, or 0. */
NACRE_API double nacre_timeline_duration(const nacre_timeline *timeline);

/* Writes the components of the effect's parameter number `index`, as they are at `time`. */
NACRE_API void nacre_timeline_value(const nacre_timeline *timeline, size_t index, double time, double *numbers);

#endif
