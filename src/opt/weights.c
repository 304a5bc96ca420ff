/* Lets guard.c skip costly work whose weight is zero, such as the light on a cloud where there is no cloud:
 *
 *     f3 = fmax f2, 0f                     f3 = fmax f2, 0f
 *     f4 = ... much work on f1 ...         f4 = ... much work on f1 ...
 *     f5 = fmul f3, f4             =>      b5 = f3 is not 0, or f1 is large or NaN
 *                                          f6 = select b5, f4, 0f
 *                                          f7 = fmul f3, f6
 *
 * That is exact on two conditions. The work must give a finite number, since 0 * inf is NaN: ranges.c proves it for
 * inputs of moderate size, and the kernel tests those. And the product may become the other zero, so that must not
 * show. A step of the work that cannot be proved finite becomes one more input. Needs SSA. */
#include "opt/passes.h"

#include "opt/ranges.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_COST = 48, /* of the work, beyond that of its tests */
    LOOK_BACK = 6,   /* operations, to see whether a weight is often zero */
    MOST_ATTEMPTS = 8,
    MOST_STEPS = 1 << 20, /* for all attempts in a shader, in nodes */
};

#define MODERATE 0x1p20F

/* The products that one weight has in one region. */
typedef struct group {
    ir_node *weight;
    ir_list products;
    struct group *previous; /* by their first products */
} group;

typedef struct note {
    uint32_t position;
    uint32_t uses;    /* of a node: of all its values */
    uint32_t attempt; /* the last that has counted `uses_by_work` */
    uint32_t uses_by_work;
    uint32_t listed_in; /* the last attempt to have this value among its inputs */
    const group *excluded_from;
    group *latest; /* of a weight */
} note;

typedef struct weigher {
    ir_shader *shader;
    note *notes; /* by id */
    uint32_t count, position, attempt;
    const bool *shows_zero_sign;
    range_table known;   /* for any inputs */
    range_table assumed; /* within the work, for moderate inputs */
    /* Of the attempt in hand. */
    const group *group;
    ir_list work;   /* the nodes that only the products need, each before those that it needs */
    ir_list inputs; /* the floats that the work takes from outside */
} weigher;

/* ---- Finding weights ---- */

/* As from clamp() or smoothstep(). */
static bool is_often_one(const ir_node *node, int depth) {
    ir_node *const *x = node->args.at;
    if (node->op == IR_FMUL && depth > 0)
        return (x[0]->op == IR_FMUL && is_often_one(x[0]->args.at[0], depth - 1)) ||
               (x[1]->op == IR_FMUL && is_often_one(x[1]->args.at[0], depth - 1));
    return node->op == IR_FMIN && ir_is_bits(x[1], ir_float_to_bits(1));
}

static bool is_often_zero(const ir_node *node, int depth) {
    ir_node *const *x = node->args.at;
    if (depth-- == 0)
        return false;
    switch (node->op) {
    case IR_CONST: return ir_is_bits(node, 0);
    case IR_FMAX: return ir_is_bits(x[1], 0);
    case IR_FMIN:
    case IR_FMUL: return is_often_zero(x[0], depth) || is_often_zero(x[1], depth);
    case IR_SELECT: return is_often_zero(x[1], depth) || is_often_zero(x[2], depth);
    case IR_SQRT:
    case IR_FDIV: return is_often_zero(x[0], depth);
    case IR_FSUB: return ir_is_bits(x[0], ir_float_to_bits(1)) && is_often_one(x[1], depth);
    case IR_RESULT:
        for (unsigned side = 0; node->owner->op == IR_IF && side < 2; side++)
            if (is_often_zero(ir_handed_to(node, node->owner->construct->body[side].last), depth))
                return true;
        return false;
    default: return false;
    }
}

static ir_node *weight_of(const weigher *self, const ir_node *node) {
    ir_node *const *x = node->args.at;
    if ((node->op != IR_FMUL && node->op != IR_FMA) || x[0] == x[1] || self->shows_zero_sign[node->id])
        return NULL;
    return is_often_zero(x[0], LOOK_BACK) ? x[0] : is_often_zero(x[1], LOOK_BACK) ? x[1] : NULL;
}

