/* Puts costly work behind the test that decides whether it is used, so that a block which does not want it skips it.
 * It is the reverse of flatten.c:
 *
 *     f2 = atan2 COORD[1], COORD[0]        f2 = if b1
 *     f3 = tanh f2                             f3 = atan2 COORD[1], COORD[0]
 *     f4 = select b1, f3, 1f       =>          f4 = tanh f3
 *                                              yield f4
 *                                          else
 *                                              yield 0f
 *                                          f5 = select b1, f2, 1f
 *
 * A use is guarded where it is one side of a SELECT, the second operand of an AND or an OR of bools, or inside one side
 * of an IF. A node has the guard that all of its uses share, and hands it on to its own inputs. Of nested guards only
 * the outermost counts; the others get their turn inside its branch. Needs SSA, and runs after cells.c, whose groups a
 * branch would split. */
#include "opt/passes.h"

/* A branch must skip more than this. It is mispredicted more often if it changes with a loop's iterations. */
enum { ITERATING_COST = 24, DIVERGENT_COST = 14, UNIFORM_COST = 8 };
enum { MOST_NESTING = 32 }; /* of regions: each level goes through all that is inside it again */

typedef struct guard {
    ir_node *condition;
    unsigned side; /* 0: the condition holds */
    const ir_region *region;
    struct guard *next_in_region, *next_in_note;
    ir_node *first_user, *last_user; /* of the SELECTs, ANDs, ORs and IFs that have a use with this guard */
    ir_list nodes;                   /* those before `first_user` that it guards, last first */
} guard;

typedef struct note {
    guard *guards; /* of a condition, latest first */
    guard *needed; /* of a node: what its uses in `needed_in` share, or NULL */
    const ir_region *needed_in;
    const guard *moves_with;
    bool escapes; /* of a value: a node that stays behind uses it */
} note;

typedef struct guarder {
    ir_shader *shader;
    note *notes; /* by id, for the nodes that there were at the start */
    uint32_t note_count;
    const ir_region *region;
    guard *guards;  /* of the region */
    guard *current; /* of the uses that are being visited, or NULL */
} guarder;

static note *note_of(const guarder *self, const ir_node *node) {
    return &self->notes[node->id < self->note_count ? node->id : self->note_count];
}

static guard *guard_of(guarder *self, ir_node *user, unsigned side) {
    ir_node *condition = user->args.at[0];
    note *own = note_of(self, condition);
    guard *found = own->guards;
    while (found && found->region == self->region && (found->condition != condition || found->side != side))
        found = found->next_in_note;
    if (!found || found->region != self->region) {
        found = IR_NEW(self->shader, guard, 1);
        *found = (guard){condition, side, self->region, self->guards, own->guards, .last_user = user};
        self->guards = own->guards = found;
    }
    found->first_user = user;
    found->nodes.count = 0;
    return found;
}

static void note_use(ir_node *input, void *context) {
    const guarder *self = context;
    const ir_node *maker = ir_maker(input);
    if (maker->region != self->region)
        return;
    note *own = note_of(self, maker);
    own->needed = own->needed_in == self->region && own->needed != self->current ? NULL : self->current;
    own->needed_in = self->region;
}

static void note_uses_of(ir_node *node, void *context) {
    for (uint32_t i = 0; i < node->args.count; i++)
        note_use(node->args.at[i], context);
}

static void note_uses(guarder *self, ir_node *node, guard *own) {
    self->current = own;
    bool chooses = node->op == IR_SELECT || node->op == IR_IF ||
                   (node->type == IR_BOOL && (node->op == IR_AND || node->op == IR_OR));
    if (own || !chooses) {
        ir_walk_node(node, note_uses_of, self);
        return;
    }
    note_use(node->args.at[0], self);
    for (unsigned side = 0; side < 2; side++) {
        if (node->type == IR_BOOL && node->op != IR_SELECT && side != (node->op == IR_OR))
            continue;
        self->current = guard_of(self, node, side);
        if (node->op == IR_IF)
            ir_walk(&node->construct->body[side], note_uses_of, self);
        else
            note_use(node->args.at[node->op == IR_SELECT ? 1 + side : 1], self);
    }
}

static bool has_uniform_result(const ir_node *node) {
    for (uint32_t i = 0; ir_body_count(node) && i < node->construct->results.count; i++)
        if (!ir_varies(node->construct->results.at[i]))
            return true;
    return false;
}

/* What does not change with every pixel stays where rates.c can gather it. So does a construct with a uniform
 * result: memos count on that to stay uniform, and to be there at the top of an inner region. */
