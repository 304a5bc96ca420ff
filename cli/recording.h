/* The output of `render` and `join`: the writer, the mix of its sound, progress and the closing line. */
#ifndef NACRE_CLI_RECORDING_H
#define NACRE_CLI_RECORDING_H

#include "scene.h"

typedef struct recording {
    const options *given;
    nacre_output_info info;
    const scene *stage;
    frame_range frames; /* `end` is INT64_MAX where it is not known */
    nacre_writer *writer;
    bool has_sound;

    int64_t next;       /* the frame that is being made */
    float *mix, *track; /* its sound, and room for one more track of it */
    double began, first_done, last_shown;
} recording;

/* Checks the output's name before any work is done. The caller calls recording_close() whatever the result. */
bool recording_plan(recording *take, const options *given, nacre_error *error);

/* `count` is the number of frames in the whole job. `clips` are inputs besides the scene's own; it may be NULL. */
bool recording_open(recording *take, const scene *stage, int64_t count, const text_list *clips, bool has_voice,
                    nacre_error *error);

/* What --dry-run prints. */
bool recording_describe(const recording *take, nacre_error *error);

/* Adds a reader's sound from sample `first` on to this frame's, with a gain that moves evenly between two values. */
bool recording_mix(recording *take, nacre_reader *reader, int64_t first, double gain_from, double gain_to,
                   nacre_error *error);

/* Hands over the image from nacre_writer_next(), and the sound. */
bool recording_submit(recording *take, nacre_error *error);

bool recording_finish(recording *take, nacre_error *error);
void recording_close(recording *take);

#endif
