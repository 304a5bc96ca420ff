/* The order of the passes. */
#include "opt/passes.h"

#include "base/limits.h"

const char *const opt_pass_names[OPT_PASS_COUNT] = {"specialise", "confine", "unroll",  "flatten", "hoist",
                                                    "rates",      "cells",   "weights", "guard",   "steady"};

static void finish_pass(ir_shader *shader, const opt_options *options, const char *pass) {
    if (options->dump) {
        (void)fprintf(options->dump, "=== %s\n", pass);
        ir_print(shader, false, options->dump);
    }
    if (options->validate)
        ir_validate(shader, pass);
}

#define PASS(name, ...) (opt_##name(shader, ##__VA_ARGS__), finish_pass(shader, options, #name "(" #__VA_ARGS__ ")"))

static void count_node(ir_node *node, void *count) {
    *(size_t *)count += node->op == IR_STORE ? node->args.count - 2 : node->op != IR_YIELD;
}

/* LLVM could not compile more within the limits on time and memory. */
static void check_size(ir_shader *shader) {
    size_t count = 0;
    ir_walk(&shader->root, count_node, &count);
    if (count > LIMIT_KERNEL_OPERATIONS)
        ir_fail(shader, NACRE_ERROR_LIMIT, "the shader has %zu operations once it is simplified; the limit is %d",
                count, LIMIT_KERNEL_OPERATIONS);
}

void opt_settle_bits(ir_shader *shader, const opt_options *options) {
    finish_pass(shader, options, "reading");
    PASS(build_ssa);
    PASS(simplify, OPT_INEXACT);
    PASS(lower);
    PASS(simplify, OPT_INEXACT);
    PASS(bound_loops);
    PASS(round_constants);
    PASS(weigh_loops);
}

void opt_run(ir_shader *shader, const opt_options *options) {
    opt_settle_bits(shader, options);
    check_size(shader);
    if (!options->skip[OPT_SPECIALISE] && options->fixed_count) {
        PASS(specialise, options);
        PASS(simplify, OPT_EXACT);
        PASS(bound_loops);
    }
    if (!options->skip[OPT_CONFINE])
        PASS(confine_arrays);
    if (!options->skip[OPT_UNROLL]) {
        PASS(unroll);
        PASS(simplify, OPT_EXACT);
    }
    if (!options->skip[OPT_FLATTEN])
        PASS(flatten, options);
    if (!options->skip[OPT_HOIST])
        PASS(hoist);
    PASS(simplify, OPT_EXACT);
    if (options->quantises)
        PASS(drop_final_clamps);
    if (!options->skip[OPT_RATES])
        PASS(reuse_by_rate, 0);
    if (!options->skip[OPT_CELLS] && !options->for_threads)
        PASS(reuse_by_cell);
    if (!options->skip[OPT_WEIGHTS])
        PASS(skip_zero_weights, options);
    if (!options->skip[OPT_GUARD])
        PASS(guard);
    if (!options->skip[OPT_CELLS] && !options->for_threads)
        PASS(gate_cells);
    if (!options->skip[OPT_RATES] && !options->for_threads) {
        PASS(reuse_by_rate, IR_ON_COLUMN);
        PASS(reuse_by_rate, IR_ON_ROW);
    }
    if (!options->skip[OPT_STEADY] && !options->for_threads)
        PASS(keep_steady, options);
    opt_find_dependence(shader);
}