bool opt_may_be_guarded(ir_node *node) {
    if (!ir_is_per_pixel(node) || node->op == IR_BREAK || node->op == IR_YIELD || opt_uses_array(node) ||
        has_uniform_result(node))
        return false;
    opt_effects effects = opt_effects_of(node);
    return !effects.may_not_end && !effects.reads_neighbours;
}

/* Returns the first of the region's guards. */
static guard *find_guards(guarder *self, const ir_region *region) {
    self->region = region;
    self->guards = NULL;
    for (ir_node *node = region->last; node; node = node->previous) {
        const note *own = note_of(self, node);
        guard *needed =
            own->needed_in == region && own->needed && node->id < self->note_count && opt_may_be_guarded(node)
                ? own->needed
                : NULL;
        if (needed)
            ir_push(self->shader, &needed->nodes, node);
        note_uses(self, node, needed);
    }
    return self->guards;
}

typedef struct outputs {
    const guarder *guarder;
    const guard *moving;
    ir_list values;
} outputs;

static void note_output(ir_node *input, void *context) {
    outputs *found = context;
    note *own = note_of(found->guarder, input);
    if (note_of(found->guarder, ir_maker(input))->moves_with == found->moving && !own->escapes) {
        own->escapes = true;
        ir_push(found->guarder->shader, &found->values, input);
    }
}

static bool is_worth_a_branch(const guard *moving, const ir_list *values) {
    size_t cost = 0;
    for (uint32_t i = 0; i < moving->nodes.count; i++)
        cost += opt_remaining_cost(moving->nodes.at[i]);
    for (uint32_t i = 0; i < values->count; i++)
        if (values->at[i]->type == IR_TEXEL)
            return false;
    ir_dependence depends = moving->condition->depends;
    size_t least = !(depends & IR_ON_PIXEL) ? UNIFORM_COST : depends & ~IR_ON_PIXEL ? ITERATING_COST : DIVERGENT_COST;
    return cost > least + values->count;
}

static void wrap(const guarder *self, const guard *moving, const ir_list *values) {
    ir_shader *shader = self->shader;
    shader->cursor = moving->first_user;
    ir_node *fork = IR(shader, IR_IF, ir_resolve(moving->condition));
    ir_node *yield = fork->construct->body[moving->side].last;
    for (uint32_t i = moving->nodes.count; i-- > 0;)
        ir_move_before(moving->nodes.at[i], yield);
    for (uint32_t i = 0; i < values->count; i++)
        ir_push(shader, &fork->construct->body[!moving->side].last->args, ir_zero(shader, values->at[i]->type));
    opt_yield_moved_values(shader, yield->region, values, moving->last_user->next);
}

/* Where one IF is the only user, the branch is there already. */
static void sink(const guard *moving) {
    ir_node *place = opt_after_rate_memos(&moving->first_user->construct->body[moving->side]);
    for (uint32_t i = moving->nodes.count; i-- > 0;)
        ir_move_before(moving->nodes.at[i], place);
}

static void apply_guard(const guarder *self, const guard *moving) {
    if (moving->first_user == moving->last_user && moving->first_user->op == IR_IF) {
        sink(moving);
        return;
    }
    for (uint32_t i = 0; i < moving->nodes.count; i++)
        note_of(self, moving->nodes.at[i])->moves_with = moving;
    outputs found = {self, moving, {0}};
    for (ir_node *node = moving->first_user; node != moving->last_user->next; node = node->next)
        opt_each_input(node, note_output, &found);
    for (uint32_t i = 0; i < found.values.count; i++)
        note_of(self, found.values.at[i])->escapes = false;
    if (is_worth_a_branch(moving, &found.values))
        wrap(self, moving, &found.values);
}

static void guard_region(guarder *self, ir_region *region, unsigned depth) {
    if (depth > MOST_NESTING)
        return;
    for (const guard *own = find_guards(self, region); own; own = own->next_in_region)
        if (own->nodes.count)
            apply_guard(self, own);
    IR_EACH(node, region) {
        for (unsigned i = 0; node->op != IR_MEMO && i < ir_body_count(node); i++)
            guard_region(self, &node->construct->body[i], depth + 1);
    }
}

void opt_guard(ir_shader *shader) {
    opt_find_dependence(shader);
    guarder self = {.shader = shader, .note_count = shader->node_count};
    self.notes = IR_NEW(shader, note, (size_t)self.note_count + 1);
    guard_region(&self, &shader->root, 0);
    opt_remove_dead(shader);
}
