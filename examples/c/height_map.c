/* Bakes a height map whose edges meet, in floats, and prints it as a 16-bit PGM file.
 *
 *     cc height_map.c $(pkg-config --cflags --libs nacre) -o height_map && ./height_map > hills.pgm */
#include <nacre/nacre.h>
#include <stdio.h>

enum { SIDE = 512 };
static float texels[SIDE * SIDE][4];

static bool describe_hills(nacre_timeline *values, nacre_error *error) {
    return nacre_timeline_set(values, "kind", "simplex", error) &&
           nacre_timeline_set(values, "ridged", "true", error) && nacre_timeline_set(values, "tile", "true", error);
}

static void print_heights(void) {
    printf("P5 %d %d 65535\n", SIDE, SIDE);
    for (int index = 0; index < SIDE * SIDE; index++) {
        unsigned height = (unsigned)(texels[index][0] * 65535);
        putchar((int)(height >> 8));
        putchar((int)(height & 255));
    }
}

int main(void) {
    nacre_error error;
    nacre_effect *effect = nacre_effect_load("noise", NULL, &error);
    nacre_timeline *values = effect ? nacre_timeline_create(effect, &error) : NULL;
    nacre_renderer *renderer = values ? nacre_renderer_create(effect, NULL, &error) : NULL;

    nacre_frame frame = {.timeline = values};
    nacre_image target = {.pixels = texels, .width = SIDE, .height = SIDE, .format = NACRE_RGBA32F};
    bool done = renderer && describe_hills(values, &error) && nacre_render(renderer, &frame, &target, &error);
    if (done)
        print_heights();
    else
        fprintf(stderr, "%s\n", error.message);
    nacre_renderer_free(renderer);
    nacre_timeline_free(values);
    nacre_effect_free(effect);
    return done ? 0 : 1;
}
