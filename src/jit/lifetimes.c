/* Live ranges. Numbers the nodes in the order in which they are emitted, and finds the last use of each value. A value
 * that a loop uses from outside lives to the end of that loop. */
#include "jit/emitter.h"

#include "opt/passes.h"

/* With more results, a divergent BREAK keeps them only in the iterations in which a lane leaves. */
enum { MOST_RESULTS_KEPT_AT_ONCE = 3 };

bool emit_keeps_results_at_once(const ir_node *exit) {
    return ir_varies(exit->args.at[0]) && exit->args.count - 1 <= MOST_RESULTS_KEPT_AT_ONCE;
}

const ir_region *emit_empty_side(const ir_node *fork) {
    const ir_region *sides = fork->construct->body;
    return sides[1].first == sides[1].last ? &sides[1] : sides[0].first == sides[0].last ? &sides[0] : NULL;
}

uint32_t emit_end_of(const emitter *self, const ir_node *construct) {
    return self->values[construct->construct->body[ir_body_count(construct) - 1].last->id].position;
}

/* Positions go up in twos, which leaves one just after each node. */
static void number_node(ir_node *node, void *context) {
    emitter *self = context;
    self->values[node->id].position = self->position += 2;
}

static uint32_t position_of_value(const emitter *self, const ir_node *value) {
    if (value->op == IR_RESULT)
        return emit_end_of(self, value->owner);
    return self->values[(value->op == IR_PARAMETER ? value->owner : value)->id].position;
}

static void note_use(const emitter *self, const ir_node *value, const ir_node *user, uint32_t position) {
    uint32_t made_at = position_of_value(self, value);
    for (const ir_node *loop = ir_enclosing_loop(user); loop && self->values[loop->id].position > made_at;
         loop = ir_enclosing_loop(loop))
        position = emit_end_of(self, loop);
    self->values[value->id].last_use = MAX_OF(self->values[value->id].last_use, position);
}

static void note_uses(ir_node *node, void *context) {
    const emitter *self = context;
    const ir_node *owner = node->op == IR_YIELD ? node->region->owner : NULL;
    /* An empty side gives its values before the branch, and most BREAKs give theirs after theirs. */
    bool is_early = owner && owner->op == IR_IF && emit_empty_side(owner) == node->region;
    bool is_late = node->op == IR_BREAK && !emit_keeps_results_at_once(node);
    uint32_t position = self->values[(is_early ? owner : node)->id].position;
    for (uint32_t i = 0; i < node->args.count; i++) {
        note_use(self, node->args.at[i], node, position + (is_late && i > 0));
        if (owner && owner->op == IR_LOOP)
            self->values[node->args.at[i]->id].carried_as = owner->construct->parameters.at[i];
        if (owner && owner->op == IR_IF && ir_home(node->args.at[i]) == node->region)
            self->values[node->args.at[i]->id].yielded_as = owner->construct->results.at[i];
    }
}

/* A rate memo or a steady one runs for all lanes, so no register may have skipped the work that it uses. */
static void note_memo_input(ir_node *input, void *context) {
    const emitter *self = context;
    for (const ir_region *home = ir_home(input); ir_varies(input) && home && home->owner; home = home->owner->region)
        self->values[home->owner->id].feeds_memo = true;
}

static void note_memo(ir_node *node, void *context) {
    if (node->op == IR_MEMO && node->immediate != IR_MEMO_CELL)
        opt_each_input(node, note_memo_input, context);
}

void emit_find_lifetimes(emitter *self) {
    ir_walk(&self->shader->root, number_node, self);
    ir_walk(&self->shader->root, note_uses, self);
    ir_walk(&self->shader->root, note_memo, self);
    self->position = 1;
}
