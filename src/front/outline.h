/* The effect as a dialect outlines it, and as its passes' modules fill it in. effect/description.h says what each
 * field means. */
#ifndef NACRE_FRONT_OUTLINE_H
#define NACRE_FRONT_OUTLINE_H

#include "front/given.h"
#include "front/module.h"

typedef struct parameter {
    const char *name, *label;
    const char *type; /* NULL until a header or a module says */
    number_list initial, minimum, maximum;
    bool lacks_default; /* in the source, so far: another stage may yet give one */
    bool is_unfilled;   /* its host gives it no value either */
    bool is_hidden;
    const char *advice;
    json_t *choices;
    const char *follows;
    json_t *index; /* an integer that all references share, as outline_reply() may change it */
    size_t word;
    bool placed; /* it has its word */
} parameter;

typedef struct sampling {
    const char *filter, *wrap;
} sampling;

#define LINEAR_CLAMP ((sampling){"linear", "clamp"})

typedef struct picture {
    const unsigned char *pixels; /* RGBA8, top row first; NULL: there is none */
    int width, height;
} picture;

typedef struct stand_in {
    const char *kind; /* NULL: the usual one for the input's shape, and then the rest is not read */
    const char *name;
    int width, height, colour;
} stand_in;

typedef struct image_input {
    const char *name;
    const char *shape; /* NULL until a module says */
    sampling sampler;
    picture fallback;
    const char *file, *hint;
    const char *faces[6]; /* the first is NULL where there are none */
    stand_in substitute;
    bool is_keyboard;
    bool is_named; /* the source says what it reads */
    const char *sound_layout;
    int sound_width;
    size_t index;
    bool sampled; /* by some pass; an input that is not is optional */
} image_input;

typedef struct buffer {
    const char *name;
    bool is_float, persistent, is_cube;
    json_t *width, *height;
    size_t index;
} buffer;

typedef struct outline {
    const char *dialect, *description;
    bool opaque;
    json_t *header;
    LIST(parameter *) parameters;
    LIST(image_input *) inputs;
    LIST(buffer *) buffers;
    table parameters_by_name, inputs_by_name;
    table words_by_variable; /* the first word of each uniform variable, so that modules share them */
    size_t word_count;
    json_t *passes;
    text bytes;
    LIST(json_t *) modules; /* the {offset, size} of each, so that a repeated one is stored once */
} outline;

/* What an image variable of a pass reads. */
typedef struct binding {
    const char *name;
    const buffer *store; /* or NULL */
    sampling sampler;    /* for `store` */
    bool as_cube;        /* likewise */
    /* The input, which is added if need be. Beside a `store` it has no name, or else takes the buffer's place where the
     * user gives it. */
    image_input wanted;
    bool flip;
} binding;

typedef struct pass_plan {
    module *vertex; /* NULL: a stock one is made where one is needed */
    module *fragment;
    const buffer *target;
    bool y_down;
    int index;
    const given_uniform *given; /* may be NULL */
    LIST(binding) bindings;
    binding otherwise; /* for any other image variable, which becomes an input of its own name */
} pass_plan;

/* Each finds the one with this name, or else adds it. */
parameter *outline_parameter(front *run, outline *effect, const char *name);
image_input *outline_input(front *run, outline *effect, const image_input *wanted);

buffer *outline_add_buffer(front *run, outline *effect, buffer added);

/* Takes the next `count` words of the block. */
size_t outline_take_words(front *run, outline *effect, size_t count);

/* Reads the pass's parameters and images from its modules, and places their variables. */
void outline_add_pass(front *run, outline *effect, pass_plan plan);

void outline_reply(front *run, outline *effect, message *reply);

/* A picture of one pixel. */
picture picture_solid(front *run, unsigned char red, unsigned char green, unsigned char blue, unsigned char alpha);

/* Makes an input one that is fed from the sound, and that is silent where there is none. */
void input_hear_sound(front *run, image_input *input, const char *layout, int width);

/* The steps of outline_add_pass(), each in a file of its own. */

/* Replaces the fragment stage with one whose `discard` gives the target's old pixel. */
void keep_discarded_pixels(front *run, pass_plan *plan);

/* Pairs the fragment stage's inputs with the vertex stage's outputs, and places the colour. */
void link_stages(front *run, pass_plan *plan);

typedef struct slot_table {
    json_t *slots;
    table indices; /* a JSON integer for each image variable's name */
} slot_table;

slot_table place_images(front *run, outline *effect, const pass_plan *plan);

/* The slot of the image that `name` refers to, filled in even if nothing samples it; or NULL. */
json_t *slot_for_size(front *run, outline *effect, const pass_plan *plan, slot_table *images, const char *name);

/* Returns the pass's `builtins`. */
json_t *place_uniforms(front *run, outline *effect, const pass_plan *plan, slot_table *images);

#endif
