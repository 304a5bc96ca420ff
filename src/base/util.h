#ifndef NACRE_BASE_UTIL_H
#define NACRE_BASE_UTIL_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
#define ROUND_UP(value, step) (((value) + (step) - 1) / (step) * (step))

#endif
