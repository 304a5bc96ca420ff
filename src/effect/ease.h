/* The curves of tweens, with GSAP's names and shapes. */
#ifndef NACRE_EFFECT_EASE_H
#define NACRE_EFFECT_EASE_H

#include <nacre/common.h>

#define EASE_DEFAULT "power1.out"

typedef struct ease {
    double (*shape)(const struct ease *curve, double progress); /* its `in` form */
    enum { EASE_IN, EASE_OUT, EASE_IN_OUT } mode;
    double constants[4];
} ease;

bool ease_parse(const char *text, ease *curve, nacre_error *error);

/* Exactly 0 up to a progress of 0, and exactly 1 from 1 on. */
double ease_at(const ease *curve, double progress);

/* The integral of ease_at() from 0 to a progress of at most 1. */
double ease_area(const ease *curve, double progress);

#endif