static ir_node **weighted_operand(const group *own, const ir_node *product) {
    return &product->args.at[product->args.at[0] == own->weight];
}

/* One test serves a group, so what all of its products weigh must be there before the first. Returns the last group. */
static group *find_groups(const weigher *self, const ir_region *region) {
    group *last = NULL;
    for (ir_node *node = region->first; node; node = node->next) {
        ir_node *weight = weight_of(self, node);
        if (!weight)
            continue;
        group *own = self->notes[weight->id].latest;
        if (!own || own->products.at[0]->region != region ||
            self->notes[ir_maker(*weighted_operand(own, node))->id].position >=
                self->notes[own->products.at[0]->id].position) {
            own = self->notes[weight->id].latest = IR_NEW(self->shader, group, 1);
            *own = (group){.weight = weight, .previous = last};
            last = own;
        }
        ir_push(self->shader, &own->products, node);
    }
    return last;
}

/* ---- Finding the work ---- */

static bool is_work(const weigher *self, ir_node *value) {
    const ir_node *maker = ir_maker(value);
    if (maker->id >= self->count)
        return false;
    const note *own = &self->notes[maker->id];
    return own->attempt == self->attempt && own->uses_by_work == own->uses;
}

/* A node joins the work once the work has all of its uses. */
static void count_use_by_work(ir_node *value, void *context) {
    weigher *self = context;
    ir_node *maker = ir_maker(value);
    if (maker->id >= self->count || maker->region != self->group->products.at[0]->region)
        return;
    note *own = &self->notes[maker->id];
    if (own->attempt != self->attempt)
        own->uses_by_work = 0;
    own->attempt = self->attempt;
    bool is_last_use = own->uses_by_work + 1 >= own->uses;
    if (own->excluded_from == self->group || (is_last_use && !opt_may_be_guarded(maker)))
        return;
    if (++own->uses_by_work == own->uses)
        ir_push(self->shader, &self->work, maker);
}

static void list_input(ir_node *value, void *context) {
    weigher *self = context;
    if (value->type != IR_FLOAT || value->op == IR_CONST || value->id >= self->count || is_work(self, value) ||
        self->notes[value->id].listed_in == self->attempt)
        return;
    self->notes[value->id].listed_in = self->attempt;
    range own = range_of(&self->known, value);
    if (!range_is_finite(own)) {
        ir_push(self->shader, &self->inputs, value);
        own = (range){fmaxf(own.low, -MODERATE), fminf(own.high, MODERATE), false};
    }
    self->assumed.of[value->id] = own;
}

/* Returns its cost. */
static size_t find_work(weigher *self) {
    self->attempt++;
    self->work.count = self->inputs.count = 0;
    for (uint32_t i = 0; i < self->group->products.count; i++)
        count_use_by_work(*weighted_operand(self->group, self->group->products.at[i]), self);
    size_t cost = 0;
    for (uint32_t i = 0; i < self->work.count; i++) {
        opt_each_input(self->work.at[i], count_use_by_work, self);
        cost += opt_remaining_cost(self->work.at[i]);
        self->assumed.steps_left -= MIN_OF(ir_cost(self->work.at[i]), self->assumed.steps_left);
    }
    for (uint32_t i = 0; i < self->work.count; i++)
        opt_each_input(self->work.at[i], list_input, self);
    return cost;
}

/* The first step of the work on the way to `value` that may not be finite; or NULL if `value` is finite. */
static ir_node *find_unbounded(const weigher *self, ir_node *value) {
    ir_node *found = NULL;
    while (value && is_work(self, value) && !range_is_finite(range_of(&self->assumed, value))) {
        found = ir_maker(value);
        value = NULL;
        for (uint32_t i = 0; !ir_body_count(found) && i < found->args.count; i++)
            if (found->args.at[i]->type == IR_FLOAT && !range_is_finite(range_of(&self->assumed, found->args.at[i])))
                value = found->args.at[i];
    }
    return found;
}

