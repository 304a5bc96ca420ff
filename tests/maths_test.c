/* Each maths function against double precision, on seeded arguments that reach the shader as a float image. */
#include "base/util.h"
#include "check.h"

#include <float.h>
#include <math.h>

enum { SIDE = 256, COUNT = SIDE * SIDE };

/* An error may be `absolute`, plus `ulps` units in the last place, plus `growth` more for each unit of the argument. */
typedef struct bound {
    const char *expression; /* of x and y */
    double (*exact)(double x, double y);
    double low, high;
    bool logarithmic; /* arguments are spread evenly over their exponents */
    double absolute, ulps, growth;
} bound;

#define EXACT(name, value)                                                                                             \
    static double exact_##name(double x, double y) {                                                                   \
        (void)y;                                                                                                       \
        return value;                                                                                                  \
    }
#define EACH_LIBM(F)                                                                                                   \
    F(sin)                                                                                                             \
    F(cos)                                                                                                             \
    F(tan)                                                                                                             \
    F(asin) F(acos) F(atan) F(exp) F(exp2) F(log) F(log2) F(sqrt) F(sinh) F(cosh) F(tanh) F(asinh) F(acosh) F(atanh)
#define FROM_LIBM(name) EXACT(name, name(x))
EACH_LIBM(FROM_LIBM)
EXACT(inversesqrt, 1 / sqrt(x))
EXACT(gamma, pow(x, 0.4545F))
EXACT(tenth, x / 0.1F)

/* Within Vulkan's bounds for 32-bit floats, and mostly well within. */
static const bound bounds[] = {
    {"sin(x)", exact_sin, -4, 4, false, 2e-7, 0, 0},
    {"cos(x)", exact_cos, -4, 4, false, 2e-7, 0, 0},
    {"sin(x)", exact_sin, -1e5, 1e5, false, 3e-7, 0, 0},
    {"cos(x)", exact_cos, -1e5, 1e5, false, 3e-7, 0, 0},
    {"sin(x)", exact_sin, 1e-30, 1, true, 0, 2, 0},
    {"tan(x)", exact_tan, -1.5, 1.5, false, 0, 6, 0},
    {"asin(x)", exact_asin, -1, 1, false, 0, 5, 0},
    {"acos(x)", exact_acos, -1, 1, false, 0, 5, 0},
    {"atan(x)", exact_atan, 1e-10, 1e10, true, 0, 5, 0},
    {"atan(x, y)", atan2, -9, 9, false, 0, 5, 0},
    {"exp2(x)", exact_exp2, -125, 127.9, false, 0, 3, 0},
    {"exp2(x)", exact_exp2, -1, 1, false, 0, 3, 0},
    {"exp(x)", exact_exp, -80, 80, false, 0, 3, 2},
    {"log2(x)", exact_log2, 0.5, 2, false, 2e-7, 0, 0},
    {"log2(x)", exact_log2, 2, 1e37, true, 0, 3, 0},
    {"log(x)", exact_log, 1e-37, 0.5, true, 0, 3, 0},
    {"sqrt(x)", exact_sqrt, 1e-30, 1e30, true, 0, 0.5, 0},
    {"inversesqrt(x)", exact_inversesqrt, 1e-30, 1e30, true, 0, 2, 0},
    {"pow(x, y)", pow, 0.1, 4, false, 0, 20, 0},
    {"pow(x, 0.4545)", exact_gamma, 1e-3, 1, true, 0, 8, 0},
    {"x / 0.1", exact_tenth, -100, 100, false, 0, 2.5, 0},
    {"sinh(x)", exact_sinh, -20, 20, false, 0, 8, 2},
    {"sinh(x)", exact_sinh, 1e-10, 1, true, 0, 8, 0},
    {"cosh(x)", exact_cosh, -20, 20, false, 0, 4, 2},
    {"tanh(x)", exact_tanh, 1e-10, 1e10, true, 0, 6, 0},
    {"tanh(x)", exact_tanh, -4, 4, false, 0, 6, 0},
    {"asinh(x)", exact_asinh, 1e-10, 1e30, true, 0, 10, 0},
    {"acosh(x)", exact_acosh, 1, 1e30, true, 3e-7, 4, 0},
    {"atanh(x)", exact_atanh, -0.999, 0.999, false, 0, 10, 0},
};

