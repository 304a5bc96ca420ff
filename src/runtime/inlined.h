/* The part of the runtime that is compiled to bitcode, for the JIT to inline. An operation marked IR_RUNTIME calls the
 * function of its name. */
#ifndef NACRE_RUNTIME_INLINED_H
#define NACRE_RUNTIME_INLINED_H

#include "runtime/vector.h"

floats op_SIN(floats x);
floats op_COS(floats x);
floats op_TAN(floats x);
floats op_PRECISE_SIN(floats x);
floats op_PRECISE_COS(floats x);
floats op_ASIN(floats x);
floats op_ACOS(floats x);
floats op_ATAN2(floats y, floats x);
floats op_EXP2(floats x);
floats op_LOG2(floats x);
floats op_SINH(floats x);
floats op_COSH(floats x);
floats op_TANH(floats x);
floats op_ASINH(floats x);
floats op_ACOSH(floats x);
floats op_ATANH(floats x);
floats op_WHOLE_POWER(floats base, floats exponent);

ints op_SDIV(ints a, ints b);
uints op_UDIV(uints a, uints b);
ints op_FLOAT_TO_SIGNED(floats x);
uints op_FLOAT_TO_UNSIGNED(floats x);
uints op_FLOAT_TO_HALF(floats x);
floats op_HALF_TO_FLOAT(uints half);

/* hot_reads.c */
typedef struct texel_places texel_places;
void locate_square(const texture *self, floats u, floats v, texel_places *found);
void blend_pairs_1(const texture *self, const texel_places *places, floats *restrict colour);
void blend_pairs_2(const texture *self, const texel_places *places, floats *restrict colour);
void blend_pairs_4(const texture *self, const texel_places *places, floats *restrict colour);
void locate_texel(const texture *self, uints x, uints y, texel_places *found);
void fetch_bytes(const texture *self, const texel_places *places, floats *restrict colour);
void fetch_floats(const texture *self, const texel_places *places, floats *restrict colour);

/* Each writes one register, in a nacre_format. */
void store_rgba8(unsigned char *pixels, int64_t stride, floats red, floats green, floats blue, floats alpha);
void store_rgba16(unsigned char *pixels, int64_t stride, floats red, floats green, floats blue, floats alpha);
void store_rgba32f(unsigned char *pixels, int64_t stride, floats red, floats green, floats blue, floats alpha);

#endif
