#include "front/outline.h"

#include "base/limits.h"
#include "base/util.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

parameter *outline_parameter(front *run, outline *effect, const char *name) {
    parameter *found = table_get(&effect->parameters_by_name, name);
    if (found)
        return found;
    if (effect->parameters.count == LIMIT_PARAMETERS)
        front_fail(run, NACRE_ERROR_LIMIT, "the effect has more than %d parameters", LIMIT_PARAMETERS);
    found = NEW(run, parameter, 1);
    size_t index = APPEND(run, effect->parameters, found);
    *found = (parameter){.name = name, .index = front_own(run, json_integer((json_int_t)index))};
    table_set(run, &effect->parameters_by_name, name, found);
    return found;
}

image_input *outline_input(front *run, outline *effect, const image_input *wanted) {
    image_input *found = table_get(&effect->inputs_by_name, wanted->name);
    if (found)
        return found;
    found = NEW(run, image_input, 1);
    *found = *wanted;
    found->index = APPEND(run, effect->inputs, found);
    table_set(run, &effect->inputs_by_name, found->name, found);
    return found;
}

buffer *outline_add_buffer(front *run, outline *effect, buffer added) {
    buffer *stored = NEW(run, buffer, 1);
    *stored = added;
    stored->index = APPEND(run, effect->buffers, stored);
    return stored;
}

size_t outline_take_words(front *run, outline *effect, size_t count) {
    effect->word_count += count;
    if (effect->word_count > LIMIT_PARAMETER_WORDS)
        front_fail(run, NACRE_ERROR_LIMIT, "the effect's uniforms hold more than %d numbers", LIMIT_PARAMETER_WORDS);
    return effect->word_count - count;
}

picture picture_solid(front *run, unsigned char red, unsigned char green, unsigned char blue, unsigned char alpha) {
    return (picture){memcpy(NEW(run, unsigned char, 4), (unsigned char[]){red, green, blue, alpha}, 4), 1, 1};
}

void input_hear_sound(front *run, image_input *input, const char *layout, int width) {
    enum { MIDDLE = 128, OPAQUE = 255 };
    unsigned char *pixels = NEW(run, unsigned char, 2 * 4 * (size_t)width);
    for (int index = 0; index < 2 * width; index++) {
        bool is_wave = strcmp(layout, "wave") == 0 || (strcmp(layout, "both") == 0 && index < width);
        memset(&pixels[4 * index], is_wave ? MIDDLE : 0, 3);
        pixels[4 * index + 3] = OPAQUE;
    }
    input->sound_layout = layout;
    input->sound_width = width;
    input->fallback = (picture){pixels, width, 2};
}

static json_t *store_module(front *run, outline *effect, const module *code) {
    spirv_binary binary = module_write(run, code);
    size_t size = binary.count * sizeof *binary.words;
    EACH(known, effect->modules)
        if ((size_t)json_integer_value(json_object_get(*known, "size")) == size &&
            memcmp(effect->bytes.items + json_integer_value(json_object_get(*known, "offset")), binary.words, size) ==
                0)
            return *known;
    json_t *stored =
        front_own(run, json_pack("{sI sI}", "offset", (json_int_t)effect->bytes.count, "size", (json_int_t)size));
    text_add(run, &effect->bytes, (const char *)binary.words, size);
    APPEND(run, effect->modules, stored);
    return stored;
}

void outline_add_pass(front *run, outline *effect, pass_plan plan) {
    if (!effect->passes)
        effect->passes = front_own(run, json_array());
    if (json_array_size(effect->passes) == LIMIT_PASSES)
        front_fail(run, NACRE_ERROR_LIMIT, "the effect has more than %d passes", LIMIT_PASSES);
    if (plan.fragment->discards && plan.target && plan.target->persistent)
        keep_discarded_pixels(run, &plan);
    link_stages(run, &plan);
    slot_table images = place_images(run, effect, &plan);
    json_t *builtins = place_uniforms(run, effect, &plan, &images);
    json_t *vertex = plan.vertex ? store_module(run, effect, plan.vertex) : NULL;
    json_t *fragment = store_module(run, effect, plan.fragment);
    json_t *target = plan.target ? json_integer((json_int_t)plan.target->index) : NULL;
    json_array_append(effect->passes, front_own(run, json_pack("{so* sb sO* sO sO sO}", "target", target, "y_down",
                                                               plan.y_down, "vertex", vertex, "fragment", fragment,
                                                               "slots", images.slots, "builtins", builtins)));
}

/* A float's own value would show as 0.4000000059604645, so the shortest decimal that gives the same float is sent. */
static double presentable(double value) {
    if (isnan(value))
        return 0;
    value = fmax(-FLT_MAX, fmin(value, FLT_MAX));
    char digits[32];
    for (int precision = FLT_DIG; value != floor(value) && precision <= FLT_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if ((float)strtod(digits, NULL) == value)
            return strtod(digits, NULL);
    }
    return value;
}

