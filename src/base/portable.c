#include "base/portable.h"

#include <math.h>

double portable_sine(double turns) {
    double halves = round(2 * turns);
    double x = (2 * turns - halves) * M_PI;
    double series = 1;
    for (int n = 20; n > 0; n -= 2)
        series = 1 - series * x * x / (n * (n + 1));
    return fmod(halves, 2) == 0 ? x * series : -x * series;
}

double portable_cosine(double turns) {
    return portable_sine(turns + 0.25);
}

double portable_exp2(double x) {
    double whole = round(x);
    double series = 1;
    for (int n = 14; n > 0; n--)
        series = 1 + series * (x - whole) * M_LN2 / n;
    return ldexp(series, (int)whole);
}

double portable_log2(double x) {
    int exponent = 0;
    double fraction = frexp(x, &exponent);
    double ratio = (fraction - M_SQRT1_2) / (fraction + M_SQRT1_2);
    double series = 0;
    for (int n = 21; n > 0; n -= 2)
        series = 1.0 / n + series * ratio * ratio;
    return exponent - 0.5 + 2 * ratio * series / M_LN2;
}