/* If it is not, excludes the steps that are to blame. */
static bool is_finite(weigher *self) {
    for (uint32_t i = self->work.count; i-- > 0;)
        ranges_follow(&self->assumed, self->work.at[i]);
    bool holds = true;
    for (uint32_t i = 0; i < self->group->products.count; i++) {
        const ir_node *unbounded = find_unbounded(self, *weighted_operand(self->group, self->group->products.at[i]));
        if (unbounded)
            self->notes[unbounded->id].excluded_from = self->group;
        holds &= !unbounded;
    }
    return holds;
}

/* ---- Rewriting ---- */

static void count_use(ir_node *node, void *context) {
    const weigher *self = context;
    for (uint32_t i = 0; i < node->args.count; i++)
        if (ir_maker(node->args.at[i])->id < self->count)
            self->notes[ir_maker(node->args.at[i])->id].uses++;
}

/* One sum of squares tests all the inputs. The uniform ones go first, so that their part of it is uniform too. */
static ir_node *build_test(weigher *self) {
    ir_shader *shader = self->shader;
    ir_node *is_idle = IR(shader, IR_FEQ, self->group->weight, ir_float(shader, 0)), *sum = NULL;
    count_use(is_idle, self);
    for (int varying = 0; varying < 2; varying++)
        for (uint32_t i = 0; i < self->inputs.count; i++) {
            ir_node *input = self->inputs.at[i];
            if (ir_varies(input) != varying)
                continue;
            sum = sum ? ir_multiply_add(shader, input, input, sum) : IR(shader, IR_FMUL, input, input);
            self->notes[ir_maker(input)->id].uses += 2;
        }
    return sum ? IR(shader, IR_AND, is_idle, IR(shader, IR_FLT, sum, ir_float(shader, MODERATE * MODERATE))) : is_idle;
}

static void rewrite(weigher *self) {
    const group *own = self->group;
    self->shader->relies_on_bytes = true;
    self->shader->cursor = own->products.at[0];
    ir_node *is_idle = build_test(self);
    for (uint32_t i = 0; i < own->products.count; i++) {
        ir_node **operand = weighted_operand(own, own->products.at[i]);
        if (is_work(self, *operand))
            *operand = IR(self->shader, IR_SELECT, is_idle, ir_float(self->shader, 0), *operand);
    }
}

static void weigh_group(weigher *self) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS && self->assumed.steps_left; attempt++) {
        if (find_work(self) <= LEAST_COST + (size_t)self->inputs.count + self->group->products.count)
            return;
        if (is_finite(self)) {
            rewrite(self);
            return;
        }
    }
}

/* Later groups come first, since their work may hold earlier ones. */
static void weigh_region(weigher *self, const ir_region *region) {
    for (self->group = find_groups(self, region); self->group; self->group = self->group->previous)
        weigh_group(self);
    for (const ir_node *node = region->first; node; node = node->next)
        for (unsigned i = 0; node->op != IR_MEMO && i < ir_body_count(node); i++)
            weigh_region(self, &node->construct->body[i]);
}

static void survey(ir_node *node, void *context) {
    weigher *self = context;
    self->notes[node->id].position = ++self->position;
    count_use(node, self);
}

void opt_skip_zero_weights(ir_shader *shader, const opt_options *options) {
    opt_find_dependence(shader);
    weigher self = {.shader = shader, .count = shader->node_count, .notes = IR_NEW(shader, note, shader->node_count)};
    self.shows_zero_sign = opt_find_visible_zero_signs(shader, !options->quantises);
    self.known = ranges_create(shader);
    self.assumed = ranges_create(shader);
    self.assumed.steps_left = MOST_STEPS;
    ir_walk(&shader->root, survey, &self);
    for (const ir_node *node = shader->root.first; node; node = node->next)
        ranges_follow(&self.known, node);
    weigh_region(&self, &shader->root);
}
