/* Chooses the size of a block. The more registers it has, the more of them share the cost of each branch, memo and call,
 * and idle ones are skipped. So it has the most, unless its arrays and values would take too much memory. */
#include "jit/emit.h"

enum {
    CACHED_BYTES = 128 << 10, /* of arrays; beyond it the processor's caches matter more */
    LEAST_OVERLAPPED = 4,     /* with fewer registers, the processor has too little independent work */
};

typedef struct census {
    size_t array_words, values; /* that vary */
} census;

static void count_node(ir_node *node, void *context) {
    census *found = context;
    if (!ir_varies(node))
        return;
    found->values++;
    if (node->op == IR_ARRAY || node->op == IR_TABLE)
        found->array_words += node->op == IR_ARRAY ? node->immediate : node->args.count;
}

unsigned choose_register_count(ir_shader *shader, const isa *target) {
    census found = {0};
    ir_walk(&shader->root, count_node, &found);
    size_t vector_size = target->lanes * sizeof(float);
    unsigned count = KERNEL_MOST_REGISTERS;
    while (count > LEAST_OVERLAPPED && found.array_words * count * vector_size > CACHED_BYTES)
        count /= 2;
    while (count > 1 && (found.array_words + found.values) * count * vector_size > LIMIT_SCRATCH_BYTES / 8)
        count /= 2;
    return count;
}
