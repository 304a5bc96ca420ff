/* Takes each input as a NACRE key, as a preset, and as lines of values and tweens, and plays whatever is accepted.
 * What a timeline then saves must load again. */
#include "base/util.h"
#include "effect/timeline.h"
#include "export/curves.h"
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static const double ZEROS[4] = {0};
static const double TENS[4] = {10, 10, 10, 10};
static const nacre_choice CHOICES[] = {{"plain", 0}, {"fancy", 5}};
static const nacre_parameter PARAMETERS[] = {
    {.name = "k", .type = NACRE_TYPE_FLOAT, .components = 1, .initial = ZEROS},
    {.name = "rate", .type = NACRE_TYPE_FLOAT, .components = 1, .initial = ZEROS, .minimum = ZEROS, .maximum = TENS},
    {.name = "flag", .type = NACRE_TYPE_BOOL, .components = 1, .initial = ZEROS},
    {.name = "view", .type = NACRE_TYPE_FLOAT, .components = 2, .initial = ZEROS},
    {.name = "tint", .type = NACRE_TYPE_COLOR, .components = 4, .initial = ZEROS},
    {.name = "count", .type = NACRE_TYPE_INT, .components = 1, .initial = ZEROS},
    {.name = "mode",
     .type = NACRE_TYPE_CHOICE,
     .components = 1,
     .initial = ZEROS,
     .choices = CHOICES,
     .choice_count = 2},
};

static void apply_lines(nacre_timeline *timeline, char *text) {
    for (char *line = NULL; (line = strsep(&text, "\n"));) {
        const char *name = strsep(&line, "=");
        if (line && !nacre_timeline_set(timeline, name, line, NULL))
            nacre_timeline_tween(timeline, name, line, NULL);
    }
}

static void check_saving(const nacre_timeline *timeline, arena *pool) {
    for (size_t i = 0; i < COUNT_OF(PARAMETERS); i++) {
        char text[8];
        nacre_timeline_text(timeline, i, 1.3, text, sizeof text);
    }
    char *text = nacre_timeline_save(timeline, 1.3, NULL);
    json_t *json = json_loads(text, 0, NULL);
    preset saved;
    if (!preset_from_json(timeline->effect, json, pool, &saved, NULL))
        abort();
    json_decref(json);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const nacre_effect plain = {.info = {.parameters = PARAMETERS, .parameter_count = COUNT_OF(PARAMETERS)},
                                .clock_rate = 1};
    nacre_effect effect = plain;
    char *text = strndup((const char *)data, size);
    json_t *json = json_loads(text, 0, NULL);
    if (!effect_read_header(&effect, json, NULL)) {
        arena_free(&effect.pool);
        effect = plain;
    }
    nacre_timeline *timeline = nacre_timeline_create(&effect, NULL);
    preset loose;
    if (preset_from_json(&effect, json, &effect.pool, &loose, NULL))
        timeline_apply(timeline, &loose, NULL, NULL);
    apply_lines(timeline, text);
    nacre_timeline_point(timeline, (double[]){30, 40}, 100, 100, 0.5);
    nacre_timeline_click(timeline, 0.7, NULL);
    nacre_timeline_click(timeline, 0.9, NULL);
    check_saving(timeline, &effect.pool);
    if (timeline->tracks[0].count < 4)
        json_decref(curves_of_timeline(timeline));
    nacre_timeline_free(timeline);
    arena_free(&effect.pool);
    json_decref(json);
    free(text);
    return 0;
}
