/* Checks the rules that ir.h states. */
#include "ir/ir.h"

typedef struct validator {
    ir_shader *shader;
    const char *pass;
    bool *visible;
} validator;

static void require(const validator *self, bool holds, const ir_node *node, const char *rule) {
    if (!holds)
        ir_fail(self->shader, NACRE_ERROR_SYSTEM, "internal compiler error after %s: %s %u %s", self->pass,
                ir_ops[node->op].name, node->id, rule);
}

/* The operands from `first` on are handed to `receivers`. */
static void check_handed(const validator *self, const ir_node *node, uint32_t first, const ir_list *receivers) {
    require(self, node->args.count == first + receivers->count, node, "hands on the wrong number of values");
    for (uint32_t i = 0; i < receivers->count; i++) {
        require(self, receivers->at[i]->immediate == i, node, "feeds a misnumbered value");
        require(self, node->args.at[first + i]->type == receivers->at[i]->type, node, "hands on the wrong type");
    }
}

static void check_control(const validator *self, const ir_node *node) {
    const ir_node *owner = node->region->owner;
    bool in_loop = owner && owner->op == IR_LOOP;
    require(self, (node->op == IR_YIELD) == (node == node->region->last), node, "breaks the rule that a YIELD is last");
    if (node->op == IR_BREAK) {
        require(self, in_loop, node, "is not directly in a loop");
        if (in_loop)
            check_handed(self, node, 1, &owner->construct->results);
    } else if (node->op == IR_YIELD && owner) {
        check_handed(self, node, 0, in_loop ? &owner->construct->parameters : &owner->construct->results);
    } else if (node->op == IR_LOOP || node->op == IR_MEMO) {
        check_handed(self, node, 0, &node->construct->parameters);
    }
}

static void show_list(const validator *self, const ir_list *list, bool visible) {
    for (uint32_t i = 0; i < list->count; i++)
        self->visible[list->at[i]->id] = visible;
}

static void show(const validator *self, const ir_node *node, bool visible) {
    self->visible[node->id] = visible;
    if (ir_body_count(node))
        show_list(self, &node->construct->results, visible);
}

static void check_region(const validator *self, const ir_region *region) {
    for (const ir_node *node = region->first; node; node = node->next) {
        require(self, node->region == region && (node->next ? node->next->previous : region->last) == node, node,
                "is badly linked");
        require(self, ir_operands_fit(node), node, "does not fit its signature");
        for (uint32_t i = 0; i < node->args.count; i++) {
            const ir_node *arg = node->args.at[i];
            require(self, ir_has(arg, IR_LEAF) || self->visible[arg->id], node, "uses a value that it cannot see");
        }
        require(self, node->op != IR_CHANNEL || node->args.at[0]->region == region, node, "is apart from its texel");
        check_control(self, node);
        for (unsigned i = 0; i < ir_body_count(node); i++) {
            show_list(self, &node->construct->parameters, true);
            check_region(self, &node->construct->body[i]);
            show_list(self, &node->construct->parameters, false);
        }
        show(self, node, true);
    }
    for (const ir_node *node = region->first; node; node = node->next)
        show(self, node, false);
}

void ir_validate(ir_shader *shader, const char *pass) {
    check_region(&(validator){shader, pass, IR_NEW(shader, bool, shader->node_count)}, &shader->root);
}
