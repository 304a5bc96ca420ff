/* Every path through the CPU's linear sampler and texelFetch against its definition, written out for one pixel. */
#include "base/util.h"
#include "check.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WIDTH = 64, HEIGHT = 32, ROUNDS = 150 };

/* A read in a loop is inlined, in a form that depends on the channels that are used. */
static const char blend_source[] =
    "uniform sampler2D picture, places; uniform float zero; void main() {"
    "vec2 place = texelFetch(places, ivec2(gl_FragCoord.xy), 0).xy;"
    "for (float i = 0.; i <= LAST; i++) gl_FragColor.USED = texture(picture, place + i).USED; }";

/* One coordinate follows the column and the other the row, so texels are located once for each. */
static const char fetch_source[] =
    "uniform sampler2D picture, places; void main() { ivec4 view = ivec4(texelFetch(places, ivec2(0), 0));"
    "gl_FragColor.USED = texelFetch(picture, ivec2(gl_FragCoord.xy) * view.xy + view.zw, 0).USED; }";

typedef struct sampler_case {
    const char *source;
    void (*check)(nacre_renderer *renderer, const nacre_image *picture, int channels);
    const char *tuning, *last, *used;
} sampler_case;

static unsigned short seed[3] = {4, 5, 6};
static float places[HEIGHT][WIDTH][4], drawn[HEIGHT][WIDTH][4];

static int below(int limit) {
    return (int)(erand48(seed) * limit);
}

/* In 1/256 of a texel from the first one's centre. */
static int position_of(float coordinate, int size, nacre_wrap wrap) {
    if (wrap == NACRE_WRAP_REPEAT)
        coordinate -= floorf(coordinate);
    if (wrap == NACRE_WRAP_MIRROR)
        coordinate = fabsf(coordinate - 2 * nearbyintf(coordinate / 2));
    return (int)nearbyint((double)coordinate * size * 256 - 128);
}

static int texel_number(int number, int size, nacre_wrap wrap) {
    return wrap == NACRE_WRAP_REPEAT ? (number + size) % size : MIN_OF(MAX_OF(number, 0), size - 1);
}

static float defined_sample(const nacre_image *picture, nacre_wrap wrap, const float *place, int channel) {
    int x = position_of(place[0], picture->width, wrap);
    int y = position_of(place[1], picture->height, wrap);
    int sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int column = texel_number((x >> 8) + corner % 2, picture->width, wrap);
        int row = picture->height - 1 - texel_number((y >> 8) + corner / 2, picture->height, wrap);
        int weight = (corner % 2 ? x & 255 : 256 - (x & 255)) * (corner / 2 ? y & 255 : 256 - (y & 255));
        sum += weight * ((const uint8_t *)picture->pixels)[4 * (row * picture->width + column) + channel];
    }
    return (float)sum * (1.0F / 255 / 65536);
}

/* Views that are one to one, shifted, enlarged, shrunk and turned. */
static void choose_places(const nacre_image *picture) {
    static const double scales[] = {1, 1, 0.31, 0.97, 1.2, 3.7, -1};
    double scale = scales[below(COUNT_OF(scales))];
    double turn = below(4) ? 0 : erand48(seed);
    double shift[2];
    for (int axis = 0; axis < 2; axis++)
        shift[axis] = below(20) - 10 + (below(2) ? 0 : erand48(seed));
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            places[y][x][0] = (float)((scale * (x + 0.5) + turn * y + shift[0]) / picture->width);
            places[y][x][1] = (float)((scale * (y + 0.5) - turn * x + shift[1]) / picture->height);
        }
    }
}

/* Noise that lies against a page which cannot be read. */
static nacre_image fenced_picture(unsigned char *memory, size_t size) {
    nacre_image picture = {.width = 1 + below(below(3) ? 90 : 6), .height = 1 + below(below(3) ? 50 : 3)};
    size_t bytes = (size_t)4 * picture.width * picture.height;
    picture.pixels = below(2) ? memory : memory + size - bytes;
    for (size_t i = 0; i < bytes; i++)
        ((uint8_t *)picture.pixels)[i] = (uint8_t)(below(4) ? below(256) : 255 * below(2));
    return picture;
}

