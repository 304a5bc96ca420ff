/* Makes work run only as often as its inputs change. It is loop-invariant code motion for the loops that the shader
 * cannot see: those over the pixels of a frame.
 *
 * A node's rate is what it changes with: only the frame, an iteration of the loops around it, the pixel's column, or
 * the pixel's row. In each region the nodes of one rate move to the top, and into a MEMO if they cost more than it
 * does. The kernel then keeps their results, and runs them again only for a new frame, iteration, column or row. For
 * sin(x * cos(time)) * y:
 *
 *     f1 = cos UNIFORM.f[0]                f1 = memo.rate                  ; once in a frame
 *     f2 = fmul COORD[0], f1                   f2 = cos UNIFORM.f[0]
 *     f3 = sin f2                  =>          yield f2
 *     f4 = fmul f3, COORD[1]               f3 = memo.rate                  ; once for each column of blocks
 *                                              f4 = fmul COORD[0], f1
 *                                              f5 = sin f4
 *                                              yield f5
 *                                          f6 = fmul f3, COORD[1]          ; for every pixel
 *
 * The pass runs once for each rate, the slowest first. Needs SSA. */
#include "opt/passes.h"

/* A memo compares its tags. One that varies does so for a whole block, and each of its results is one more load. */
enum { MEMO_COST = 8, VARYING_MEMO_COST = 2 };

/* The nodes to move are chosen in attempts. Where one finds that an array cannot move after all, it bans that array
 * and starts another. Attempts are numbered, so that the notes need no clearing between them. */
typedef struct note {
    uint32_t chosen; /* the attempt in which the node was chosen */
    uint32_t seen;   /* of an ARRAY: the attempt in which a node that stays behind used it */
    bool banned;     /* of an ARRAY: it stays where it is */
    bool escapes;    /* a node that stays behind uses the value, so it is one of the memo's results */
} note;

typedef struct gatherer {
    ir_shader *shader;
    note *notes; /* by id */
    uint32_t note_count, attempt;
    ir_region *region;  /* that is being worked on */
    ir_dependence rate; /* the part of IR_ON_PIXEL that moved nodes may depend on */
    bool per_frame;     /* they may not depend on an iteration either */
    bool fits;          /* nothing has yet been found that stops the node in hand from moving */
    bool retry;         /* this attempt has banned an array */
    ir_list chosen;
} gatherer;

static bool is_chosen(const gatherer *self, const ir_node *node) {
    return node->id < self->note_count && self->notes[node->id].chosen == self->attempt;
}

/* A node can move up only if each input comes from an outer region, moves with it, or is a result of the memo of a
 * slower rate, which stands at the top already. */
static void check_input(ir_node *input, void *context) {
    gatherer *self = context;
    const ir_node *maker = ir_maker(input);
    self->fits &= maker->region != self->region || ir_is_rate_memo(maker) || is_chosen(self, maker);
}

static void check_rate(ir_node *input, void *context) {
    gatherer *self = context;
    self->fits &= !(input->depends & IR_ON_PIXEL & ~self->rate) || is_chosen(self, ir_maker(input));
}

/* A divergent construct counts as changing with whatever decides which pixels reach it, and so does all that follows
 * from it. In a memo every lane runs, so there only its inputs count. */
static bool has_rate_in_memo(gatherer *self, ir_node *node) {
    if (!(node->depends & IR_ON_PIXEL & ~self->rate))
        return true;
    self->fits = self->rate && node->region->control & IR_ON_PIXEL & ~self->rate;
    for (uint32_t i = 0; i < node->args.count; i++)
        check_rate(node->args.at[i], self);
    if (!self->fits || opt_uses_array(node))
        return false;
    opt_each_input(node, check_rate, self);
    return self->fits;
}

static bool can_move(gatherer *self, ir_node *node, bool after_break) {
    if (node->op == IR_BREAK || node->op == IR_YIELD || node->op == IR_MEMO)
        return false;
    if ((self->per_frame && node->depends) || !has_rate_in_memo(self, node))
        return false;
    opt_effects effects = opt_effects_of(node);
    if (!opt_may_run_in_memo(node, effects, after_break))
        return false;
    /* An array has one place in memory, so it cannot be kept for each iteration, column or row. */
    if ((effects.writes_outside || opt_gives_array(node)) && !self->per_frame)
        return false;
    self->fits = node->op != IR_ARRAY || !self->notes[node->id].banned;
    opt_each_input(node, check_input, self);
    return self->fits;
}

static void ban(gatherer *self, const ir_node *root) {
    self->retry |= !self->notes[root->id].banned;
    self->notes[root->id].banned = true;
}

