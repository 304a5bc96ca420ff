/* The compiler's intermediate form: scalar SSA for one pixel, with control flow as a tree of regions.
 *
 * A value is visible after its node, in its region and in those nested there. Values leave a region only through the
 * results of the construct that owns it:
 *
 *   IF     runs body[0] where its operand holds, else body[1]. Each YIELD gives the results.
 *   LOOP   runs body[0] for ever. Its parameters start as its operands, and the YIELD gives their next values. A BREAK
 *          stands directly in the body: where its first operand holds, the loop ends with the others as results.
 *          Every loop has at least one.
 *   MEMO   runs body[0] once, with its operands as parameters, and the YIELD gives the results. The back end may reuse
 *          the results of an earlier run; see ir_memo_kind.
 *
 * Parameters and results are what other IRs call phis. print.c shows an example.
 *
 * The root's YIELD gives the pixel's red, green, blue and alpha. Nothing else has an effect, apart from a probe's
 * WATCH. */
#ifndef NACRE_IR_IR_H
#define NACRE_IR_IR_H

#include "base/arena.h"
#include "base/util.h"
#include "ir/site.h"

#include <nacre/common.h>
#include <setjmp.h>
#include <stdio.h>

typedef enum ir_type { IR_VOID, IR_BOOL, IR_INT, IR_FLOAT, IR_MEMORY, IR_TEXEL } ir_type;
#define IR_TYPE_LETTERS "-bifat"

typedef enum ir_op {
#define OP(name, signature, cost, flags) IR_##name,
#include "ir/ops.h"
#undef OP
} ir_op;

enum ir_op_flag {
    IR_LEAF = 1,
    IR_PINNED = 2,   /* its meaning depends on where it stands */
    IR_COMMUTES = 4, /* in its first two operands */
    IR_STEPS = 8,    /* gives whole numbers, which neighbouring pixels tend to share */
    IR_RUNTIME = 16, /* the function of this name in runtime/maths.c */
};

typedef struct ir_op_info {
    const char *name, *signature;
    unsigned cost, flags;
} ir_op_info;
extern const ir_op_info ir_ops[];
extern const unsigned ir_op_count;

#define IR_NAN_BITS 0x7fc00000U

typedef enum ir_image_axis { IR_IMAGE_WIDTH, IR_IMAGE_HEIGHT, IR_IMAGE_DEPTH, IR_IMAGE_LEVELS } ir_image_axis;

/* A flag beside the axis of a DERIVATIVE. */
enum { IR_COARSE = 2 };

/* The immediate of an FMUL or an FMA that must be worked out as it stands, because the source said `precise` or fma().
 */
enum { IR_PRECISE = 1 };

/* The immediate of an FDIV that is one component of a vector divided by a scalar. */
enum { IR_SHARED_DIVISOR = 1 };

/* What a value may change with, within one frame. opt/dependence.c finds it. */
typedef uint32_t ir_dependence;
enum { IR_ON_COLUMN = 1, IR_ON_ROW = 2, IR_ON_PIXEL = IR_ON_COLUMN | IR_ON_ROW };
#define IR_ON_ITERATION(depth) ((ir_dependence)4 << (depth)) /* of the enclosing loop with `depth` loops around it */
#define IR_ON_TIME ((ir_dependence)1 << 31) /* from one frame to the next; only while opt/steady.c runs */

/* The immediate of a MEMO. */
typedef enum ir_memo_kind {
    IR_MEMO_RATE,   /* no operands: the results hold until something in the node's dependence changes */
    IR_MEMO_CELL,   /* apart from its operands, which are whole numbers, the body reads only uniform values */
    IR_MEMO_STEADY, /* no operands: each pixel's results hold from one frame to the next */
} ir_memo_kind;
enum { IR_CELL_KEYS = 3, IR_CELL_RESULTS = 16 }; /* at most */

typedef struct ir_node ir_node;

typedef struct ir_region {
    ir_node *first, *last; /* the last is the YIELD */
    ir_node *owner;        /* NULL for the root */
    ir_dependence control; /* what decides which pixels run it, where that differs between pixels */
    bool open;             /* for a pass to mark the regions that it is inside */
} ir_region;

typedef struct ir_list {
    ir_node **at;
    uint32_t count, capacity;
} ir_list;

typedef struct ir_loop {
    const char *file;
    uint32_t line;
    uint32_t trips;  /* its body starts at most this many times; 0: not known */
    uint32_t weight; /* steps that an iteration counts towards LIMIT_LOOP_STEPS; 0: it is not counted */
} ir_loop;

