#include "effect/ease.h"

#include "base/error.h"
#include "base/portable.h"
#include "base/suggest.h"
#include "base/util.h"
#include "effect/value.h"

#include <math.h>
#include <string.h>

static double power(const ease *curve, double p) {
    double result = p;
    for (int i = 0; i < (int)curve->constants[0]; i++)
        result *= p;
    return result;
}

static double sine(const ease *curve, double p) {
    (void)curve;
    return 1 - portable_cosine(p / 4);
}

static double exponential(const ease *curve, double p) {
    (void)curve;
    return portable_exp2(10 * (p - 1));
}

static double circle(const ease *curve, double p) {
    (void)curve;
    return 1 - sqrt(1 - p * p);
}

static double back(const ease *curve, double p) {
    double overshoot = curve->constants[0];
    return p * p * ((overshoot + 1) * p - overshoot);
}

static double elastic(const ease *curve, double p) {
    double period = curve->mode == EASE_IN_OUT ? 0.45 : 0.3;
    return exponential(curve, p) * portable_cosine((1 - p) / period);
}

/* Arcs of one parabola, each half as wide and a quarter as high as the next; the last is cut at its top. */
static double bounce(const ease *curve, double p) {
    (void)curve;
    double x = 2.75 * p;
    double radius = x < 0.25 ? 0.125 : x < 0.75 ? 0.25 : x < 1.75 ? 0.5 : 1;
    double from_top = x - (3 * radius - 0.25);
    return radius * radius - from_top * from_top;
}

static double bezier_coordinate(double first, double second, double t) {
    return 3 * (1 - t) * t * ((1 - t) * first + t * second) + t * t * t;
}

static double bezier(const ease *curve, double p) {
    double t = 0.5;
    for (int bit = 2; bit < 50; bit++)
        t += ldexp(bezier_coordinate(curve->constants[0], curve->constants[2], t) < p ? 1 : -1, -bit);
    return bezier_coordinate(curve->constants[1], curve->constants[3], t);
}

typedef struct named_ease {
    const char *name;
    ease curve;
} named_ease;

// clang-format off
#define FAMILY(name, shape, constant)                      \
    {name, {shape, EASE_OUT, {constant}}},                 \
    {name ".in", {shape, EASE_IN, {constant}}},            \
    {name ".out", {shape, EASE_OUT, {constant}}},          \
    {name ".inOut", {shape, EASE_IN_OUT, {constant}}}

static const named_ease EASES[] = {
    {"none", {power, EASE_IN, {0}}},
    FAMILY("linear", power, 0),
    FAMILY("power1", power, 1),
    FAMILY("power2", power, 2),
    FAMILY("power3", power, 3),
    FAMILY("power4", power, 4),
    FAMILY("sine", sine, 0),
    FAMILY("expo", exponential, 0),
    FAMILY("circ", circle, 0),
    FAMILY("back", back, 1.70158),
    FAMILY("elastic", elastic, 0),
    FAMILY("bounce", bounce, 0),
};
// clang-format on

static bool parse_bezier(const char *text, const char *arguments, ease *curve, nacre_error *error) {
    *curve = (ease){.shape = bezier, .mode = EASE_IN};
    double *points = curve->constants;
    const char *end = NULL;
    if (arguments[0] != '(' || numbers_scan(arguments + 1, points, 4, &end) != 4 || strcmp(end, ")") != 0 ||
        fmin(points[0], points[2]) < 0 || fmax(points[0], points[2]) > 1)
        return fail(error, NACRE_ERROR_ARGUMENT, "'%s' is not cubic-bezier(x1,y1,x2,y2) with x1 and x2 from 0 to 1",
                    text);
    return true;
}

bool ease_parse(const char *text, ease *curve, nacre_error *error) {
    static const char BEZIER[] = "cubic-bezier";
    if (strncmp(text, BEZIER, strlen(BEZIER)) == 0)
        return parse_bezier(text, text + strlen(BEZIER), curve, error);
    size_t index = 0;
    if (!name_find(NAMES_OF(EASES, COUNT_OF(EASES)), "ease", text, &index, error))
        return false;
    *curve = EASES[index].curve;
    return true;
}

double ease_at(const ease *curve, double progress) {
    if (progress <= 0 || progress >= 1)
        return progress > 0;
    if (curve->mode == EASE_IN)
        return curve->shape(curve, progress);
    if (curve->mode == EASE_OUT)
        return 1 - curve->shape(curve, 1 - progress);
    return progress < 0.5 ? curve->shape(curve, 2 * progress) / 2 : 1 - curve->shape(curve, 2 - 2 * progress) / 2;
}

/* Three-point Gauss-Legendre, which is exact for the polynomial eases. The panels are fixed, so the result has no jump
 * as `progress` grows; their edges include the middle of an inOut, and every corner of a bounce. */
double ease_area(const ease *curve, double progress) {
    enum { PANELS = 88 };
    double area = 0;
    for (int panel = 0; panel < progress * PANELS; panel++) {
        double start = (double)panel / PANELS;
        double radius = (fmin((panel + 1.0) / PANELS, progress) - start) / 2;
        double middle = start + radius;
        double reach = radius * sqrt(0.6);
        double sides = ease_at(curve, middle - reach) + ease_at(curve, middle + reach);
        area += radius * (5 * sides + 8 * ease_at(curve, middle)) / 9;
    }
    return area;
}
