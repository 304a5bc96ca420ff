/* What the headers promise about threads. `./dev sanitize` also runs this under ThreadSanitizer. */
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>

enum { WORKERS = 4, FRAMES = 6, WIDTH = 97, HEIGHT = 61 };

typedef struct work {
    const nacre_effect *effect;
    const nacre_timeline *timeline;
    double time;
    bool done;
    nacre_error error;
    unsigned char pixels[FRAMES][HEIGHT][WIDTH][4];
} work;

/* Loads the effect too, where it is not given one. */
static void *draw_frames(void *context) {
    work *job = context;
    nacre_effect *own = job->effect ? NULL : nacre_effect_load("portal", NULL, &job->error);
    const nacre_effect *effect = own ? own : job->effect;
    nacre_renderer_options options = {.threads = 3};
    nacre_renderer *renderer = effect ? nacre_renderer_create(effect, &options, &job->error) : NULL;
    job->done = renderer;
    for (int index = 0; job->done && index < FRAMES; index++) {
        nacre_frame frame = {.timeline = own ? NULL : job->timeline, .time = job->time + index};
        nacre_image target = {.pixels = job->pixels[index], .width = WIDTH, .height = HEIGHT};
        job->done = nacre_render(renderer, &frame, &target, &job->error);
    }
    nacre_renderer_free(renderer);
    nacre_effect_free(own);
    return NULL;
}

static void renderers_on_separate_threads_draw_what_one_does(void **state) {
    (void)state;
    static work together[WORKERS], alone[WORKERS];
    nacre_error error;
    nacre_effect *effect = nacre_effect_load("shatter", NULL, &error);
    assert_done(effect, &error);
    nacre_timeline *timeline = nacre_timeline_create(effect, &error);
    assert_done(timeline && nacre_timeline_preset(timeline, "show", &error), &error);

    pthread_t threads[WORKERS];
    for (int index = 0; index < WORKERS; index++) {
        together[index] = (work){.effect = index % 2 ? effect : NULL, .timeline = timeline, .time = 0.3 * index};
        alone[index] = together[index];
        assert_int_equal(pthread_create(&threads[index], NULL, draw_frames, &together[index]), 0);
    }
    for (int index = 0; index < WORKERS; index++)
        pthread_join(threads[index], NULL);
    for (int index = 0; index < WORKERS; index++) {
        draw_frames(&alone[index]);
        assert_done(together[index].done, &together[index].error);
        assert_memory_equal(together[index].pixels, alone[index].pixels, sizeof alone[index].pixels);
        assert_memory_not_equal(alone[index].pixels[0], alone[index].pixels[1], sizeof alone[index].pixels[0]);
    }
    nacre_timeline_free(timeline);
    nacre_effect_free(effect);
}

typedef struct heckler {
    nacre_renderer *renderer;
    atomic_bool stop;
} heckler;

static void *cancel_until_stopped(void *context) {
    heckler *self = context;
    while (!atomic_load(&self->stop)) {
        nacre_renderer_cancel(self->renderer);
        nanosleep(&(struct timespec){.tv_nsec = 300000}, NULL);
    }
    return NULL;
}

static void cancelling_at_any_moment_leaves_the_renderer_whole(void **state) {
    (void)state;
    static unsigned char before[512][512][4], after[512][512][4];
    nacre_error error;
    nacre_effect *effect = nacre_effect_load("warp", NULL, &error);
    assert_done(effect, &error);
    heckler other = {.renderer = nacre_renderer_create(effect, &(nacre_renderer_options){.threads = 3}, &error)};
    nacre_image target = {.pixels = before, .width = 512, .height = 512};
    assert_done(other.renderer && nacre_render(other.renderer, &(nacre_frame){0}, &target, &error), &error);

    pthread_t thread = 0;
    assert_int_equal(pthread_create(&thread, NULL, cancel_until_stopped, &other), 0);
    target.pixels = after;
    for (int cancelled = 0; cancelled < 20;)
        if (!nacre_render(other.renderer, &(nacre_frame){.time = 1}, &target, &error)) {
            assert_int_equal(error.status, NACRE_ERROR_CANCELLED);
            cancelled++;
        }
    atomic_store(&other.stop, true);
    pthread_join(thread, NULL);

    /* One last cancellation may still be waiting for a render. */
    nacre_render(other.renderer, &(nacre_frame){.time = 1}, &target, NULL);
    assert_done(nacre_render(other.renderer, &(nacre_frame){0}, &target, &error), &error);
    assert_memory_equal(before, after, sizeof before);
    nacre_renderer_free(other.renderer);
    nacre_effect_free(effect);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(renderers_on_separate_threads_draw_what_one_does),
        cmocka_unit_test(cancelling_at_any_moment_leaves_the_renderer_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
