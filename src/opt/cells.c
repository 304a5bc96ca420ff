/* Reuses work across the cells of a lattice.
 *
 * Noise spends most of its time hashing floor(p), which is the same for all the pixels of one cell. This pass looks for
 * costly values that follow from up to three such whole numbers (their keys) and from uniform values. It copies each,
 * with all that leads to it, into a MEMO whose operands are the keys. The kernel then looks the results up by their
 * keys, and runs the body only for cells that it has not seen:
 *
 *     f2 = floor f1                        f2 = floor f1
 *     f4 = floor f3                        f4 = floor f3
 *     f5 = fma f4, 57f, f2                 f5 = memo.cell f2, f4 as f6, f7
 *     f6 = sin f5                  =>          f8 = fma f7, 57f, f6
 *     f7 = log2 f6                             f9 = sin f8
 *     f8 = fmul f7, COORD[0]                   f10 = log2 f9
 *                                              yield f10
 *                                          f11 = fmul f5, COORD[0]
 *
 * It takes three steps. classify() finds the keys, and the values that follow from them. assign() puts the values that
 * other work uses into groups with the same keys. build_memo() makes a memo of each group that saves more than it
 * costs. Needs SSA, with uniform work already at the top of each region. */
#include "opt/passes.h"

#include <math.h>
#include <string.h>

enum {
    CHEAP_COST = 5, /* a value this cheap is worked out again, not kept */
    /* A memo has to save the cost of a look-up, and of loading each result. */
    MEMO_COST = 26,
    RESULT_COST = 4,
    ADDED_SHARE = 4,    /* one block in so many is taken to miss */
    GRADIENT_DEPTH = 6, /* operations that gradient_of() looks back through */
};

typedef struct key_set {
    ir_node *at[IR_CELL_KEYS]; /* by id */
    uint32_t count;
} key_set;

typedef struct note {
    key_set keys; /* empty unless the value follows from keys */
    bool is_key;
    bool is_wanted;            /* used by work that does not follow from keys, so it may become a memo's result */
    const ir_node *last_input; /* the latest key or uniform value that it needs */
    size_t cost;               /* rough: counts shared work each time */
    uint32_t position;         /* in the order of the program */
    uint32_t slice;            /* the number of the last slice that it was put in */
} note;

/* The values that one memo gives. */
typedef struct group {
    key_set keys;
    const ir_node *last_input;
    ir_node *place; /* the memo goes before this */
    ir_list values;
    struct group *next;
} group;

typedef struct finder {
    ir_shader *shader;
    note *notes;
    uint32_t position, slices;
    group *groups;
    ir_node **copies;
} finder;

static bool add_key(key_set *keys, ir_node *key) {
    uint32_t at = 0;
    while (at < keys->count && keys->at[at]->id < key->id)
        at++;
    if (at < keys->count && keys->at[at] == key)
        return true;
    if (keys->count == IR_CELL_KEYS)
        return false;
    for (uint32_t i = keys->count++; i > at; i--)
        keys->at[i] = keys->at[i - 1];
    keys->at[at] = key;
    return true;
}

static const ir_node *later_of(const finder *self, const ir_node *a, const ir_node *b) {
    return !a || (b && self->notes[b->id].position > self->notes[a->id].position) ? b : a;
}

typedef struct derivation {
    const finder *finder;
    note found;
    bool holds;
} derivation;

/* A memo loads from an array later than the original did, so nothing may store to it in between. That holds for a
 * TABLE, and for an array that comes out of a rate memo, because all of its stores are inside that. */
static bool may_change(ir_node *input) {
    return input->type == IR_MEMORY && input->op != IR_TABLE && ir_maker(input)->op != IR_MEMO;
}

static void derive_from(ir_node *input, void *context) {
    derivation *self = context;
    const note *source = &self->finder->notes[ir_maker(input)->id];
    const ir_node *needs = source->keys.count ? source->last_input : input;
    if (source->is_key)
        self->holds &= add_key(&self->found.keys, input);
    else if ((ir_varies(input) && !source->keys.count) || may_change(input))
        self->holds = false;
    for (uint32_t i = 0; i < source->keys.count; i++)
        self->holds &= add_key(&self->found.keys, source->keys.at[i]);
    if (!ir_has(needs, IR_LEAF))
        self->found.last_input = later_of(self->finder, self->found.last_input, needs);
    self->found.cost = MIN_OF(self->found.cost + source->cost, 2 * (size_t)CHEAP_COST);
}

