/* Proves that a float is a whole number, or else not finite. The search goes back through all that the value follows
 * from. It may meet a loop's parameter again, which is then whole by induction. */
#include "opt/passes.h"

enum { MOST_VALUES = 64 };

typedef struct search {
    const ir_node *seen[MOST_VALUES];
    size_t count;
} search;

static bool is_whole(search *self, const ir_node *value);

static bool is_whole_result(search *self, const ir_node *owner, uint32_t index) {
    const ir_construct *construct = owner->construct;
    bool holds = true;
    for (uint32_t i = 0; owner->op == IR_LOOP && i < construct->exits.count; i++)
        holds = holds && is_whole(self, construct->exits.at[i]->args.at[1 + index]);
    for (unsigned i = 0; owner->op != IR_LOOP && i < ir_body_count(owner); i++)
        holds = holds && is_whole(self, construct->body[i].last->args.at[index]);
    return holds;
}

static bool is_whole(search *self, const ir_node *value) {
    if (value->op == IR_CONST)
        return ir_bits_to_float(value->immediate) == __builtin_floorf(ir_bits_to_float(value->immediate));
    for (size_t i = 0; i < self->count; i++)
        if (self->seen[i] == value)
            return true;
    if (self->count == MOST_VALUES)
        return false;
    self->seen[self->count++] = value;
    ir_node *const *x = value->args.at;
    switch (value->op) {
    case IR_SIGNED_TO_FLOAT: return true;
    case IR_FNEG: return is_whole(self, x[0]);
    case IR_FADD:
    case IR_FSUB: return is_whole(self, x[0]) && is_whole(self, x[1]);
    case IR_SELECT: return is_whole(self, x[1]) && is_whole(self, x[2]);
    case IR_RESULT: return is_whole_result(self, value->owner, value->immediate);
    case IR_PARAMETER:
        return value->owner->op == IR_LOOP && is_whole(self, value->owner->args.at[value->immediate]) &&
               is_whole(self, value->owner->construct->body[0].last->args.at[value->immediate]);
    default: return ir_has(value, IR_STEPS);
    }
}

bool opt_is_whole(const ir_node *value) {
    return is_whole(&(search){0}, value);
}
