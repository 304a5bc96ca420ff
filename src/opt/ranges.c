#include "opt/ranges.h"

#include <float.h>
#include <math.h>

enum { MOST_TRIPS = 17 }; /* of a loop that is followed */

/* The maths functions are rounded, and need not keep numbers in order. This much more covers their errors. */
#define MARGIN 1.001F

static const range anything = {-INFINITY, INFINITY, true};
static const range nothing = {INFINITY, -INFINITY, false};

range_table ranges_create(ir_shader *shader) {
    range_table table = {
        .shader = shader, .of = IR_NEW(shader, range, shader->node_count), .count = shader->node_count};
    for (uint32_t id = 0; id < table.count; id++)
        table.of[id] = anything;
    return table;
}

/* A kernel takes a denormal for zero. */
static range flushed(range own) {
    own.low = own.low > 0 && own.low < FLT_MIN ? 0 : own.low;
    own.high = own.high < 0 && own.high > -FLT_MIN ? 0 : own.high;
    return own;
}

range range_of(const range_table *table, const ir_node *value) {
    if (value->op != IR_CONST)
        return value->id < table->count ? table->of[value->id] : anything;
    float number = ir_bits_to_float(value->immediate);
    return isnan(number) ? anything : flushed((range){number, number, false});
}

bool range_is_finite(range own) {
    return !own.may_be_nan && own.low > -INFINITY && own.high < INFINITY;
}

static range joined(range a, range b) {
    return (range){fminf(a.low, b.low), fmaxf(a.high, b.high), a.may_be_nan || b.may_be_nan};
}

static range negated(range a) {
    return (range){-a.high, -a.low, a.may_be_nan};
}

static range magnitude(range a) {
    return (range){fmaxf(fmaxf(a.low, -a.high), 0), fmaxf(a.high, -a.low), a.may_be_nan};
}

/* The first is the lesser, or the other is NaN. */
static range least(range a, range b) {
    float high = fminf(a.high, b.high);
    high = a.may_be_nan ? fmaxf(high, b.high) : high;
    high = b.may_be_nan ? fmaxf(high, a.high) : high;
    return (range){fminf(a.low, b.low), high, a.may_be_nan && b.may_be_nan};
}

/* a * b + c. It is greatest and least at corners, unless it is NaN somewhere: from 0 * inf, or from inf - inf. */
static range multiply_add(range a, range b, range c, bool is_square) {
    if (is_square)
        a = b = magnitude(a);
    bool has_zero[] = {a.low <= 0 && a.high >= 0, b.low <= 0 && b.high >= 0};
    bool is_endless[] = {isinf(a.low) || isinf(a.high), isinf(b.low) || isinf(b.high)};
    if (!is_square && ((has_zero[0] && is_endless[1]) || (has_zero[1] && is_endless[0])))
        return anything;
    range found = nothing;
    for (unsigned corner = 0; corner < 8; corner++) {
        if (is_square && (corner & 1) != (corner >> 1 & 1))
            continue;
        float value = fmaf(corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low, corner & 4 ? c.high : c.low);
        found = joined(found, isnan(value) ? anything : (range){value, value, false});
    }
    found.may_be_nan |= a.may_be_nan || b.may_be_nan || c.may_be_nan;
    return found;
}

static range quotient(range a, range b) {
    if (!range_is_finite(a) || b.may_be_nan || (b.low <= 0 && b.high >= 0))
        return anything;
    range found = nothing;
    for (unsigned corner = 0; corner < 4; corner++) {
        float value = (corner & 1 ? a.high : a.low) / (corner & 2 ? b.high : b.low);
        found = joined(found, (range){value, value, false});
    }
    return found;
}

static range of_function(const ir_node *node, range a, range b) {
    bool is_unit = !a.may_be_nan && a.low >= -1 && a.high <= 1;
    switch (node->op) {
    case IR_SQRT: return (range){sqrtf(fmaxf(a.low, 0)), sqrtf(fmaxf(a.high, 0)), a.may_be_nan || a.low < 0};
    case IR_SIN:
    case IR_COS: return (range){-1, 1, !range_is_finite(a)};
    case IR_TANH: return (range){-MARGIN, MARGIN, a.may_be_nan};
    case IR_ASIN:
    case IR_ACOS: return is_unit ? (range){-4, 4, false} : anything;
    case IR_ATAN2: return range_is_finite(a) && range_is_finite(b) ? (range){-4, 4, false} : anything;
    case IR_EXP2: return (range){0, MARGIN * exp2f(a.high), a.may_be_nan};
    case IR_LOG2:
        return (range){log2f(fmaxf(a.low, 0)) - 1, a.high <= 1 ? MARGIN - 1 : log2f(a.high) + 1,
                       a.may_be_nan || a.low < 0};
    case IR_WHOLE_POWER: return is_unit && !b.may_be_nan && b.low >= 0 ? (range){-1, 1, false} : anything;
    default: return anything;
    }
}