typedef struct ir_construct {
    ir_region body[2];
    ir_list parameters, results;
    ir_loop loop;
    ir_list exits;        /* of a loop: its BREAKs, as of the last opt/dead.c */
    ir_dependence inputs; /* of a memo: what its body reads from outside changes with this */
} ir_construct;

typedef struct ir_variable {
    uint32_t id; /* of its DECLARE */
    uint32_t size;
    const uint8_t *types; /* the ir_type of each scalar */
    struct ssa_variable *ssa;
} ir_variable;

struct ir_node {
    ir_op op;
    ir_type type;
    uint32_t id, immediate;
    ir_list args;
    ir_region *region; /* NULL for leaves, parameters and results: see ir_home() */
    ir_node *previous, *next;
    union {
        ir_construct *construct; /* IF, LOOP, MEMO */
        ir_node *owner;          /* PARAMETER, RESULT */
        ir_variable *variable;   /* DECLARE, GET, SET */
        ir_node *array_root;     /* STORE: what ir_array_root() has found for it, or NULL */
        const ir_watch *watch;   /* WATCH */
    };
    ir_node *replacement;  /* set by a pass, which then updates every user through ir_resolve_args() */
    ir_dependence depends; /* of a construct: that of everything in it */
    uint8_t known;         /* of a bool, in opt/simplify.c: what the enclosing branches tell of its value */
    ir_site *site;         /* or NULL. A node that a pass builds has that of the cursor. */
};

typedef struct ir_shader {
    arena pool;
    ir_region root;
    ir_node *cursor; /* new nodes go before this one */
    uint32_t node_count;
    uint32_t mipmapped;    /* a bit for each slot whose image has several levels */
    uint32_t byte_slots;   /* likewise for each whose texels are known to be bytes */
    bool relies_on_bytes;  /* a pass has made use of that */
    uint32_t moving_slots; /* and for each whose texels are IR_ON_TIME */
    bool fused;            /* the target has FMA */
    /* Works out a maths function with the kernels' own code. Without it, they are left to run time. */
    float (*fold_function)(ir_op op, float first, float second);
    ir_tracing tracing;
    ir_site *site;  /* of what the reader is reading */
    ir_list leaves; /* a hash table */
    nacre_error *error;
    jmp_buf failure;
} ir_shader;

/* Runs `work` on an empty shader, and frees the shader. False if ir_fail() was called. */
bool ir_run(void (*work)(ir_shader *shader, void *context), void *context, nacre_error *error);
__attribute__((noreturn, format(printf, 3, 4))) void ir_fail(ir_shader *shader, nacre_status status, const char *format,
                                                             ...);

/* Zeroed memory that lives as long as the shader. Never NULL. */
void *ir_alloc(ir_shader *shader, size_t count, size_t size);
#define IR_NEW(shader, type, count) ((type *)ir_alloc(shader, count, sizeof(type)))
void ir_push(ir_shader *shader, ir_list *list, ir_node *node);

/* Building. Operands are checked against the signature. */
ir_node *ir_leaf(ir_shader *shader, ir_op op, ir_type type, uint32_t immediate);
ir_node *ir_bool(ir_shader *shader, bool value);
ir_node *ir_int(ir_shader *shader, int32_t value);
ir_node *ir_float(ir_shader *shader, float value);
ir_node *ir_zero(ir_shader *shader, ir_type type);
/* With IR_VOID for `type`, the type comes from the signature or the last operand. */
ir_node *ir_build(ir_shader *shader, ir_op op, ir_type type, uint32_t immediate, ir_node *const *args, size_t count);
#define IR_WITH(shader, op, type, immediate, ...)                                                                      \
    ir_build(shader, op, type, immediate, (ir_node *[]){__VA_ARGS__}, COUNT_OF(((ir_node *[]){__VA_ARGS__})))
#define IR(shader, op, ...) IR_WITH(shader, op, IR_VOID, 0, __VA_ARGS__)
/* a * b + c, fused if the target can. */
ir_node *ir_multiply_add(ir_shader *shader, ir_node *a, ir_node *b, ir_node *c);
/* A DECLARE, at the cursor. Borrows the types. */
ir_variable *ir_declare(ir_shader *shader, const uint8_t *types, uint32_t size);
ir_node *ir_add_parameter(ir_shader *shader, ir_node *owner, ir_type type);
ir_node *ir_add_result(ir_shader *shader, ir_node *owner, ir_type type);

/* Copies a node, and everything in it, to the cursor. `copies` maps ids to the values to use instead, and gains the
 * values that are copied; an operand with no entry stays as it is. */
void ir_clone(ir_shader *shader, const ir_node *node, ir_node **copies);

