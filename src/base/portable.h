/* Functions that give the same bits on every machine, which libm's do not. Good to about 1e-15. */
#ifndef NACRE_BASE_PORTABLE_H
#define NACRE_BASE_PORTABLE_H

/* sin(2 pi turns) and cos(2 pi turns). */
double portable_sine(double turns);
double portable_cosine(double turns);

/* For |x| < 1000. */
double portable_exp2(double x);

/* For x > 0. */
double portable_log2(double x);

#endif