static range of_channel(const range_table *table, const ir_node *read) {
    const ir_node *slot = read->args.at[0];
    bool has_bytes = slot->op == IR_CONST && slot->immediate < 32 && table->shader->byte_slots >> slot->immediate & 1;
    /* Whatever the coordinates are, a sampler only blends texels, by whole weights. */
    return has_bytes ? (range){0, MARGIN, false} : anything;
}

static range of_operation(const range_table *table, const ir_node *node) {
    static const range zero = {0, 0, false}, one = {1, 1, false};
    ir_node *const *x = node->args.at;
    range of[3] = {anything, anything, anything};
    for (uint32_t i = 0; i < MIN_OF(node->args.count, COUNT_OF(of)); i++)
        of[i] = range_of(table, x[i]);
    switch (node->op) {
    case IR_SELECT: return joined(of[1], of[2]);
    case IR_FADD: return multiply_add(of[0], one, of[1], false);
    case IR_FSUB:
        if (x[1]->op == IR_FLOOR && x[1]->args.at[0] == x[0])
            return (range){0, 1, !range_is_finite(of[0])};
        return multiply_add(of[0], one, negated(of[1]), false);
    case IR_FMUL: return multiply_add(of[0], of[1], zero, x[0] == x[1]);
    case IR_FMA: return multiply_add(of[0], of[1], of[2], x[0] == x[1]);
    case IR_FDIV: return quotient(of[0], of[1]);
    case IR_FNEG: return negated(of[0]);
    case IR_FABS: return magnitude(of[0]);
    case IR_FMIN: return least(of[0], of[1]);
    case IR_FMAX: return negated(least(negated(of[0]), negated(of[1])));
    case IR_FLOOR:
    case IR_CEIL:
    case IR_TRUNC:
    case IR_ROUND: return (range){floorf(of[0].low), ceilf(of[0].high), of[0].may_be_nan};
    case IR_SIGNED_TO_FLOAT: return (range){-0x1p31F, 0x1p31F, false};
    case IR_UNSIGNED_TO_FLOAT: return (range){0, 0x1p32F, false};
    case IR_CHANNEL: return of_channel(table, x[0]);
    default: return of_function(node, of[0], of[1]);
    }
}

static void set_range(const range_table *table, const ir_node *value, range own) {
    if (value->id < table->count)
        table->of[value->id] = value->type == IR_FLOAT ? flushed(own) : anything;
}

static void follow_region(range_table *table, const ir_region *region) {
    for (const ir_node *node = region->first; node; node = node->next)
        ranges_follow(table, node);
}

/* Widens the ranges of phis to take in what `by` hands them. */
static void widen(const range_table *table, const ir_list *phis, const ir_node *by) {
    for (uint32_t i = 0; i < phis->count; i++)
        set_range(table, phis->at[i],
                  joined(range_of(table, phis->at[i]), range_of(table, ir_handed_to(phis->at[i], by))));
}

static void set_all(const range_table *table, const ir_list *phis, range own) {
    for (uint32_t i = 0; i < phis->count; i++)
        set_range(table, phis->at[i], own);
}

static void follow_loop(range_table *table, const ir_node *node) {
    const ir_construct *loop = node->construct;
    size_t steps = ir_cost(node) * loop->loop.trips;
    if (!loop->loop.trips || loop->loop.trips > MOST_TRIPS || steps > table->steps_left) {
        set_all(table, &loop->parameters, anything);
    } else {
        table->steps_left -= steps;
        for (uint32_t trip = 1; trip < loop->loop.trips; trip++) {
            follow_region(table, &loop->body[0]);
            widen(table, &loop->parameters, loop->body[0].last);
        }
    }
    follow_region(table, &loop->body[0]);
}

void ranges_follow(range_table *table, const ir_node *node) {
    if (!ir_body_count(node)) {
        set_range(table, node, node->type == IR_FLOAT ? of_operation(table, node) : anything);
        return;
    }
    const ir_construct *construct = node->construct;
    set_all(table, &construct->parameters, nothing);
    widen(table, &construct->parameters, node);
    if (node->op == IR_LOOP)
        follow_loop(table, node);
    for (unsigned i = 0; node->op != IR_LOOP && i < ir_body_count(node); i++)
        follow_region(table, &construct->body[i]);
    set_all(table, &construct->results, nothing);
    for (const ir_node *exit = NULL; (exit = ir_next_exit(node, exit));)
        widen(table, &construct->results, exit);
}
