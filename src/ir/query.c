/* Questions about nodes that several passes ask. */
#include "ir/ir.h"

#include <math.h>

unsigned ir_body_count(const ir_node *node) {
    return node->op == IR_IF ? 2 : node->op == IR_LOOP || node->op == IR_MEMO;
}

ir_region *ir_home(const ir_node *node) {
    if (node->op == IR_PARAMETER)
        return &node->owner->construct->body[0];
    return node->op == IR_RESULT ? node->owner->region : node->region;
}

ir_node *ir_maker(ir_node *node) {
    return node->op == IR_RESULT ? node->owner : node;
}

static bool never_nan_within(const ir_node *node, int depth) {
    ir_node *const *args = node->args.at;
    if (depth == 0)
        return false;
    switch (node->op) {
    case IR_CONST: return !isnan(ir_bits_to_float(node->immediate));
    case IR_COORD:
    case IR_SIGNED_TO_FLOAT:
    case IR_UNSIGNED_TO_FLOAT: return true;
    case IR_FMIN:
    case IR_FMAX: return never_nan_within(args[1], depth - 1) || never_nan_within(args[0], depth - 1);
    case IR_SELECT: return never_nan_within(args[1], depth - 1) && never_nan_within(args[2], depth - 1);
    case IR_FMUL: return args[0] == args[1] && never_nan_within(args[0], depth - 1);
    case IR_FADD:
    case IR_FSUB:
        return args[1]->op == IR_CONST && isfinite(ir_bits_to_float(args[1]->immediate)) &&
               never_nan_within(args[0], depth - 1);
    case IR_FNEG:
    case IR_FABS:
    case IR_FLOOR: return never_nan_within(args[0], depth - 1);
    default: return false;
    }
}

bool ir_never_nan(const ir_node *node) {
    return never_nan_within(node, 5);
}

/* What the first way out of a construct gives for one of its results. */
static ir_node *first_source(const ir_node *result) {
    const ir_region *body = &result->owner->construct->body[0];
    if (result->owner->op != IR_LOOP)
        return body->last->args.at[result->immediate];
    const ir_node *exit = body->first;
    while (exit->op != IR_BREAK)
        exit = exit->next;
    return exit->args.at[1 + result->immediate];
}

ir_node *ir_array_root(ir_node *version) {
    for (;;) {
        switch (version->op) {
        case IR_STORE: version = version->args.at[0]; break;
        case IR_PARAMETER: version = version->owner->args.at[version->immediate]; break;
        case IR_RESULT: version = first_source(version); break;
        default: return version;
        }
    }
}

bool ir_is_constant_table(const ir_node *table) {
    for (uint32_t i = 0; i < table->args.count; i++)
        if (table->args.at[i]->op != IR_CONST)
            return false;
    return true;
}

bool ir_contains(const ir_region *region, bool (*matches)(const ir_node *node)) {
    for (const ir_node *node = region->first; node; node = node->next) {
        if (matches(node))
            return true;
        for (unsigned i = 0; i < ir_body_count(node); i++)
            if (ir_contains(&node->construct->body[i], matches))
                return true;
    }
    return false;
}

size_t ir_cost(const ir_node *node) {
    size_t cost = ir_ops[node->op].cost;
    for (unsigned i = 0; i < ir_body_count(node); i++)
        for (const ir_node *inner = node->construct->body[i].first; inner; inner = inner->next)
            cost += ir_cost(inner);
    return cost;
}

void ir_walk_node(ir_node *node, void (*visit)(ir_node *node, void *context), void *context) {
    visit(node, context);
    for (unsigned i = 0; i < ir_body_count(node); i++)
        ir_walk(&node->construct->body[i], visit, context);
}

void ir_walk(ir_region *region, void (*visit)(ir_node *node, void *context), void *context) {
    IR_EACH(node, region) {
        ir_walk_node(node, visit, context);
    }
}

bool ir_is_inside(const ir_node *value, const ir_node *construct) {
    for (const ir_region *region = ir_home(value); region && region->owner; region = region->owner->region)
        if (region->owner == construct)
            return true;
    return false;
}