/* An array moves only together with all of its stores, and only if no store then moves above a load that stays. */
static void check_staying_access(ir_node *node, void *context) {
    gatherer *self = context;
    const ir_node *root = node->op == IR_LOAD || node->op == IR_STORE ? ir_array_root(node->args.at[0]) : NULL;
    if (root && is_chosen(self, root)) {
        self->notes[root->id].seen = self->attempt;
        if (node->op == IR_STORE)
            ban(self, root);
    }
}

static void check_moving_access(ir_node *node, void *context) {
    gatherer *self = context;
    const ir_node *root = node->op == IR_STORE ? ir_array_root(node) : NULL;
    if (root && self->notes[root->id].seen == self->attempt)
        ban(self, root);
    /* A store to an array of an outer region stays. */
    if (root && root->region != self->region && !ir_is_inside(root, self->chosen.at[self->chosen.count - 1]))
        self->fits = false;
}

static void choose(gatherer *self) {
    self->attempt++;
    self->chosen.count = 0;
    self->retry = false;
    bool after_break = false;
    for (ir_node *node = self->region->first; node; node = node->next) {
        after_break |= node->op == IR_BREAK;
        self->fits = can_move(self, node, after_break);
        if (self->fits) {
            ir_push(self->shader, &self->chosen, node);
            ir_walk_node(node, check_moving_access, self);
            self->chosen.count -= !self->fits;
        }
        if (self->fits)
            self->notes[node->id].chosen = self->attempt;
        else if (self->per_frame)
            ir_walk_node(node, check_staying_access, self);
    }
}

typedef struct outputs {
    gatherer *gatherer;
    ir_list values;
} outputs;

static void note_output(ir_node *input, void *context) {
    outputs *found = context;
    gatherer *self = found->gatherer;
    if (is_chosen(self, ir_maker(input)) && !self->notes[input->id].escapes) {
        self->notes[input->id].escapes = true;
        ir_push(self->shader, &found->values, input);
    }
}

static void wrap(gatherer *self, ir_node *top, const ir_list *values) {
    ir_shader *shader = self->shader;
    shader->cursor = top;
    ir_node *memo = ir_build(shader, IR_MEMO, IR_VOID, IR_MEMO_RATE, NULL, 0);
    ir_node *yield = memo->construct->body[0].last;
    for (uint32_t i = 0; i < self->chosen.count; i++)
        ir_move_before(self->chosen.at[i], yield);
    opt_yield_moved_values(shader, yield->region, values, NULL);
}

static bool is_worth_a_memo(const gatherer *self, const ir_list *values) {
    size_t cost = 0;
    for (uint32_t i = 0; i < self->chosen.count; i++) {
        const ir_node *node = self->chosen.at[i];
        if (!self->rate || ir_varies(node))
            cost += opt_running_cost(node) + (node->op == IR_TABLE ? node->args.count : 0);
    }
    /* Outside all loops and branches, a memo that varies nearly always has its results already. */
    size_t varying_cost = self->region->owner ? VARYING_MEMO_COST + (size_t)values->count : 0;
    return cost > (self->rate ? varying_cost : MEMO_COST);
}

static void gather(gatherer *self) {
    do
        choose(self);
    while (self->retry);
    outputs found = {.gatherer = self};
    ir_node *top = NULL;
    for (ir_node *node = self->region->first; node && self->chosen.count; node = node->next) {
        if (is_chosen(self, node))
            continue;
        opt_each_input(node, note_output, &found);
        if (!top && !ir_is_rate_memo(node))
            top = node;
    }
    if (!top)
        return;
    if (is_worth_a_memo(self, &found.values))
        wrap(self, top, &found.values);
    else
        for (uint32_t i = 0; i < self->chosen.count && !self->rate; i++)
            ir_move_before(self->chosen.at[i], top);
    for (uint32_t i = 0; i < found.values.count; i++)
        self->notes[found.values.at[i]->id].escapes = false;
}

static void gather_in(gatherer *self, ir_region *region) {
    self->region = region;
    self->per_frame = self->rate == 0;
    gather(self);
    if (self->per_frame) {
        self->per_frame = false;
        gather(self);
    }
    IR_EACH(node, region) {
        for (unsigned i = 0; node->op != IR_MEMO && i < ir_body_count(node); i++)
            gather_in(self, &node->construct->body[i]);
    }
}

void opt_reuse_by_rate(ir_shader *shader, ir_dependence rate) {
    opt_find_dependence(shader);
    gatherer self = {.shader = shader, .rate = rate, .note_count = shader->node_count};
    self.notes = IR_NEW(shader, note, self.note_count);
    gather_in(&self, &shader->root);
}

ir_node *opt_after_rate_memos(const ir_region *region) {
    ir_node *first = region->first;
    for (ir_node *node = first; node; node = node->next)
        first = ir_is_rate_memo(node) ? node->next : first;
    return first;
}
