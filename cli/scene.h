/* An effect as the options set it up: its values, its inputs and its renderer. */
#ifndef NACRE_CLI_SCENE_H
#define NACRE_CLI_SCENE_H

#include "feeds.h"

typedef struct scene {
    const options *given;
    nacre_effect *effect;
    const nacre_effect_info *info;
    feeds files;
    picture_size size;
    nacre_rate rate;
    nacre_timeline *timeline;
    nacre_renderer *renderer;
} scene;

/* The steps of setting up, in their order; a command takes those that it needs. After scene_load(), the caller calls
 * scene_close() whatever the result. */
bool scene_load(scene *stage, const options *given, const char *name, nacre_error *error);
bool scene_open_inputs(scene *stage, bool keep_voice, nacre_error *error); /* also settles the size and rate */
bool scene_set_values(scene *stage, nacre_error *error);
bool scene_create_renderer(scene *stage, bool live, nacre_error *error);
void scene_close(scene *stage);

/* Takes the size and rate from the options, or else from these files, which may be NULL. */
void scene_settle(scene *stage, const nacre_media_info *picture, const nacre_media_info *video);

/* In seconds from the first frame; INFINITY for as long as a video in a pipe lasts. */
double scene_duration(const scene *stage);

/* Frame number `index` of the whole job. */
nacre_frame scene_frame(const scene *stage, int64_t index);

/* The frames out of `count` that --frames asks for. */
bool select_frames(const options *given, int64_t count, frame_range *range, nacre_error *error);

/* Refuses an output that is one of the scene's inputs, or one of `clips`, which may be NULL. */
bool scene_check_output(const scene *stage, frame_range frames, const text_list *clips, nacre_error *error);

#endif