static void draw(nacre_renderer *renderer, const nacre_image *picture, nacre_wrap wrap) {
    nacre_error error;
    assert_done(
        nacre_renderer_set_input(renderer, "picture", picture, &error) &&
            nacre_renderer_set_input(renderer, "places", &(nacre_image){places, WIDTH, HEIGHT, 0, NACRE_RGBA32F},
                                     &error) &&
            nacre_renderer_set_sampler(renderer, "picture", (nacre_sampler){NACRE_FILTER_LINEAR, wrap}, &error) &&
            nacre_render(renderer, &(nacre_frame){0}, &(nacre_image){drawn, WIDTH, HEIGHT, 0, NACRE_RGBA32F}, &error),
        &error);
}

static void check_blends(nacre_renderer *renderer, const nacre_image *picture, int channels) {
    nacre_wrap wrap = NACRE_WRAP_CLAMP + below(3);
    choose_places(picture);
    draw(renderer, picture, wrap);
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++) {
        int y = i / 4 / WIDTH;
        int x = i / 4 % WIDTH;
        if (i % 4 < channels)
            assert_near(drawn[y][x][i % 4], defined_sample(picture, wrap, places[y][x], i % 4), 0);
    }
}

static void check_fetches(nacre_renderer *renderer, const nacre_image *picture, int channels) {
    static const int steps[] = {1, 1, 1, 2, 0, -1};
    const int view[] = {steps[below(COUNT_OF(steps))], steps[below(COUNT_OF(steps))], below(24) - 4, below(24) - 4};
    for (int i = 0; i < 4; i++)
        places[HEIGHT - 1][0][i] = (float)view[i];
    draw(renderer, picture, NACRE_WRAP_CLAMP);
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++) {
        int y = i / 4 / WIDTH;
        int x = i / 4 % WIDTH;
        int column = x * view[0] + view[2];
        int row = picture->height - 1 - ((HEIGHT - 1 - y) * view[1] + view[3]);
        bool inside = column >= 0 && column < picture->width && row >= 0 && row < picture->height;
        int texel = inside ? ((const uint8_t *)picture->pixels)[4 * (row * picture->width + column) + i % 4] : 0;
        if (i % 4 < channels)
            assert_near(drawn[y][x][i % 4] * 255, texel, 1e-3);
    }
}

static void every_path_gives_the_defined_colour(void **state) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t size = ROUND_UP((size_t)4 * 90 * 50, page);
    unsigned char *memory = mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(memory + page, size, PROT_READ | PROT_WRITE), 0);
    nacre_error error;
    const sampler_case *own = *state;
    nacre_effect_options loading = {.source = own->source, .defines = (const char *[]){own->last, own->used, NULL}};
    nacre_effect *effect = nacre_effect_load("sampler.frag", &loading, &error);
    assert_done(effect, &error);
    nacre_renderer *renderer = nacre_renderer_create(effect, &(nacre_renderer_options){.tuning = own->tuning}, &error);
    assert_done(renderer, &error);
    for (int round = 0; round < ROUNDS; round++) {
        nacre_image picture = fenced_picture(memory + page, size);
        own->check(renderer, &picture, (int)(strlen(own->used) - strlen("USED=")));
    }
    nacre_renderer_free(renderer);
    nacre_effect_free(effect);
    munmap(memory, size + 2 * page);
}

int main(void) {
    static sampler_case cases[] = {
        {blend_source, check_blends, "pieces=1", "LAST=0.", "USED=rgba"},
        {blend_source, check_blends, "pieces=4", "LAST=0.", "USED=rgba"},
        {blend_source, check_blends, "pieces=2", "LAST=0.", "USED=r"},
        {blend_source, check_blends, "pieces=4", "LAST=zero", "USED=rgba"},
        {blend_source, check_blends, "pieces=2", "LAST=zero", "USED=rg"},
        {blend_source, check_blends, "pieces=1", "LAST=zero", "USED=r"},
        {fetch_source, check_fetches, "pieces=4", "LAST=0.", "USED=rgba"},
        {fetch_source, check_fetches, "pieces=16", "LAST=0.", "USED=r"},
    };
    struct CMUnitTest tests[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        tests[i] = (struct CMUnitTest)cmocka_unit_test_prestate(every_path_gives_the_defined_colour, &cases[i]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
