/* Chooses the size of a block. */
#include "cpu/jit/emit.h"

unsigned choose_pieces(ir_shader *shader, const isa *target) {
    (void)shader;
    (void)target;
    return 4;
}
