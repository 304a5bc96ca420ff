/* The IR as text, for people. */
#include "ir/ir.h"

#include <ctype.h>

static void print_value(const ir_node *node, FILE *out) {
    if (node->op == IR_CONST && node->type == IR_FLOAT)
        (void)fprintf(out, "%.9gf", (double)ir_bits_to_float(node->immediate));
    else if (node->op == IR_CONST && node->type == IR_BOOL)
        (void)fputs(node->immediate ? "true" : "false", out);
    else if (node->op == IR_CONST)
        (void)fprintf(out, "%d", (int)node->immediate);
    else if (ir_has(node, IR_LEAF))
        (void)fprintf(out, "%s[%u]", ir_ops[node->op].name, node->immediate);
    else
        (void)fprintf(out, "%c%u", IR_TYPE_LETTERS[node->type], node->id);
}

static void print_list(const char *before, const ir_list *list, const char *after, FILE *out) {
    for (uint32_t i = 0; i < list->count; i++) {
        (void)fputs(i ? ", " : before, out);
        print_value(list->at[i], out);
    }
    if (list->count)
        (void)fputs(after, out);
}

static void print_dependence(ir_dependence depends, FILE *out) {
    static const char *const names[] = {"", " column", " row", " pixel"};
    if (depends)
        (void)fprintf(out, "  ;%s", names[depends & IR_ON_PIXEL]);
    for (unsigned depth = 0; depends >= IR_ON_ITERATION(depth); depth++)
        if (depends & IR_ON_ITERATION(depth))
            (void)fprintf(out, " loop%u", depth);
}

static void print_node(const ir_node *node, FILE *out) {
    if (ir_body_count(node)) {
        print_list("", &node->construct->results, " = ", out);
    } else if (node->type != IR_VOID) {
        print_value(node, out);
        (void)fputs(" = ", out);
    }
    for (const char *letter = ir_ops[node->op].name; *letter; letter++)
        (void)fputc(tolower(*letter), out);
    if (node->op == IR_MEMO)
        (void)fputs(node->immediate == IR_MEMO_CELL ? ".cell" : ".rate", out);
    else if (node->immediate)
        (void)fprintf(out, ".%u", node->immediate);
    print_list(" ", &node->args, "", out);
    if (ir_body_count(node))
        print_list(" as ", &node->construct->parameters, "", out);
    if (node->op == IR_LOOP)
        (void)fprintf(out, " (trips %u, weight %u)", node->construct->loop.trips, node->construct->loop.weight);
    print_dependence(node->depends, out);
    (void)fputc('\n', out);
}

static void print_region(const ir_region *region, int indent, FILE *out) {
    for (const ir_node *node = region->first; node; node = node->next) {
        (void)fprintf(out, "%*s", indent, "");
        print_node(node, out);
        for (unsigned i = 0; i < ir_body_count(node); i++) {
            if (i)
                (void)fprintf(out, "%*selse\n", indent, "");
            print_region(&node->construct->body[i], indent + 4, out);
        }
    }
}

void ir_print(const ir_shader *shader, FILE *out) {
    print_region(&shader->root, 0, out);
}