static bool follows_from_keys(const finder *self, ir_node *node) {
    if (!ir_varies(node) || node->op == IR_BREAK || node->op == IR_YIELD || opt_gives_array(node))
        return false;
    derivation test = {.finder = self, .holds = true};
    opt_each_input(node, derive_from, &test);
    if (!test.holds || !test.found.keys.count)
        return false;
    opt_effects effects = opt_effects_of(node);
    if (effects.may_not_end || effects.reads_neighbours || effects.writes_outside)
        return false;
    test.found.cost += opt_running_cost(node);
    self->notes[node->id] = test.found;
    return true;
}

static void number(finder *self, const ir_list *values) {
    for (uint32_t i = 0; i < values->count; i++)
        self->notes[values->at[i]->id].position = ++self->position;
}

/* About how much a value changes from one pixel to the next, where constants alone tell; otherwise 0. */
static float gradient_of(const ir_node *node, int depth) {
    ir_node *const *x = node->args.at;
    if (node->op == IR_COORD || depth == 0 || !ir_varies(node))
        return node->op == IR_COORD;
    switch (node->op) {
    case IR_FMUL:
    case IR_FMA:
    case IR_FDIV: {
        float factor = x[1]->op == IR_CONST ? fabsf(ir_bits_to_float(x[1]->immediate)) : 0;
        return factor == 0 ? 0 : gradient_of(x[0], depth - 1) * (node->op == IR_FDIV ? 1 / factor : factor);
    }
    case IR_FADD: return fmaxf(gradient_of(x[0], depth - 1), gradient_of(x[1], depth - 1));
    case IR_FSUB: return gradient_of(x[!ir_varies(x[0])], depth - 1); /* the second may be mod()'s multiple of it */
    default: return ir_has(node, IR_STEPS) ? gradient_of(x[0], depth - 1) : 0;
    }
}

/* A key plus a whole number that each pixel chooses, as for the middle corner in simplex noise. */
static bool names_neighbour(const finder *self, const ir_node *node) {
    ir_node *const *x = node->args.at;
    return (node->op == IR_FADD || node->op == IR_FSUB) &&
           (self->notes[x[0]->id].is_key || self->notes[x[1]->id].is_key) && opt_is_whole(node);
}

/* A whole number that changes with nearly every pixel is no key. */
static bool may_be_key(const finder *self, const ir_node *node) {
    return ir_varies(node) &&
           (ir_has(node, IR_STEPS) ? gradient_of(node, GRADIENT_DEPTH) < 0.4F : names_neighbour(self, node));
}

static void classify(finder *self, const ir_region *region) {
    for (ir_node *node = region->first; node; node = node->next) {
        bool derived = follows_from_keys(self, node);
        self->notes[node->id].position = ++self->position;
        self->notes[node->id].is_key = !derived && may_be_key(self, node);
        for (uint32_t i = 0; !derived && i < node->args.count; i++)
            self->notes[node->args.at[i]->id].is_wanted = true;
        if (!ir_body_count(node))
            continue;
        number(self, &node->construct->parameters);
        for (unsigned i = 0; !derived && node->op != IR_MEMO && i < ir_body_count(node); i++)
            classify(self, &node->construct->body[i]);
        number(self, &node->construct->results);
    }
}

/* The backward slice of a group: the nodes between its keys and its values, which the memo's body copies. */
typedef struct slice {
    const finder *finder;
    const ir_node *loop; /* the innermost around the memo */
    ir_list nodes;       /* each after those that it needs */
    /* Costs. `saved` is work that each block does now. `added` is work that now runs more rarely, once for a column or
     * outside the loop, and that the memo would repeat at each miss. */
    size_t saved, added;
} slice;

static void add_to_slice(ir_node *value, void *context) {
    slice *self = context;
    ir_node *maker = ir_maker(value);
    note *own = &self->finder->notes[maker->id];
    if (!own->keys.count || own->slice == self->finder->slices)
        return;
    own->slice = self->finder->slices;
    opt_each_input(maker, add_to_slice, self);
    ir_push(self->finder->shader, &self->nodes, maker);
    if (ir_is_per_pixel(maker) && (!self->loop || ir_is_inside(maker, self->loop)))
        self->saved += opt_running_cost(maker);
    else
        self->added += opt_running_cost(maker);
}

/* In a loop that pixels leave at different times, as in ray marching, neighbours drift apart and each iteration has an
 * entry of its own. So look-ups miss more often, and find less in the processor's cache. */
static bool is_in_march(const ir_node *node) {
    for (const ir_node *loop = ir_enclosing_loop(node); loop; loop = ir_enclosing_loop(loop))
        if (loop->construct->body[0].control != loop->region->control)
            return true;
    return false;
}

