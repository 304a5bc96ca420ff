/* Chooses where straight code is cut into sweeps. A cut costs a store and a load for each value that crosses it. But in
 * a long chain the instructions wait in the processor's scheduler, and when that is full the next register's cannot
 * start. Dynamic programming finds the cuts that take the least time in a rough model of both. */
#include "jit/emitter.h"

#include <math.h>

enum { LONGEST_SWEEP = 120 }; /* in nodes */

/* The model, fitted to real shaders on a Zen 5. Times are in cycles. */
#define RATE 3.5F              /* instructions in a cycle */
#define WINDOW 44.0F           /* instructions that can wait at once without slowing the others */
#define LATENCY 3.3F           /* of most instructions */
#define LOOP_INSTRUCTIONS 6.0F /* what a sweep itself costs for each register */
#define LOAD_INSTRUCTIONS 0.5F /* many loads become part of another instruction */

typedef struct timing {
    float instructions, latency, divider;
} timing;

static timing timing_of(const ir_node *node) {
    float cost = (float)ir_ops[node->op].cost;
    switch (node->op) {
    case IR_FDIV: return (timing){1, 11, 3};
    case IR_SQRT: return (timing){1, 15, 4.5F};
    case IR_FMIN:
    case IR_FMAX: return ir_never_nan(node->args.at[1]) ? (timing){1, 2.5F, 0} : (timing){3, 5, 0};
    case IR_FNEG: return (timing){0.5F, 1, 0};
    case IR_FADD:
    case IR_FSUB:
    case IR_FABS: return (timing){1, 2.5F, 0};
    case IR_FMA: return (timing){1, 4, 0};
    /* A read ends the sweep that finds its texels, and begins the one that blends them. */
    case IR_SAMPLE:
    case IR_FETCH: return (timing){12, 20, 0};
    case IR_CHANNEL: return (timing){12, 30, 0};
    default: return (timing){cost, cost > 4 ? 0.85F * LATENCY * cost : LATENCY * cost, 0};
    }
}

typedef struct step {
    const ir_node *node;
    timing own;
    float done_at;     /* in the sweep that is being tried */
    float least_time;  /* of all that comes before, if a sweep starts here */
    uint32_t previous; /* the start of the sweep before that one */
} step;

typedef struct planner {
    emitter *emitter;
    step *steps; /* of the run in hand */
    uint32_t count;
    uint32_t *index; /* by id: of the node's step, plus one; it may be of an earlier run */
    uint32_t *trial; /* by id: the last trial that has used the value */
    uint32_t *dead;  /* by id: the last trial that has seen its last use */
    uint32_t trials;
} planner;

/* A sweep that grows by one step at a time. */
typedef struct trial {
    uint32_t first;
    float instructions, divider;
    float waiting; /* summed over its instructions */
    float stores;
} trial;

static const step *step_in(const planner *self, const trial *tried, const ir_node *value) {
    uint32_t index = self->index[value->id];
    return index > tried->first && index <= self->count && self->steps[index - 1].node == value
               ? &self->steps[index - 1]
               : NULL;
}

static void add_step(planner *self, trial *tried, step *next) {
    const emitted *values = self->emitter->values;
    const ir_node *node = next->node;
    float now = tried->instructions / RATE, ready_at = now;
    for (uint32_t i = 0; i < node->args.count; i++) {
        const ir_node *operand = node->args.at[i];
        const step *maker = step_in(self, tried, operand);
        if (maker) {
            ready_at = fmaxf(ready_at, maker->done_at);
            bool dies =
                values[operand->id].last_use <= values[node->id].position && self->dead[operand->id] != self->trials;
            tried->stores -= (float)dies;
            self->dead[operand->id] = dies ? self->trials : self->dead[operand->id];
        } else if (ir_varies(operand) && self->trial[operand->id] != self->trials) {
            self->trial[operand->id] = self->trials;
            tried->instructions += LOAD_INSTRUCTIONS;
        }
    }
    timing own = next->own;
    next->done_at = ready_at + own.latency;
    float spread = own.instructions > 1 ? (own.latency - own.instructions / RATE) / 2 : 0;
    tried->waiting += own.instructions * (ready_at - now + spread);
    tried->instructions += own.instructions;
    tried->divider += own.divider;
    tried->stores += node->type != IR_VOID && node->type != IR_TEXEL;
}

/* The slowest of three limits counts most, but they do not overlap perfectly. */
static float time_of(const trial *tried) {
    float issuing = (tried->instructions + tried->stores + LOOP_INSTRUCTIONS) / RATE, waiting = tried->waiting / WINDOW;
    float most = fmaxf(issuing, tried->divider);
    return sqrtf(most * most + waiting * waiting);
}

static void cut_run(planner *self) {
    step *steps = self->steps;
    for (uint32_t i = 0; i <= self->count; i++)
        steps[i].least_time = i ? INFINITY : 0;
    for (uint32_t first = 0; first < self->count; first++) {
        if (first && steps[first].node->op == IR_CHANNEL)
            continue;
        trial tried = {.first = first};
        self->trials++;
        for (uint32_t end = first + 1; end <= MIN_OF(self->count, first + LONGEST_SWEEP); end++) {
            add_step(self, &tried, &steps[end - 1]);
            float time = steps[first].least_time + time_of(&tried);
            if (time < steps[end].least_time) {
                steps[end].least_time = time;
                steps[end].previous = first;
            }
        }
    }
    for (uint32_t at = self->count; at && (at = steps[at].previous);)
        self->emitter->values[steps[at].node->id].starts_sweep = true;
    self->count = 0;
}

static void append(planner *self, const ir_node *node) {
    self->steps[self->count] = (step){.node = node, .own = timing_of(node)};
    self->index[node->id] = ++self->count;
}

/* A run is the varying work between two places where a sweep has to end. */
static void cut_region(planner *self, const ir_region *region) {
    for (const ir_node *node = region->first; node; node = node->next) {
        bool is_control = ir_body_count(node) || node->op == IR_BREAK || node->op == IR_YIELD;
        if (ir_varies(node) && !is_control && node->op != IR_CHANNEL)
            append(self, node);
        bool goes_on = is_control ? node->op == IR_BREAK && emit_keeps_results_at_once(node) : node->type != IR_TEXEL;
        if (!goes_on)
            cut_run(self);
        const ir_list *channels = &self->emitter->values[node->id].channels;
        for (uint32_t i = 0; ir_varies(node) && i < channels->count; i++)
            append(self, channels->at[i]);
        for (unsigned i = 0; i < ir_body_count(node); i++)
            cut_region(self, &node->construct->body[i]);
    }
}

void emit_choose_cuts(emitter *self) {
    size_t count = self->shader->node_count;
    planner own = {.emitter = self, .steps = IR_NEW(self->shader, step, count + 1)};
    own.index = IR_NEW(self->shader, uint32_t, count);
    own.trial = IR_NEW(self->shader, uint32_t, count);
    own.dead = IR_NEW(self->shader, uint32_t, count);
    if (emit_sweeps_are_loops(self))
        cut_region(&own, &self->shader->root);
}