static float arguments[COUNT][4], results[COUNT][4];

static void draw_arguments(double low, double high, bool logarithmic) {
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < COUNT; i++) {
        for (int k = 0; k < 2; k++) {
            double share = i < 2 ? i : erand48(seed);
            arguments[i][k] = (float)(logarithmic ? low * pow(high / low, share) : low + (high - low) * share);
        }
    }
}

static void evaluate(const char *expression, const char *isa) {
    char source[512];
    snprintf(source, sizeof source,
             "uniform sampler2D given; void main() { vec4 both = texelFetch(given, ivec2(gl_FragCoord.xy), 0);"
             "float x = both.x, y = both.y; gl_FragColor = vec4(%s); }",
             expression);
    nacre_error error;
    nacre_effect *effect = nacre_effect_load("maths.frag", &(nacre_effect_options){.source = source}, &error);
    assert_done(effect, &error);
    nacre_renderer *renderer = nacre_renderer_create(effect, &(nacre_renderer_options){.isa = isa}, &error);
    assert_done(renderer, &error);
    assert_done(
        nacre_renderer_set_input(renderer, "given", &(nacre_image){arguments, SIDE, SIDE, 0, NACRE_RGBA32F}, &error),
        &error);
    assert_done(
        nacre_render(renderer, &(nacre_frame){0}, &(nacre_image){results, SIDE, SIDE, 0, NACRE_RGBA32F}, &error),
        &error);
    nacre_renderer_free(renderer);
    nacre_effect_free(effect);
}

/* The worst error, as a share of what is allowed. */
static double worst_share(const bound *limit) {
    double worst = 0;
    for (int i = 0; i < COUNT; i++) {
        double exact = limit->exact(arguments[i][0], arguments[i][1]);
        double ulp = ldexp(FLT_EPSILON, ilogb(fmax(fabs(exact), FLT_MIN)));
        double allowed = limit->absolute + ulp * (limit->ulps + limit->growth * fabsf(arguments[i][0]));
        worst = isnan(results[i][0]) ? INFINITY : fmax(worst, fabs(results[i][0] - exact) / allowed);
    }
    return worst;
}

static void functions_are_accurate(void **state) {
    int failures = 0;
    for (const bound *limit = bounds; limit < bounds + COUNT_OF(bounds); limit++) {
        draw_arguments(limit->low, limit->high, limit->logarithmic);
        evaluate(limit->expression, *state);
        double worst = worst_share(limit);
        if (worst > 1)
            print_error("%s from %g to %g: %.2f times its bound\n", limit->expression, limit->low, limit->high, worst);
        failures += worst > 1;
    }
    assert_int_equal(failures, 0);
}

static void sines_never_leave_their_range(void **state) {
    (void)state;
    draw_arguments(1, FLT_MAX, true);
    evaluate("sin(x), cos(x), sin(-y), cos(-y)", NULL);
    for (int i = 0; i < 4 * COUNT; i++)
        assert_true(fabsf(results[i / 4][i % 4]) <= 1);
}

static void a_sine_hash_is_evenly_spread_up_to_ten_million(void **state) {
    (void)state;
    enum { BINS = 16 };
    int counts[BINS + 1] = {0};
    draw_arguments(5e6, 1e7, false);
    evaluate("fract(sin(x) * 43758.5453)", NULL);
    for (int i = 0; i < COUNT; i++)
        counts[(int)(results[i][0] * BINS)]++;
    for (int bin = 0; bin < BINS; bin++)
        assert_in_range(counts[bin], COUNT / BINS * 93 / 100, COUNT / BINS * 107 / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_are_accurate),
#ifdef __x86_64__
        cmocka_unit_test_prestate(functions_are_accurate, "baseline"),
#endif
        cmocka_unit_test(sines_never_leave_their_range),
        cmocka_unit_test(a_sine_hash_is_evenly_spread_up_to_ten_million),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
