/* From the reader's IR to what the back end emits. */
#ifndef NACRE_OPT_OPT_H
#define NACRE_OPT_OPT_H

#include "ir/ir.h"

/* The passes that may be left out. None changes a bit of any result. */
typedef enum opt_pass {
    OPT_SPECIALISE,
    OPT_CONFINE,
    OPT_UNROLL,
    OPT_FLATTEN,
    OPT_HOIST,
    OPT_RATES,
    OPT_CELLS,
    OPT_WEIGHTS,
    OPT_GUARD,
    OPT_STEADY,
    OPT_PASS_COUNT
} opt_pass;
extern const char *const opt_pass_names[OPT_PASS_COUNT];

typedef struct opt_fixed_uniform {
    uint32_t index, bits;
} opt_fixed_uniform;

typedef struct opt_options {
    bool skip[OPT_PASS_COUNT];
    bool for_threads;               /* each pixel is shaded alone, so only work for the whole frame can be reused */
    bool quantises;                 /* the pixels are whole numbers, not floats */
    bool validate;                  /* after every pass */
    FILE *dump;                     /* if not NULL, gets the IR after every pass, under a line "=== PASS" */
    const opt_fixed_uniform *fixed; /* uniforms whose values are known */
    size_t fixed_count;
    /* What is expected to change from frame to frame: the indices of uniforms, and a bit for each slot. */
    const uint32_t *moving;
    size_t moving_count;
    uint32_t moving_slots;
} opt_options;

/* The passes that always run. Between them they settle every bit of the result. opt_run() starts with them. */
void opt_settle_bits(ir_shader *shader, const opt_options *options);

/* Leaves no variable, POW or SPAN, and every `depends` and `control` up to date. */
void opt_run(ir_shader *shader, const opt_options *options);

#endif
