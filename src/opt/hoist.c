/* Moves work out of the loops that it does not depend on, and uniform work out of branches too, where rates.c can
 * gather it. Needs SSA; leaves copies of one value for simplify.c to merge. */
#include "opt/passes.h"

static bool needs_region(const ir_node *node, const ir_region *region) {
    for (uint32_t i = 0; i < node->args.count; i++)
        if (ir_home(node->args.at[i]) == region)
            return true;
    return false;
}

static void hoist_node(ir_node *node, void *context) {
    (void)context;
    if (ir_has(node, IR_PINNED))
        return;
    for (ir_node *owner = node->region->owner; owner && !needs_region(node, node->region);
         owner = node->region->owner) {
        if (owner->op == IR_IF && ir_varies(node))
            break;
        ir_move_before(node, owner);
    }
}

void opt_hoist(ir_shader *shader) {
    opt_find_dependence(shader);
    ir_walk(&shader->root, hoist_node, NULL);
}
