/* Times rendering alone: inputs are decoded off the clock, and every frame goes into the same RGBA8 image. */
#include "command.h"
#include "scene.h"

#include <math.h>
#include <stdlib.h>

/* Without -d or --frames, it takes frames for so long, within these counts. */
static const double USUAL_SECONDS = 1;
enum { FEWEST_FRAMES = 5, MOST_FRAMES = 1 << 16 };

typedef struct timings {
    double first;
    double frames[MOST_FRAMES];
    size_t count;
} timings;

static bool time_frame(scene *stage, int64_t index, const nacre_image *image, double *seconds, nacre_error *error) {
    nacre_frame frame = scene_frame(stage, index);
    if (!feeds_give(&stage->files, stage->renderer, frame.time, stage->rate, error))
        return false;
    double began = seconds_now();
    bool done = nacre_render(stage->renderer, &frame, image, error);
    *seconds += seconds_now() - began;
    return done;
}

static bool set_up(scene *stage, const options *given, double *seconds, nacre_error *error) {
    double began = seconds_now();
    if (!scene_load(stage, given, given->operands.items[0], error))
        return false;
    *seconds = seconds_now() - began;
    if (!scene_open_inputs(stage, false, error))
        return false;
    began = seconds_now();
    bool done = scene_set_values(stage, error) && scene_create_renderer(stage, false, error);
    *seconds += seconds_now() - began;
    return done;
}

/* At least one frame follows the first. */
static bool time_frames(scene *stage, const nacre_image *image, timings *taken, nacre_error *error) {
    const options *given = stage->given;
    bool counted = given->duration.given || given->frames.end;
    frame_range range;
    if (!select_frames(given, given->duration.given ? frames_in(stage->rate, given->duration.value) : INT64_MAX, &range,
                       error) ||
        !time_frame(stage, range.first, image, &taken->first, error))
        return false;
    double total = 0;
    for (int64_t index = range.first + 1; (index < range.end || !taken->count) && taken->count < MOST_FRAMES; index++) {
        if (!time_frame(stage, index, image, &taken->frames[taken->count], error))
            return false;
        total += taken->frames[taken->count++];
        if (!counted && taken->count >= FEWEST_FRAMES &&
            (total >= USUAL_SECONDS || frame_time(stage->rate, index + 1) >= scene_duration(stage)))
            break;
    }
    return true;
}

static int compare_numbers(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static bool report(const scene *stage, timings *taken, nacre_error *error) {
    qsort(taken->frames, taken->count, sizeof *taken->frames, compare_numbers);
    double median = (taken->frames[(taken->count - 1) / 2] + taken->frames[taken->count / 2]) / 2;
    double best = taken->frames[0], worst = taken->frames[taken->count - 1];
    const char *backend = nacre_renderer_name(stage->renderer);
    if (stage->given->json)
        return print_json(json_pack("{s:f, s:f, s:f, s:f, s:f, s:I, s:i, s:i, s:s}", "first_frame_ms",
                                    taken->first * 1e3, "frame_ms", median * 1e3, "best_frame_ms", best * 1e3,
                                    "worst_frame_ms", worst * 1e3, "fps", 1 / fmax(median, 1e-9), "frames",
                                    (json_int_t)taken->count, "width", stage->size.width, "height", stage->size.height,
                                    "backend", backend),
                          error);
    printf("%s at %dx%d on %s\n", stage->info->name, stage->size.width, stage->size.height, backend);
    printf("first frame %9.2f ms  with loading and compiling\n", taken->first * 1e3);
    printf("later ones  %9.2f ms  median of %zu, from %.2f to %.2f; %.1f fps\n", median * 1e3, taken->count, best * 1e3,
           worst * 1e3, 1 / median);
    return true;
}

bool run_bench(const options *given, nacre_error *error) {
    timings *taken = calloc(1, sizeof *taken);
    if (!taken)
        return fail_memory(error);
    scene stage;
    bool done = set_up(&stage, given, &taken->first, error);
    nacre_image image = {.width = stage.size.width, .height = stage.size.height};
    done = done && nacre_image_allocate(&image, error) && time_frames(&stage, &image, taken, error) &&
           report(&stage, taken, error);
    free(image.pixels);
    scene_close(&stage);
    free(taken);
    return done;
}
