/* What the passes that move work share: mostly what they need to know of a node and of all that is inside it. */
#include "opt/passes.h"

enum { LOOK_UP_COST = 20 }; /* of a cell memo */
enum { GUESSED_TRIPS = 8, COST_CEILING = 1 << 24 };

typedef struct effect_search {
    const ir_node *outer;
    opt_effects found;
} effect_search;

static void note_effect(ir_node *node, void *context) {
    effect_search *self = context;
    self->found.may_not_end |= ir_is_counted(node);
    self->found.reads_neighbours |= node->op == IR_DERIVATIVE;
    self->found.writes_outside |= node->op == IR_STORE && !ir_is_inside(ir_array_root(node), self->outer);
}

opt_effects opt_effects_of(ir_node *node) {
    effect_search self = {.outer = node};
    ir_walk_node(node, note_effect, &self);
    return self.found;
}

/* A loop that may not end must not run for pixels that would have skipped it. Nor may it be reused inside a loop that
 * counts its steps: fewer would be counted, and whether a shader is refused would depend on an optional pass. */
bool opt_may_run_in_memo(const ir_node *node, opt_effects effects, bool after_break) {
    bool masked = ir_varies(node) && node->region->control;
    return !(effects.may_not_end && (after_break || masked || ir_is_in_counted_loop(node->region))) &&
           !(effects.reads_neighbours && node->region->control);
}

bool opt_gives_array(const ir_node *node) {
    for (uint32_t i = 0; ir_body_count(node) && i < node->construct->results.count; i++)
        if (node->construct->results.at[i]->type == IR_MEMORY)
            return true;
    return node->type == IR_MEMORY;
}

static bool touches_array(const ir_node *node) {
    return opt_gives_array(node) || (node->op == IR_LOAD && node->args.at[0]->op != IR_TABLE);
}

bool opt_uses_array(const ir_node *node) {
    bool uses = touches_array(node);
    for (unsigned i = 0; i < ir_body_count(node); i++)
        uses |= ir_contains(&node->construct->body[i], touches_array);
    return uses;
}

typedef struct input_search {
    const ir_node *outer;
    void (*visit)(ir_node *input, void *context);
    void *context;
} input_search;

static void visit_inputs(ir_node *node, void *context) {
    const input_search *self = context;
    for (uint32_t i = 0; i < node->args.count; i++)
        if (node == self->outer || !ir_is_inside(node->args.at[i], self->outer))
            self->visit(node->args.at[i], self->context);
}

void opt_each_input(ir_node *node, void (*visit)(ir_node *input, void *context), void *context) {
    ir_walk_node(node, visit_inputs, &(input_search){node, visit, context});
}

static size_t running_cost(const ir_node *node, bool reuses_memos) {
    if (reuses_memos && node->op == IR_MEMO)
        return node->immediate == IR_MEMO_CELL ? LOOK_UP_COST : ir_ops[IR_MEMO].cost;
    if (reuses_memos && !ir_is_per_pixel(node))
        return 0;
    size_t inside = 0;
    for (unsigned i = 0; i < ir_body_count(node); i++)
        for (const ir_node *inner = node->construct->body[i].first; inner; inner = inner->next)
            inside += running_cost(inner, reuses_memos);
    if (node->op == IR_LOOP)
        inside *= node->construct->loop.trips ? node->construct->loop.trips : GUESSED_TRIPS;
    return MIN_OF(ir_ops[node->op].cost + inside, COST_CEILING);
}

size_t opt_running_cost(const ir_node *node) {
    return running_cost(node, false);
}

size_t opt_remaining_cost(const ir_node *node) {
    return running_cost(node, true);
}

void opt_yield_moved_values(ir_shader *shader, const ir_region *body, const ir_list *values, const ir_node *end) {
    for (uint32_t i = 0; i < values->count; i++) {
        ir_push(shader, &body->last->args, values->at[i]);
        values->at[i]->replacement = ir_add_result(shader, body->owner, values->at[i]->type);
        values->at[i]->replacement->depends = values->at[i]->depends;
    }
    for (ir_node *node = body->owner->next; node != end; node = node->next)
        ir_resolve_under(node);
    for (uint32_t i = 0; i < values->count; i++)
        values->at[i]->replacement = NULL;
}
