/* Makes constants of the uniforms whose values are known. Leaves their users for simplify.c. */
#include "opt/passes.h"

void opt_specialise(ir_shader *shader, const opt_options *options) {
    for (const opt_fixed_word *word = options->fixed; word < options->fixed + options->fixed_count; word++)
        for (ir_type type = IR_INT; type <= IR_FLOAT; type++)
            ir_leaf(shader, IR_UNIFORM, type, word->index)->replacement = ir_leaf(shader, IR_CONST, type, word->bits);
}
