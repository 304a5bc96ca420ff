/* Reads the front end's reply. It comes from this build, so it is checked only as far as memory safety needs. */
#include "base/error.h"
#include "base/limits.h"
#include "base/util.h"
#include "effect/effect.h"
#include "effect/value.h"

#include <math.h>
#include <string.h>

/* The first fault sticks, and reading goes on harmlessly, so that each step need not be checked. */
typedef struct reader {
    nacre_effect *effect;
    const char *fault;
} reader;

static void require(reader *in, bool condition, const char *what) {
    if (!condition && !in->fault)
        in->fault = what;
}

/* Room for an item for each of the list's. Where memory runs out, the count is 0. */
static void *allocate(reader *in, const json_t *list, size_t size, size_t *count) {
    void *items = arena_alloc(&in->effect->pool, json_array_size(list), size);
    require(in, items, "out of memory");
    *count = items ? json_array_size(list) : 0;
    return items;
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static const char *text_or_empty(const json_t *object, const char *key) {
    const char *text = text_of(object, key);
    return text ? text : "";
}

static bool flag_of(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

/* A whole number from 0 to `most`. */
static size_t count_of(reader *in, const json_t *object, const char *key, size_t most) {
    double number = json_number_value(json_object_get(object, key));
    require(in, number >= 0 && number <= (double)most, key);
    return in->fault ? 0 : (size_t)number;
}

static size_t index_of(reader *in, const json_t *object, const char *key, size_t count) {
    if (!json_object_get(object, key))
        return NO_INDEX;
    require(in, count > 0, key);
    size_t index = count_of(in, object, key, count - 1);
    return in->fault ? NO_INDEX : index;
}

static size_t keyword_of(reader *in, const json_t *object, const char *key, const char *const *keywords) {
    size_t index = 0;
    require(in, nacre_find_name(keywords, key, text_or_empty(object, key), &index, NULL), key);
    return index;
}

#define KEYWORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static double *numbers_of(reader *in, const json_t *object, const char *key, size_t expected) {
    const json_t *list = json_object_get(object, key);
    size_t count = 0;
    double *numbers = list ? allocate(in, list, sizeof *numbers, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        numbers[i] = json_number_value(json_array_get(list, i));
    require(in, !list || count == expected, key);
    return count == expected ? numbers : NULL;
}

static size_t first_word_of(reader *in, const json_t *object, size_t components) {
    require(in, components <= in->effect->word_count, "word");
    return count_of(in, object, "word", in->effect->word_count - components);
}

static void *bytes_of(reader *in, const json_t *object, size_t size) {
    const message *description = &in->effect->description;
    require(in, size <= description->size, "offset");
    return (char *)description->bytes + count_of(in, object, "offset", description->size - size);
}

static nacre_sampler sampler_of(reader *in, const json_t *object) {
    const json_t *json = json_object_get(object, "sampler");
    return (nacre_sampler){
        .filter = NACRE_FILTER_NEAREST + keyword_of(in, json, "filter", KEYWORDS("nearest", "linear", "mipmap")),
        .wrap = NACRE_WRAP_CLAMP + keyword_of(in, json, "wrap", KEYWORDS("clamp", "repeat", "mirror")),
    };
}

static void read_choices(reader *in, const json_t *list, nacre_parameter *parameter) {
    nacre_choice *choices = allocate(in, list, sizeof *choices, &parameter->choice_count);
    for (size_t i = 0; i < parameter->choice_count; i++) {
        const json_t *json = json_array_get(list, i);
        double value = json_number_value(json_object_get(json, "value"));
        choices[i] = (nacre_choice){text_or_empty(json, "label"), (int)fmin(fmax(value, INT32_MIN), INT32_MAX)};
    }
    parameter->choices = choices;
    require(in, parameter->type != NACRE_TYPE_CHOICE || (parameter->choice_count && parameter->components == 1),
            "choices");
}

/* Real effects have defaults outside their own ranges, so a range stretches to hold its default. */
static const double *bound_of(reader *in, const json_t *json, const char *key, const nacre_parameter *parameter,
                              double (*outer)(double, double)) {
    double *bound = numbers_of(in, json, key, parameter->components);
    for (size_t i = 0; bound && parameter->initial && i < parameter->components; i++)
        bound[i] = outer(bound[i], parameter->initial[i]);
    return bound;
}

static void read_parameter(reader *in, const json_t *json, nacre_parameter *parameter, effect_parameter *storage) {
    parameter->name = text_or_empty(json, "name");
    parameter->label = text_or_empty(json, "label");
    parameter->type = keyword_of(in, json, "type", KEYWORDS("float", "int", "bool", "color", "choice", "colors"));
    parameter->components = json_array_size(json_object_get(json, "default"));
    require(in, parameter->components >= (parameter->type == NACRE_TYPE_COLOR ? 3 : 1), "default");
    require(in, parameter->type != NACRE_TYPE_COLOR_LIST || parameter->components == NACRE_COLOR_LIST_COMPONENTS,
            "default");
    parameter->initial = numbers_of(in, json, "default", parameter->components);
    parameter->minimum = bound_of(in, json, "minimum", parameter, fmin);
    parameter->maximum = bound_of(in, json, "maximum", parameter, fmax);
    parameter->is_progress = strcmp(text_or_empty(json, "follows"), "progress") == 0;
    parameter->is_automatic = parameter->is_progress || strcmp(text_or_empty(json, "follows"), "builtin") == 0;
    parameter->is_hidden = flag_of(json, "hidden");
    read_choices(in, json_object_get(json, "choices"), parameter);
    storage->word = first_word_of(in, json, parameter->components);
    storage->is_date = strcmp(text_or_empty(json, "follows"), "date") == 0;
    storage->is_event = strcmp(text_or_empty(json, "follows"), "event") == 0;
    storage->lacks_default = flag_of(json, "lacks_default");
    storage->advice = text_of(json, "advice");
}

static void read_parameters(reader *in, const json_t *list) {
    nacre_effect_info *info = &in->effect->info;
    nacre_parameter *parameters = allocate(in, list, sizeof *parameters, &info->parameter_count);
    effect_parameter *storage = allocate(in, list, sizeof *storage, &info->parameter_count);
    for (size_t i = 0; i < info->parameter_count && !in->fault; i++)
        read_parameter(in, json_array_get(list, i), &parameters[i], &storage[i]);
    info->parameters = parameters;
    in->effect->parameters = storage;
}

static stand_in stand_in_of(reader *in, const json_t *json) {
    if (!json)
        return (stand_in){0};
    return (stand_in){
        .kind = STAND_IN_NONE + keyword_of(in, json, "kind", KEYWORDS("none", "texture", "scene", "font", "video")),
        .name = text_of(json, "name"),
        .width = (int)count_of(in, json, "width", LIMIT_PICTURE_SIDE),
        .height = (int)count_of(in, json, "height", LIMIT_PICTURE_SIDE),
        .colour = (uint32_t)count_of(in, json, "colour", UINT32_MAX),
    };
}

static void read_input(reader *in, const json_t *json, nacre_input *input, effect_input *detail) {
    enum { SHADERTOY_SOUND_WIDTH = 512 };
    const json_t *fallback = json_object_get(json, "fallback");
    const json_t *sound = json_object_get(json, "sound");
    *input = (nacre_input){
        .name = text_or_empty(json, "name"),
        .shape = keyword_of(in, json, "shape", KEYWORDS("2d", "cube", "3d")),
        .sampler = sampler_of(in, json),
        .optional = fallback != NULL,
        .sound = sound != NULL,
        .file = text_of(json, "file"),
    };
    *detail = (effect_input){.hint = text_of(json, "hint"), .sound = SOUND_BOTH, .sound_width = SHADERTOY_SOUND_WIDTH};
    detail->substitute = stand_in_of(in, json_object_get(json, "stand_in"));
    detail->is_named = flag_of(json, "named");
    in->effect->info.reads_keyboard |= detail->is_keyboard = flag_of(json, "keyboard");
    for (size_t face = 0; face < CUBE_FACES; face++)
        detail->faces[face] = json_string_value(json_array_get(json_object_get(json, "faces"), face));
    if (sound) {
        detail->sound = keyword_of(in, sound, "layout", KEYWORDS("both", "spectrum", "wave", "amplitudes"));
        detail->sound_width = (int)count_of(in, sound, "width", LIMIT_PICTURE_SIDE);
        require(in, detail->sound_width > 0, "width");
        in->effect->info.hears_sound = true;
    }
    if (fallback) {
        detail->fallback.width = (int)count_of(in, fallback, "width", LIMIT_PICTURE_SIDE);
        detail->fallback.height = (int)count_of(in, fallback, "height", LIMIT_PICTURE_SIDE);
        detail->fallback.pixels = bytes_of(in, fallback, (size_t)4 * detail->fallback.width * detail->fallback.height);
    }
}

static void read_inputs(reader *in, const json_t *list) {
    nacre_effect_info *info = &in->effect->info;
    nacre_input *inputs = allocate(in, list, sizeof *inputs, &info->input_count);
    effect_input *details = allocate(in, list, sizeof *details, &info->input_count);
    for (size_t i = 0; i < info->input_count && !in->fault; i++)
        read_input(in, json_array_get(list, i), &inputs[i], &details[i]);
    info->inputs = inputs;
    in->effect->inputs = details;
}

static void read_buffers(reader *in, const json_t *list) {
    effect_buffer *buffers = allocate(in, list, sizeof *buffers, &in->effect->buffer_count);
    for (size_t i = 0; i < in->effect->buffer_count; i++) {
        const json_t *json = json_array_get(list, i);
        buffers[i] = (effect_buffer){
            .name = text_or_empty(json, "name"),
            .format = keyword_of(in, json, "format", KEYWORDS("rgba8", "rgba32f")) ? NACRE_RGBA32F : NACRE_RGBA8,
            .persistent = flag_of(json, "persistent"),
            .is_cube = flag_of(json, "cube"),
            .size = {json_object_get(json, "width"), json_object_get(json, "height")},
        };
    }
    in->effect->buffers = buffers;
}

static void read_slots(reader *in, const json_t *list, effect_pass *pass) {
    effect_slot *slots = allocate(in, list, sizeof *slots, &pass->slot_count);
    require(in, pass->slot_count <= LIMIT_IMAGE_SLOTS, "slots");
    for (size_t i = 0; i < pass->slot_count; i++) {
        const json_t *json = json_array_get(list, i);
        slots[i].input = index_of(in, json, "input", in->effect->info.input_count);
        slots[i].buffer = index_of(in, json, "buffer", in->effect->buffer_count);
        slots[i].flipped = flag_of(json, "flip");
        slots[i].as_cube = flag_of(json, "cube");
        if (slots[i].buffer != NO_INDEX)
            slots[i].sampler = sampler_of(in, json);
    }
    pass->slots = slots;
}

static const char *const MEANING_NAMES[] = {
    [MEANING_TIME] = "time",
    [MEANING_CLOCK] = "clock",
    [MEANING_LOOP] = "loop",
    [MEANING_TIME_DELTA] = "time_delta",
    [MEANING_TIME_ELAPSED] = "time_elapsed",
    [MEANING_FRAME] = "frame",
    [MEANING_FRAME_COUNT] = "frame_count",
    [MEANING_FRAME_RATE] = "frame_rate",
    [MEANING_RESOLUTION] = "resolution",
    [MEANING_PIXEL_SIZE] = "pixel_size",
    [MEANING_ASPECT] = "aspect",
    [MEANING_POINTER] = "pointer",
    [MEANING_POINTER_UNIT] = "pointer_unit",
    [MEANING_DRAG] = "drag",
    [MEANING_BACKGROUND] = "background",
    [MEANING_IMAGE_SIZE] = "image_size",
    [MEANING_IMAGE_ASPECT] = "image_aspect",
    [MEANING_IMAGE_GIVEN] = "image_given",
    [MEANING_IMAGE_TIME] = "image_time",
    [MEANING_CONSTANT] = "constant",
    NULL,
};

static void read_builtins(reader *in, const json_t *list, effect_pass *pass) {
    effect_builtin *builtins = allocate(in, list, sizeof *builtins, &pass->builtin_count);
    for (size_t i = 0; i < pass->builtin_count; i++) {
        const json_t *json = json_array_get(list, i);
        effect_builtin *builtin = &builtins[i];
        builtin->means = keyword_of(in, json, "meaning", MEANING_NAMES);
        bool constant = builtin->means == MEANING_CONSTANT;
        builtin->components =
            constant ? json_array_size(json_object_get(json, "values")) : count_of(in, json, "components", 4);
        builtin->values = constant ? numbers_of(in, json, "values", builtin->components) : NULL;
        builtin->word = first_word_of(in, json, builtin->components);
        builtin->slot = index_of(in, json, "slot", pass->slot_count);
        builtin->parameter = index_of(in, json, "parameter", in->effect->info.parameter_count);
        builtin->is_integer = keyword_of(in, json, "type", KEYWORDS("float", "int"));
    }
    pass->builtins = builtins;
}

static size_t add_switches(uint32_t *switches, size_t count, size_t word, size_t components) {
    for (size_t i = 0; switches && i < components; i++)
        switches[count + i] = (uint32_t)(word + i);
    return count + components;
}

/* Only counts them when `switches` is NULL. */
static size_t list_switches(const nacre_effect *effect, const effect_pass *pass, uint32_t *switches) {
    size_t count = 0;
    for (size_t i = 0; i < effect->info.parameter_count; i++)
        if (value_is_discrete(&effect->info.parameters[i]))
            count = add_switches(switches, count, effect->parameters[i].word, effect->info.parameters[i].components);
    for (size_t i = 0; i < pass->builtin_count; i++)
        if (pass->builtins[i].means == MEANING_CONSTANT || pass->builtins[i].means == MEANING_IMAGE_GIVEN)
            count = add_switches(switches, count, pass->builtins[i].word, pass->builtins[i].components);
    return count;
}

static spirv_binary module_of(reader *in, const json_t *object, const char *key) {
    const json_t *json = json_object_get(object, key);
    size_t size = count_of(in, json, "size", in->effect->description.size);
    return (spirv_binary){.words = bytes_of(in, json, size), .count = size / sizeof(uint32_t)};
}

static void read_pass(reader *in, const json_t *json, effect_pass *pass) {
    pass->target = index_of(in, json, "target", in->effect->buffer_count);
    read_slots(in, json_object_get(json, "slots"), pass);
    read_builtins(in, json_object_get(json, "builtins"), pass);
    if (in->fault)
        return;
    uint32_t *switches = ARENA_NEW(&in->effect->pool, uint32_t, list_switches(in->effect, pass, NULL));
    require(in, switches, "out of memory");
    pass->code = (program){
        .vertex = module_of(in, json, "vertex"),
        .fragment = module_of(in, json, "fragment"),
        .y_down = flag_of(json, "y_down"),
        .switches = switches,
        .switch_count = list_switches(in->effect, pass, switches),
    };
}

static void read_passes(reader *in, const json_t *list) {
    size_t *count = &in->effect->info.pass_count;
    effect_pass *passes = allocate(in, list, sizeof *passes, count);
    require(in, *count > 0, "passes");
    for (size_t i = 0; i < *count && !in->fault; i++) {
        read_pass(in, json_array_get(list, i), &passes[i]);
        require(in, (passes[i].target == NO_INDEX) == (i + 1 == *count), "target");
    }
    in->effect->passes = passes;
}

/* Whether a pass reads a persistent buffer before this frame has drawn into it, and some pass then does. */
static bool feeds_back(const nacre_effect *effect, size_t buffer) {
    bool read = false;
    for (const effect_pass *pass = effect->passes; pass->target != NO_INDEX; pass++) {
        for (size_t i = 0; i < pass->slot_count; i++)
            read |= pass->slots[i].buffer == buffer;
        if (pass->target == buffer)
            return read && effect->buffers[buffer].persistent;
    }
    return false;
}

bool effect_read_description(nacre_effect *effect, nacre_error *error) {
    reader in = {.effect = effect};
    const json_t *json = effect->description.json;
    effect->info.dialect = text_or_empty(json, "dialect");
    effect->info.description = text_or_empty(json, "description");
    effect->opaque = flag_of(json, "opaque");
    effect->word_count = count_of(&in, json, "word_count", LIMIT_MESSAGE_BYTES);
    effect->clock_rate = NO_INDEX;
    read_parameters(&in, json_object_get(json, "parameters"));
    read_inputs(&in, json_object_get(json, "inputs"));
    read_buffers(&in, json_object_get(json, "buffers"));
    read_passes(&in, json_object_get(json, "passes"));
    if (in.fault)
        return fail(error, NACRE_ERROR_SYSTEM, "cannot read the compiler's description of the effect (%s)", in.fault);
    for (size_t i = 0; i < effect->buffer_count; i++)
        effect->info.feedback |= feeds_back(effect, i);

    json_t *header = json_object_get(json, "header");
    if (!header || effect_read_header(effect, header, error))
        return true;
    if (error && error->status == NACRE_ERROR_ARGUMENT)
        error->status = NACRE_ERROR_SHADER;
    return fail_within(error, "%s: in the NACRE key", effect->info.name);
}