/* Lists the work of a group's memo. False if it would not pay. */
static bool cut_slice(finder *self, const group *wanted, ir_list *nodes) {
    slice work = {.finder = self, .loop = ir_enclosing_loop(wanted->place)};
    self->slices++;
    for (uint32_t i = 0; i < wanted->values.count; i++)
        add_to_slice(wanted->values.at[i], &work);
    *nodes = work.nodes;
    size_t overhead = MEMO_COST + RESULT_COST * (size_t)wanted->values.count;
    return work.saved >= work.added / ADDED_SHARE + overhead + (is_in_march(wanted->place) ? overhead / 2 : 0);
}

static bool has_branch_between(const ir_region *outer, const ir_region *inner) {
    for (; inner != outer; inner = inner->owner->region)
        if (inner->owner->op == IR_IF && ir_varies(inner->owner->args.at[0]))
            return true;
    return false;
}

/* Adds a value to a group with the same keys. The group's memo must then stand in a region that encloses the value too,
 * so it may move outwards, but never above one of its inputs. */
static bool try_to_join(finder *self, group *joined, ir_node *value) {
    const ir_node *maker = ir_maker(value);
    const note *own = &self->notes[maker->id];
    if (joined->values.count == IR_CELL_RESULTS || joined->keys.count != own->keys.count ||
        memcmp((const void *)joined->keys.at, (const void *)own->keys.at, sizeof own->keys.at) != 0)
        return false;
    ir_node *place = joined->place;
    while (!ir_encloses(place->region, maker->region))
        place = place->region->owner;
    /* Work from a divergent branch would run for blocks that skip it, so it only joins a memo that pays without it. */
    if (has_branch_between(place->region, joined->place->region) ||
        (has_branch_between(place->region, maker->region) && !cut_slice(self, joined, &(ir_list){0})))
        return false;
    const ir_node *last_input = later_of(self, joined->last_input, own->last_input);
    if (self->notes[last_input->id].position >= self->notes[place->id].position)
        return false;
    joined->place = place;
    joined->last_input = last_input;
    ir_push(self->shader, &joined->values, value);
    return true;
}

/* What depends only on the column or only on the row is better kept by rates.c. */
static void assign(finder *self, ir_node *value) {
    const note *own = &self->notes[ir_maker(value)->id];
    if (!self->notes[value->id].is_wanted || own->cost <= CHEAP_COST || !ir_is_per_pixel(value))
        return;
    for (group *other = self->groups; other; other = other->next)
        if (try_to_join(self, other, value))
            return;
    group *fresh = IR_NEW(self->shader, group, 1);
    *fresh = (group){own->keys, own->last_input, ir_maker(value), {0}, self->groups};
    ir_push(self->shader, &fresh->values, value);
    self->groups = fresh;
}

static void assign_node(ir_node *node, void *context) {
    finder *self = context;
    if (!self->notes[node->id].keys.count)
        return;
    if (!ir_body_count(node))
        assign(self, node);
    for (uint32_t i = 0; ir_body_count(node) && i < node->construct->results.count; i++)
        assign(self, node->construct->results.at[i]);
}

static void build_memo(finder *self, const group *wanted) {
    ir_shader *shader = self->shader;
    ir_list work;
    if (!cut_slice(self, wanted, &work))
        return;
    shader->cursor = wanted->place;
    ir_node *memo = ir_build(shader, IR_MEMO, IR_VOID, IR_MEMO_CELL, wanted->keys.at, wanted->keys.count);
    /* Every key and derived value that the slice uses gets a new entry, so those of earlier memos do no harm. */
    for (uint32_t i = 0; i < wanted->keys.count; i++)
        self->copies[wanted->keys.at[i]->id] = ir_add_parameter(shader, memo, wanted->keys.at[i]->type);
    ir_node *yield = shader->cursor = memo->construct->body[0].last;
    for (uint32_t i = 0; i < work.count; i++)
        ir_clone(shader, work.at[i], self->copies);
    for (uint32_t i = 0; i < wanted->values.count; i++) {
        ir_node *value = wanted->values.at[i];
        ir_push(shader, &yield->args, self->copies[value->id]);
        value->replacement = ir_add_result(shader, memo, value->type);
    }
}

void opt_reuse_by_cell(ir_shader *shader) {
    opt_find_dependence(shader);
    finder self = {.shader = shader, .notes = IR_NEW(shader, note, shader->node_count)};
    self.copies = IR_NEW(shader, ir_node *, shader->node_count);
    classify(&self, &shader->root);
    ir_walk(&shader->root, assign_node, &self);
    for (const group *wanted = self.groups; wanted; wanted = wanted->next)
        build_memo(&self, wanted);
    opt_remove_dead(shader);
}