/* Editing. */
void ir_unlink(ir_node *node);
void ir_move_before(ir_node *node, ir_node *place);
/* Moves all but the YIELD. */
void ir_move_region_before(ir_region *region, ir_node *place);
ir_node *ir_resolve(ir_node *node);
void ir_resolve_args(ir_node *node);
/* ir_resolve_args() on a node and on everything under it. */
void ir_resolve_under(ir_node *node);
/* Keeps the entries whose index is `first` or more only where keep[index - first] is set. */
void ir_filter(ir_list *list, uint32_t first, const bool *keep);

/* Asking. */
unsigned ir_body_count(const ir_node *node);
/* The outermost region in which a value is visible; NULL for a leaf. */
ir_region *ir_home(const ir_node *node);
/* The node in a region's list that gives a value: its owner for a result, else itself. */
ir_node *ir_maker(ir_node *node);
/* The nodes that hand values to a construct's results are its BREAKs, or else its YIELDs. NULL comes before the first
 * and after the last. */
ir_node *ir_next_exit(const ir_node *construct, const ir_node *exit);
/* What a parameter or a result gets from its owner, a YIELD or a BREAK. */
ir_node *ir_handed_to(const ir_node *value, const ir_node *by);
bool ir_operands_fit(const ir_node *node);
bool ir_never_nan(ir_node *node);
/* The TABLE or ARRAY that a version of an array comes from. */
ir_node *ir_array_root(ir_node *version);
bool ir_is_constant_table(const ir_node *table);
bool ir_contains(const ir_region *region, bool (*matches)(const ir_node *node));
/* The cost of the node and of all inside it, with each loop run once. */
size_t ir_cost(const ir_node *node);

static inline bool ir_has(const ir_node *node, enum ir_op_flag flag) {
    return (ir_ops[node->op].flags & flag) != 0;
}

static inline bool ir_is_bits(const ir_node *node, uint32_t bits) {
    return node->op == IR_CONST && node->immediate == bits;
}

static inline bool ir_is_counted(const ir_node *node) {
    return node->op == IR_LOOP && node->construct->loop.weight;
}

static inline bool ir_is_cell_memo(const ir_node *node) {
    return node->op == IR_MEMO && node->immediate == IR_MEMO_CELL;
}

static inline bool ir_is_rate_memo(const ir_node *node) {
    return node->op == IR_MEMO && node->immediate == IR_MEMO_RATE;
}

static inline bool ir_varies(const ir_node *node) {
    return (node->depends & IR_ON_PIXEL) != 0;
}

static inline bool ir_is_per_pixel(const ir_node *node) {
    return (node->depends & IR_ON_PIXEL) == IR_ON_PIXEL;
}

static inline float ir_bits_to_float(uint32_t bits) {
    float value = 0;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t ir_float_to_bits(float value) {
    uint32_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Visits a region's nodes in order. The body may move or unlink `node`, and insert before it. */
// NOLINTBEGIN(bugprone-macro-parentheses): it declares `node`
#define IR_EACH(node, region)                                                                                          \
    for (ir_node *node = (region)->first, *node##_next = node->next; node;                                             \
         node = node##_next, node##_next = node ? node->next : NULL)
// NOLINTEND(bugprone-macro-parentheses)

/* Calls `visit` on every node in and under a region, each construct before its bodies, with the freedom of IR_EACH. */
void ir_walk(ir_region *region, void (*visit)(ir_node *node, void *context), void *context);

/* Calls `visit` on the node, and then on every node under it. */
void ir_walk_node(ir_node *node, void (*visit)(ir_node *node, void *context), void *context);
/* Whether `inner` is `outer`, or is nested in it. */
bool ir_encloses(const ir_region *outer, const ir_region *inner);
/* The innermost LOOP around a node, or NULL. */
const ir_node *ir_enclosing_loop(const ir_node *node);
bool ir_is_in_counted_loop(const ir_region *region);
/* Whether a value is defined inside a construct. */
bool ir_is_inside(const ir_node *value, const ir_node *construct);

/* evaluate.c: the node's value for these operands, bit for bit as at run time. False for an operation that is left to
 * run time. */
bool ir_evaluate(const ir_shader *shader, const ir_node *node, const uint32_t *operands, uint32_t *result);

/* print.c, which describes the text. `with_dependence` adds to each line what the value changes with. */
void ir_print(ir_shader *shader, bool with_dependence, FILE *out);

/* parse.c: fills an empty shader from that text. */
void ir_parse(ir_shader *shader, const char *text);

/* validate.c: fails the shader, naming `pass`, unless every rule above holds. */
void ir_validate(ir_shader *shader, const char *pass);

#endif
