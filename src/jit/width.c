/* Chooses the size of a block. The more registers it has, the more of them share the cost of each branch, memo and
 * call, and idle ones are skipped. But what it keeps between sweeps should stay in the first-level cache. */
#include "jit/emit.h"

enum {
    USUAL_REGISTERS = 16,
    LIGHT_VALUES = 500,
    CACHED_BYTES = 128 << 10, /* of arrays; beyond it the processor's caches matter more */
    LEAST_OVERLAPPED = 4,     /* with fewer registers, the processor has too little independent work */
};

typedef struct census {
    size_t array_words, values, values_in_memos; /* that vary */
    bool has_cells, has_divergent_loop, reads_images;
} census;

static void take_census(const ir_region *region, bool is_in_memo, census *found) {
    for (const ir_node *node = region->first; node; node = node->next) {
        if (!ir_varies(node))
            continue;
        found->values++;
        found->values_in_memos += is_in_memo;
        if (node->op == IR_ARRAY || node->op == IR_TABLE)
            found->array_words += node->op == IR_ARRAY ? node->immediate : node->args.count;
        found->has_cells |= ir_is_cell_memo(node);
        found->reads_images |= node->type == IR_TEXEL;
        found->has_divergent_loop |= node->op == IR_BREAK && ir_varies(node->args.at[0]);
        for (unsigned i = 0; i < ir_body_count(node); i++)
            take_census(&node->construct->body[i], is_in_memo || node->op == IR_MEMO, found);
    }
}

unsigned choose_register_count(ir_shader *shader, const isa *target) {
    census found = {0};
    take_census(&shader->root, false, &found);
    size_t vector_size = target->lanes * sizeof(float);
    /* Looking up cells is then most of the work, and much of that is done once for a block. */
    bool is_light =
        !found.has_divergent_loop && !found.reads_images && found.values - found.values_in_memos <= LIGHT_VALUES;
    unsigned count = is_light && found.has_cells ? KERNEL_MOST_REGISTERS : USUAL_REGISTERS;
    while (count > LEAST_OVERLAPPED && found.array_words * count * vector_size > CACHED_BYTES)
        count /= 2;
    while (count > 1 && (found.array_words + found.values) * count * vector_size > LIMIT_SCRATCH_BYTES / 8)
        count /= 2;
    return count;
}
