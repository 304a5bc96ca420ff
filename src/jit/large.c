/* Keeps LLVM's time in step with the size of a very large kernel. Nothing here changes a result, or an ordinary kernel.
 *
 * Two things take LLVM quadratic time: the length of a basic block, in instruction selection and scheduling; and the
 * number of constants, which it searches for in its pool, hoists out of the loop over blocks, and must then spill. */
#include "jit/emitter.h"

enum {
    /* A kernel with more than either is large. */
    MOST_NODES = 8000,
    MOST_CONSTANTS = 400,
    SMALL_NODES = 3000,       /* only with no more can LLVM afford to unroll */
    BLOCK_INSTRUCTIONS = 400, /* about as many as there are between two cuts */
};

typedef struct census {
    ir_shader *shader;
    size_t nodes;
    bool *seen;        /* by id */
    ir_list constants; /* the floats, in the order of their first use */
} census;

static void count_node(ir_node *node, void *context) {
    census *found = context;
    found->nodes++;
    for (uint32_t i = 0; node->op != IR_TABLE && i < node->args.count; i++) {
        ir_node *operand = node->args.at[i];
        if (operand->op == IR_CONST && operand->type == IR_FLOAT && !found->seen[operand->id])
            ir_push(found->shader, &found->constants, operand);
        found->seen[operand->id] = true;
    }
}

/* Each use becomes a load, from memory that LLVM does not know to be constant. */
static void place_in_memory(emitter *self, ir_node *const *constants, uint32_t count) {
    uint32_t *words = IR_NEW(self->shader, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        words[i] = constants[i]->immediate;
    LLVMValueRef data = emit_constant_data(self, words, count);
    LLVMSetGlobalConstant(data, false);
    for (uint32_t i = 0; i < count; i++)
        self->values[constants[i]->id].home = (location){.base = data, .offset = i * sizeof *words};
}

void emit_prepare_large(emitter *self) {
    census found = {.shader = self->shader, .seen = IR_NEW(self->shader, bool, self->shader->node_count)};
    ir_walk(&self->shader->root, count_node, &found);
    self->facts.is_large = found.nodes > MOST_NODES || found.constants.count > MOST_CONSTANTS;
    self->facts.is_small = found.nodes <= SMALL_NODES && !self->facts.is_large;
    if (found.constants.count > MOST_CONSTANTS && !self->has_threads) /* in PTX a constant is part of an instruction */
        place_in_memory(self, found.constants.at, found.constants.count);
}

/* LLVM would join blocks again that follow one another, so the cut is a real branch: the test for cancelling. */
void emit_cut_long_block(emitter *self) {
    LLVMBasicBlockRef current = LLVMGetInsertBlock(self->builder);
    if (current != self->measured_block)
        self->run_length = 0;
    self->measured_block = current;
    if (!self->facts.is_large || ++self->run_length < BLOCK_INSTRUCTIONS)
        return;
    emit_end_sweep(self);
    emit_return_if(self, emit_is_cancelled(self), 0);
}