/* A list that is too short repeats its last number. */
static json_t *numbers_json(number_list numbers, size_t components) {
    json_t *list = numbers.count ? json_array() : NULL;
    for (size_t index = 0; list && index < components; index++)
        json_array_append_new(list, json_real(presentable(numbers.items[MIN_OF(index, numbers.count - 1)])));
    return list;
}

static json_t *parameter_json(front *run, outline *effect, const parameter *item) {
    size_t components = item->initial.count;
    size_t word = item->placed ? item->word : outline_take_words(run, effect, components);
    const char *label = string_printable(run, item->label ? item->label : item->name);
    return json_pack("{ss ss ss sI so so* so* sO* ss* sb sb ss*}", "name", item->name, "label", label, "type",
                     item->type, "word", (json_int_t)word, "default", numbers_json(item->initial, components),
                     "minimum", numbers_json(item->minimum, components), "maximum",
                     numbers_json(item->maximum, components), "choices", item->choices, "follows", item->follows,
                     "lacks_default", item->is_unfilled && !item->follows, "hidden", item->is_hidden, "advice",
                     item->advice);
}

/* One pixel serves as a cube by being each of its faces. */
static json_t *fallback_json(front *run, outline *effect, picture shown, bool is_cube) {
    size_t offset = effect->bytes.count;
    int copies = is_cube && shown.height == 1 ? 6 : 1;
    for (int copy = 0; copy < copies; copy++)
        text_add(run, &effect->bytes, (const char *)shown.pixels, 4 * (size_t)shown.width * (size_t)shown.height);
    return json_pack("{sI si si}", "offset", (json_int_t)offset, "width", shown.width, "height", shown.height * copies);
}

static json_t *stand_in_json(const stand_in *item) {
    return !item->kind ? NULL
                       : json_pack("{ss ss* si si si}", "kind", item->kind, "name", item->name, "width", item->width,
                                   "height", item->height, "colour", item->colour);
}

static json_t *faces_json(const char *const *faces) {
    return faces[0] ? json_pack("[ssssss]", faces[0], faces[1], faces[2], faces[3], faces[4], faces[5]) : NULL;
}

static json_t *input_json(front *run, outline *effect, const image_input *item) {
    const char *shape = item->shape ? item->shape : "2d";
    picture shown = item->fallback.pixels || item->sampled ? item->fallback : picture_solid(run, 0, 0, 0, 0);
    json_t *fallback = shown.pixels ? fallback_json(run, effect, shown, strcmp(shape, "cube") == 0) : NULL;
    json_t *sound =
        item->sound_layout ? json_pack("{ss si}", "layout", item->sound_layout, "width", item->sound_width) : NULL;
    return json_pack("{ss ss s{ss ss} so* ss* ss* so* so* so* sb sb}", "name", item->name, "shape", shape, "sampler",
                     "filter", item->sampler.filter, "wrap", item->sampler.wrap, "fallback", fallback, "file",
                     item->file, "hint", item->hint, "sound", sound, "faces", faces_json(item->faces), "stand_in",
                     stand_in_json(&item->substitute), "keyboard", item->is_keyboard, "named", item->is_named);
}

static json_t *buffer_json(const buffer *item) {
    return json_pack("{ss ss sb sO* sO* sO*}", "name", item->name, "format", item->is_float ? "rgba32f" : "rgba8",
                     "persistent", item->persistent, "width", item->width, "height", item->height, "cube",
                     item->is_cube ? json_true() : NULL);
}

/* The hidden ones come last, so that they do not change the indices of the rest. */
static json_t *parameters_json(front *run, outline *effect) {
    json_t *list = front_own(run, json_array());
    for (int hidden = 0; hidden < 2; hidden++) {
        EACH(item, effect->parameters) {
            if ((*item)->is_hidden != hidden)
                continue;
            json_integer_set((*item)->index, (json_int_t)json_array_size(list));
            json_array_append(list, front_own(run, parameter_json(run, effect, *item)));
        }
    }
    return list;
}

void outline_reply(front *run, outline *effect, message *reply) {
    json_t *parameters = parameters_json(run, effect);
    json_t *inputs = front_own(run, json_array());
    json_t *buffers = front_own(run, json_array());
    EACH(item, effect->inputs)
        json_array_append(inputs, front_own(run, input_json(run, effect, *item)));
    EACH(item, effect->buffers)
        json_array_append(buffers, front_own(run, buffer_json(*item)));
    const char *description = string_printable(run, effect->description ? effect->description : "");
    json_t *whole =
        front_own(run, json_pack("{ss ss sb sO* sI sO sO sO sO sO}", "dialect", effect->dialect, "description",
                                 description, "opaque", effect->opaque, "header", effect->header, "word_count",
                                 (json_int_t)effect->word_count, "files", run->files, "parameters", parameters,
                                 "inputs", inputs, "buffers", buffers, "passes", effect->passes));
    void *bytes = malloc(effect->bytes.count);
    if (!bytes)
        front_fail(run, NACRE_ERROR_SYSTEM, "out of memory");
    *reply =
        (message){json_incref(whole), memcpy(bytes, effect->bytes.items, effect->bytes.count), effect->bytes.count};
}
