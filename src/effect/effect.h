/* A loaded effect: the front end's description (description.h) as structs. */
#ifndef NACRE_EFFECT_EFFECT_H
#define NACRE_EFFECT_EFFECT_H

#include "base/message.h"
#include "effect/preset.h"
#include "render/backend.h"

/* For an index that is absent. */
#define NO_INDEX SIZE_MAX

typedef struct effect_parameter {
    size_t word;
    bool is_date;  /* the time is added to its last component */
    bool is_event; /* it is true for one frame when its value becomes true */
    bool lacks_default;
    const char *advice; /* for the warning about that; or NULL */
} effect_parameter;

typedef enum sound_layout { SOUND_BOTH, SOUND_SPECTRUM, SOUND_WAVE, SOUND_AMPLITUDES } sound_layout;

typedef enum stand_in_kind {
    STAND_IN_USUAL, /* nothing is known of the picture */
    STAND_IN_NONE,
    STAND_IN_TEXTURE,
    STAND_IN_SCENE,
    STAND_IN_FONT,
    STAND_IN_VIDEO,
} stand_in_kind;

typedef struct stand_in {
    stand_in_kind kind;
    const char *name; /* or NULL */
    int width, height;
    uint32_t colour;
} stand_in;

enum { CUBE_FACES = 6 };

typedef struct effect_input {
    nacre_image fallback; /* without pixels where there is none */
    const char *hint;
    const char *faces[CUBE_FACES]; /* NULLs where the effect names none */
    stand_in substitute;
    bool is_keyboard;
    bool is_named; /* the source says what it reads */
    sound_layout sound;
    int sound_width;
    bool is_lut; /* it takes a colour look-up table, not a picture to look at */
} effect_input;

typedef struct effect_buffer {
    const char *name;
    nacre_format format;
    bool persistent, is_cube;
    const json_t *size[2]; /* for size_evaluate(); NULL: the frame's */
} effect_buffer;

typedef struct effect_slot {
    size_t input, buffer;  /* where both are indices, the input counts only if it is given */
    nacre_sampler sampler; /* for a buffer */
    bool flipped, as_cube;
} effect_slot;

typedef enum meaning {
    MEANING_TIME,
    MEANING_CLOCK,
    MEANING_LOOP,
    MEANING_TIME_DELTA,
    MEANING_TIME_ELAPSED,
    MEANING_FRAME,
    MEANING_FRAME_COUNT,
    MEANING_FRAME_RATE,
    MEANING_RESOLUTION,
    MEANING_PIXEL_SIZE,
    MEANING_ASPECT,
    MEANING_POINTER,
    MEANING_POINTER_UNIT,
    MEANING_DRAG,
    MEANING_BACKGROUND,
    MEANING_IMAGE_SIZE,
    MEANING_IMAGE_ASPECT,
    MEANING_IMAGE_GIVEN,
    MEANING_IMAGE_TIME,
    MEANING_CONSTANT,
} meaning;

typedef struct effect_builtin {
    meaning means;
    size_t word, components, slot;
    size_t parameter; /* which takes its place once it is set; or NO_INDEX */
    bool is_integer;
    const double *values; /* of a constant */
} effect_builtin;

typedef struct effect_pass {
    program code;
    size_t target; /* a buffer; NO_INDEX for the last pass */
    const effect_slot *slots;
    size_t slot_count;
    const effect_builtin *builtins;
    size_t builtin_count;
} effect_pass;

typedef enum control_kind { CONTROL_POINTER, CONTROL_TOGGLE, CONTROL_PLAY } control_kind;

/* A pointer's coordinates: pixels from the top left, and from 0 to 1 with v up. */
typedef enum pointer_axis { AXIS_X, AXIS_Y, AXIS_U, AXIS_V } pointer_axis;

typedef struct control {
    control_kind kind;
    size_t parameter;
    /* A pointer sets `count` components from `component` on, to offset + scale * the axes from `axis` on. */
    pointer_axis axis;
    size_t component, count;
    double offset[2], scale[2];
    const size_t *presets; /* that clicks play in turn */
    size_t preset_count;
} control;

struct nacre_effect {
    nacre_effect_info info;
    /* These three go with the lists of the same names in `info`. */
    const effect_parameter *parameters;
    effect_input *inputs;
    const preset *presets;

    const effect_buffer *buffers;
    size_t buffer_count;
    const effect_pass *passes;
    const control *controls;
    size_t control_count;
    size_t clock_rate; /* a parameter, or NO_INDEX */
    size_t word_count;
    bool opaque, no_cache;

    message description; /* which owns the strings, the code and the pixels */
    arena pool;
};

name_list effect_builtin_names(void);

/* An input that no pass reads need not be given. */
bool effect_reads_input(const nacre_effect *effect, size_t input);

/* Fills an effect from its `description`, apart from its name and files. */
bool effect_read_description(nacre_effect *effect, nacre_error *error);

/* Adds the presets, controls and clock of a NACRE key. */
bool effect_read_header(nacre_effect *effect, json_t *header, nacre_error *error);

#endif
