/* Moves each array into the innermost branch that holds all of its uses. Pixels that pass over the branch then neither
 * clear the array nor make it vary. Needs SSA with nothing dead. */
#include "opt/passes.h"

static void note_uses(ir_node *node, void *context) {
    ir_region **homes = context;
    for (uint32_t i = 0; i < node->args.count; i++) {
        const ir_node *array = node->args.at[i];
        if (array->op != IR_ARRAY)
            continue;
        ir_region **home = &homes[array->id];
        *home = *home ? *home : node->region;
        while (!ir_encloses(*home, node->region))
            *home = (*home)->owner->region;
    }
}

static void confine(ir_node *node, void *context) {
    ir_region *const *homes = context;
    ir_region *home = homes[node->id];
    for (const ir_region *region = home; region && region != node->region; region = region->owner->region)
        if (region->owner->op == IR_LOOP)
            home = region->owner->region;
    if (home && home != node->region)
        ir_move_before(node, home->first);
}

void opt_confine_arrays(ir_shader *shader) {
    ir_region **homes = IR_NEW(shader, ir_region *, shader->node_count);
    ir_walk(&shader->root, note_uses, (void *)homes);
    ir_walk(&shader->root, confine, (void *)homes);
}
