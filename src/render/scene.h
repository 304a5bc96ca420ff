/* An effect's buffers as they stand at one frame, and the drawing of its passes. */
#ifndef NACRE_RENDER_SCENE_H
#define NACRE_RENDER_SCENE_H

#include "render/inputs.h"
#include "render/words.h"

/* What decides the content of buffers. Every member has 8 bytes, so that these can be compared as memory. */
typedef struct scene_key {
    /* A change to one of these gives the frame another history. */
    struct {
        double width, height, fps, duration, clock;
        uint64_t timeline;
    } history;
    /* These may change from one frame to the next. */
    double time, pointer[2], press[2], drag[2];
    uint64_t has_pointer, button, inputs;
} scene_key;

/* Starts as {.inputs, .cancelled}. */
typedef struct scene {
    input_set *inputs;
    const atomic_bool *cancelled;
    struct buffer_state *buffers;
    uint32_t *words;
    bool ready; /* the buffers hold the frame that the members below describe */
    scene_key key;
    nacre_frame frame;
    moment now;
} scene;

void scene_free(scene *self);

/* Draws every pass but the last, and first the history that they need. The frame has its defaults filled in. */
bool scene_prepare(scene *self, const nacre_frame *frame, nacre_error *error);

/* Draws the last pass of the prepared frame. `job` says where, and how: `image`, `x`, `y`, `sample_offset`, `opaque`.
 */
bool scene_draw(scene *self, draw job, nacre_error *error);

#endif
