/* Zeroes a cell memo's results in the cells that do not use them. Stars, sparks and raindrops are drawn in only a few
 * cells of a lattice. All the empty cells then have the same results, so a block that lies across several of them is
 * served as if it lay in one:
 *
 *     b3, f4 = memo.cell f1, f2 as ...     b3, f4 = memo.cell f1, f2 as ...
 *         ...                                  ...
 *         yield b8, f9             =>          f10 = select b8, f9, 0f
 *     f5 = if b3                               yield b8, f10
 *         f6 = fmul f4, COORD[0]           f5 = if b3
 *         ...                                  ...
 *
 * A result's gate is a side of an IF that holds all of its uses, and whose condition is a result of the same memo. */
#include "opt/passes.h"

typedef struct note {
    const ir_region *gate; /* or NULL */
    bool is_used;
} note;

static bool is_cell_result(const ir_node *value) {
    return value->op == IR_RESULT && ir_is_cell_memo(value->owner);
}

/* The outermost side around a region that a result of the memo chooses, or NULL. */
static const ir_region *gate_around(const ir_region *region, const ir_node *memo) {
    const ir_region *gate = NULL;
    for (; region != memo->region; region = region->owner->region)
        if (region->owner->op == IR_IF && ir_maker(region->owner->args.at[0]) == memo)
            gate = region;
    return gate;
}

static void note_uses(ir_node *node, void *context) {
    for (uint32_t i = 0; i < node->args.count; i++) {
        const ir_node *value = node->args.at[i];
        if (!is_cell_result(value))
            continue;
        note *own = (note *)context + value->id;
        const ir_region *gate = gate_around(node->region, value->owner);
        *own = (note){.gate = own->is_used && own->gate != gate ? NULL : gate, .is_used = true};
    }
}

typedef struct gating {
    ir_shader *shader;
    const note *notes; /* by id */
} gating;

static void zero_results(ir_node *node, void *context) {
    const gating *self = context;
    for (uint32_t i = 0; node->op == IR_MEMO && i < node->construct->results.count; i++) {
        const ir_region *gate = self->notes[node->construct->results.at[i]->id].gate;
        if (!gate)
            continue;
        ir_node *yield = self->shader->cursor = node->construct->body[0].last, *value = yield->args.at[i];
        ir_node *condition = ir_handed_to(gate->owner->args.at[0], yield), *zero = ir_zero(self->shader, value->type);
        bool holds = gate == &gate->owner->construct->body[0];
        yield->args.at[i] = IR(self->shader, IR_SELECT, condition, holds ? value : zero, holds ? zero : value);
    }
}

void opt_gate_cells(ir_shader *shader) {
    note *notes = IR_NEW(shader, note, shader->node_count);
    ir_walk(&shader->root, note_uses, notes);
    ir_walk(&shader->root, zero_results, &(gating){shader, notes});
}
