/* The passes, one to a file. Each file opens with what the pass needs and what it leaves, and tests/passes has an
 * example of each. */
#ifndef NACRE_OPT_PASSES_H
#define NACRE_OPT_PASSES_H

#include "opt/opt.h"

/* How far a rewrite may go. */
typedef enum opt_mode {
    OPT_EXACT,   /* it keeps every bit, for any operands */
    OPT_INEXACT, /* it may do what GPU compilers do, such as x * 0 = 0; only in the passes that always run */
} opt_mode;

/* A branch that changes more values than this stays a branch, because skipping it saves a select for each. */
enum { OPT_MOST_SELECTS = 6 };

void opt_build_ssa(ir_shader *shader);
void opt_simplify(ir_shader *shader, opt_mode mode);
void opt_remove_dead(ir_shader *shader);
void opt_lower(ir_shader *shader);
void opt_bound_loops(ir_shader *shader);
void opt_round_constants(ir_shader *shader);
void opt_weigh_loops(ir_shader *shader);
void opt_specialise(ir_shader *shader, const opt_options *options);
void opt_find_dependence(ir_shader *shader);
void opt_confine_arrays(ir_shader *shader);
void opt_flatten(ir_shader *shader, const opt_options *options);
void opt_unroll(ir_shader *shader);
void opt_hoist(ir_shader *shader);
void opt_drop_final_clamps(ir_shader *shader);
void opt_skip_zero_weights(ir_shader *shader, const opt_options *options);
void opt_guard(ir_shader *shader);
/* `rate` is 0 for work that is the same for all pixels, or else IR_ON_COLUMN or IR_ON_ROW. */
void opt_reuse_by_rate(ir_shader *shader, ir_dependence rate);
void opt_reuse_by_cell(ir_shader *shader);
void opt_gate_cells(ir_shader *shader);
void opt_keep_steady(ir_shader *shader, const opt_options *options);

/* rates.c: the first place in a region where work may go, given that its rate memos have to stay at the top. */
ir_node *opt_after_rate_memos(const ir_region *region);

/* guard.c: whether it may move the node behind a branch. */
bool opt_may_be_guarded(ir_node *node);

/* zero_signs.c: by id, whether the sign of a zero in that value may show. `frame_shows`: it does in the pixels. */
bool *opt_find_visible_zero_signs(ir_shader *shader, bool frame_shows);

/* whole.c: whether a float is sure to be a whole number, where it is finite. */
bool opt_is_whole(const ir_node *value);

/* algebra.c: a simpler value for the node, built at the cursor if need be, or NULL. May reorder the node's operands. */
ir_node *opt_rewrite(ir_shader *shader, ir_node *node, opt_mode mode);

/* constants.c: what stands for a node whose operands a GPU's compiler would know, built at the cursor; or NULL. */
ir_node *opt_as_folded_on_gpu(ir_shader *shader, const ir_node *node);

/* phis.c: gives a replacement to each parameter or result of an IF or a LOOP that repeats another value. True if a
 * parameter got one. */
bool opt_remove_redundant_phis(const ir_node *node);

/* loops.c: the BREAK by which every pixel leaves a loop, in its last trip; or NULL. */
const ir_node *opt_certain_exit(ir_shader *shader, const ir_node *loop);

/* effects.c: what stops a node, with all that is inside it, from running where or when it otherwise would not. */
typedef struct opt_effects {
    bool may_not_end; /* has a counted loop */
    bool reads_neighbours;
    bool writes_outside; /* stores to an array from outside */
} opt_effects;
opt_effects opt_effects_of(ir_node *node);
/* Whether those effects let a node move into a memo at the top of its region, where it runs for every lane. */
bool opt_may_run_in_memo(const ir_node *node, opt_effects effects, bool after_break);
bool opt_gives_array(const ir_node *node);
/* Whether the node, or anything inside it, makes an array or reads one that is not a table. */
bool opt_uses_array(const ir_node *node);

/* Calls `visit` on each value from outside that the node, or anything inside it, uses. */
void opt_each_input(ir_node *node, void (*visit)(ir_node *input, void *context), void *context);

/* Makes values that have moved into the body of a new construct its results, and has the nodes after it use those, up
 * to `end` or NULL. */
void opt_yield_moved_values(ir_shader *shader, const ir_region *body, const ir_list *values, const ir_node *end);

/* The cost of a node with its loops run through, a guess standing in for trips that are not known. */
size_t opt_running_cost(const ir_node *node);
/* The same, where each memo has its results already, and only what changes with every pixel counts. */
size_t opt_remaining_cost(const ir_node *node);

#endif
