/* Interval arithmetic: what a float can be, given what its inputs can be. Rounding keeps numbers in order, so a bound
 * that is worked out in floats by the node's own operation is a true one. */
#ifndef NACRE_OPT_RANGES_H
#define NACRE_OPT_RANGES_H

#include "ir/ir.h"

typedef struct range {
    float low, high; /* of the values that are not NaN; either may be infinite */
    bool may_be_nan;
} range;

typedef struct range_table {
    const ir_shader *shader;
    range *of;         /* by id; it has no entry for a constant */
    uint32_t count;    /* nodes from this id on can be anything */
    size_t steps_left; /* for following loops trip by trip; without any, what they carry can be anything */
} range_table;

/* At first every value can be anything. */
range_table ranges_create(ir_shader *shader);
range range_of(const range_table *table, const ir_node *value);
bool range_is_finite(range own);
/* Finds the ranges of a node and of all inside it, from those of its inputs. */
void ranges_follow(range_table *table, const ir_node *node);

#endif
