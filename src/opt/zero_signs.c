/* Finds the floats in which -0 may give another picture than +0. The sign of a zero passes through most arithmetic, but
 * only a few things show it: a division by it, an angle, its bits, and a frame of floats. */
#include "opt/passes.h"

#include <math.h>

typedef struct analysis {
    bool *shows; /* by id */
    bool frame_shows, changed;
} analysis;

static bool is_nonzero_constant(const ir_node *node) {
    return node->op == IR_CONST && isnormal(ir_bits_to_float(node->immediate));
}

/* The parameter or the result that an operand is handed to, or NULL. */
static const ir_node *receiver_of(const ir_node *user, uint32_t index) {
    if (user->op == IR_LOOP || user->op == IR_MEMO)
        return user->construct->parameters.at[index];
    const ir_node *owner = user->region->owner;
    if (user->op == IR_BREAK)
        return owner->construct->results.at[index - 1];
    if (user->op != IR_YIELD || !owner)
        return NULL;
    return (owner->op == IR_LOOP ? &owner->construct->parameters : &owner->construct->results)->at[index];
}

static bool use_shows(const analysis *self, const ir_node *user, uint32_t index) {
    const ir_node *receiver = receiver_of(user, index);
    if (receiver)
        return self->shows[receiver->id];
    ir_node *const *x = user->args.at;
    bool passes_on = self->shows[user->id];
    switch (user->op) {
    case IR_YIELD: return self->frame_shows;
    case IR_FEQ:
    case IR_FLT:
    case IR_FLE:
    case IR_FABS:
    case IR_COS:
    case IR_EXP2:
    case IR_LOG2:
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED:
    case IR_SAMPLE: return false;
    case IR_FADD:
    case IR_FSUB: return passes_on && !is_nonzero_constant(x[!index]);
    case IR_FMUL: return passes_on && x[0] != x[1];
    case IR_FMA: return passes_on && (index == 2 || (x[0] != x[1] && !is_nonzero_constant(x[2])));
    case IR_FDIV: return passes_on || index == 1;
    case IR_ATAN2:
    case IR_WHOLE_POWER: return true;
    default: return passes_on || user->type != IR_FLOAT;
    }
}

static void analyse_region(analysis *self, const ir_region *region) {
    for (const ir_node *node = region->last; node; node = node->previous) {
        for (unsigned i = 0; i < ir_body_count(node); i++)
            analyse_region(self, &node->construct->body[i]);
        for (uint32_t i = 0; i < node->args.count; i++) {
            const ir_node *operand = node->args.at[i];
            if (operand->type == IR_FLOAT && !self->shows[operand->id] && use_shows(self, node, i))
                self->shows[operand->id] = self->changed = true;
        }
    }
}

bool *opt_find_visible_zero_signs(ir_shader *shader, bool frame_shows) {
    analysis self = {.shows = IR_NEW(shader, bool, shader->node_count), .frame_shows = frame_shows, .changed = true};
    while (self.changed) {
        self.changed = false;
        analyse_region(&self, &shader->root);
    }
    return self.shows;
}
