/* Draws the middle of a large picture into a buffer of our own, and prints it as a PAM file.
 *
 *     cc render.c $(pkg-config --cflags --libs nacre) -o render && ./render > portal.pam */
#include <nacre/nacre.h>
#include <stdio.h>

enum { WIDTH = 640, HEIGHT = 360, STRIDE = 4096 };
static unsigned char rows[HEIGHT][STRIDE];

int main(void) {
    nacre_error error;
    nacre_effect *effect = nacre_effect_load("portal", NULL, &error);
    nacre_timeline *values = effect ? nacre_timeline_create(effect, &error) : NULL;
    nacre_renderer *renderer = values ? nacre_renderer_create(effect, NULL, &error) : NULL;

    nacre_frame frame = {.timeline = values, .time = 3, .width = 1280, .height = 720, .x = 320, .y = 180};
    nacre_image target = {.pixels = rows, .width = WIDTH, .height = HEIGHT, .stride = STRIDE, .format = NACRE_RGBA8};
    bool done = renderer && nacre_timeline_set(values, "density", "3", &error) &&
                nacre_render(renderer, &frame, &target, &error);
    if (done) {
        printf("P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n", WIDTH, HEIGHT);
        for (int y = 0; y < HEIGHT; y++)
            fwrite(rows[y], 4, WIDTH, stdout);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    nacre_renderer_free(renderer);
    nacre_timeline_free(values);
    nacre_effect_free(effect);
    return done ? 0 : 1;
}
