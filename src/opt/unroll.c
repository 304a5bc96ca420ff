/* Unrolls the short loops that fill or read arrays, so that simplify.c can turn the arrays into plain values. Other
 * loops stay rolled. Needs SSA with no memo, and loops that are bounded and weighed. */
#include "opt/passes.h"

enum { MOST_TRIPS = 17, LOOP_BUDGET = 4000, SHADER_BUDGET = 60000 };

typedef struct unroller {
    ir_shader *shader;
    size_t budget;
} unroller;

static bool indexes_by_iteration(const ir_node *node) {
    return (node->op == IR_STORE || node->op == IR_LOAD) && ir_varies(node->args.at[0]) &&
           !ir_varies(node->args.at[1]) && node->args.at[1]->op != IR_CONST;
}

static ir_node *copy_of(ir_node *const *copies, ir_node *value) {
    return copies[value->id] ? copies[value->id] : value;
}

/* All at once, because one parameter may be handed to another. */
static void set_parameters(ir_shader *shader, const ir_construct *loop, const ir_list *values, ir_node **copies) {
    ir_node **next = IR_NEW(shader, ir_node *, values->count);
    for (uint32_t i = 0; i < values->count; i++)
        next[i] = copy_of(copies, values->at[i]);
    for (uint32_t i = 0; i < values->count; i++)
        copies[loop->parameters.at[i]->id] = next[i];
}

static void unroll(ir_shader *shader, ir_node *node, const ir_node *exit) {
    const ir_construct *loop = node->construct;
    ir_node **copies = IR_NEW(shader, ir_node *, shader->node_count);
    set_parameters(shader, loop, &node->args, copies);
    shader->cursor = node;
    for (uint32_t trip = 1; trip <= loop->loop.trips; trip++) {
        const ir_node *end = trip == loop->loop.trips ? exit : loop->body[0].last;
        for (const ir_node *inner = loop->body[0].first; inner != end; inner = inner->next)
            if (inner->op != IR_BREAK)
                ir_clone(shader, inner, copies);
        if (end != exit)
            set_parameters(shader, loop, &end->args, copies);
    }
    for (uint32_t i = 0; i < loop->results.count; i++)
        loop->results.at[i]->replacement = copy_of(copies, exit->args.at[1 + i]);
    ir_unlink(node);
}

/* Inner loops go first. Their copies have no dependence yet, so a loop is judged before them. */
static void unroll_in(unroller *self, ir_region *region) {
    IR_EACH(node, region) {
        ir_resolve_args(node);
        bool wanted =
            node->op == IR_LOOP && !ir_is_counted(node) && ir_contains(&node->construct->body[0], indexes_by_iteration);
        for (unsigned i = 0; i < ir_body_count(node); i++)
            unroll_in(self, &node->construct->body[i]);
        if (!wanted || node->construct->loop.trips > MOST_TRIPS)
            continue;
        size_t cost = node->construct->loop.trips * ir_cost(node);
        const ir_node *exit =
            cost <= MIN_OF((size_t)LOOP_BUDGET, self->budget) ? opt_certain_exit(self->shader, node) : NULL;
        if (exit) {
            self->budget -= cost;
            unroll(self->shader, node, exit);
        }
    }
}

void opt_unroll(ir_shader *shader) {
    opt_find_dependence(shader);
    unroll_in(&(unroller){shader, SHADER_BUDGET}, &shader->root);
}
