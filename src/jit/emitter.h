/* What the parts of the emitter share.
 *
 * A uniform value is one scalar. A varying value has one native vector for each register of the block, and the code for
 * it is emitted once, in a loop over those registers: see sweeps.c. On a GPU there is one vector of one lane; threads.c
 * says what else differs there. */
#ifndef NACRE_JIT_EMITTER_H
#define NACRE_JIT_EMITTER_H

#include "jit/emit.h"
#include "runtime/kernel.h"

#include <llvm-c/Core.h>

/* Scratch memory that serves one value after another. Times are the positions of lifetimes.c. */
typedef struct temporary {
    size_t offset;
    unsigned vectors;    /* for each register */
    uint32_t busy_until; /* what it holds is needed */
    uint32_t held_until; /* a loop will write its parameter here again */
    struct temporary *next;
} temporary;

/* Where a value is in memory. */
typedef struct location {
    LLVMValueRef base; /* NULL: nowhere */
    size_t offset;
    LLVMValueRef step;      /* in vectors, from one register's to the next; NULL for 1 */
    ir_dependence rate;     /* IR_ON_COLUMN or IR_ON_ROW: it has only the first register of each column or row; or 0 */
    LLVMValueRef stand_ins; /* where some registers have another's vector: see grid_function in kernel.h; or NULL */
    temporary *temporary;   /* or NULL */
    bool is_typed;          /* a bool has LLVM's type there; otherwise it is a word */
} location;

/* What the emitter knows of a node. */
typedef struct emitted {
    LLVMValueRef value; /* if it varies and has a home, this holds only in the sweep whose serial number is `sweep` */
    uint32_t sweep;
    bool starts_sweep;
    location home; /* for an array's root, where the array is */
    uint32_t position, last_use;
    const ir_node *carried_as; /* the parameter that a loop hands it to, or NULL */
    const ir_node *yielded_as; /* the result that a side of an IF hands it to, or NULL */
    /* Of an IF's result; see phis.c. */
    bool shares_home;         /* with the result that it is yielded as */
    const ir_node *held;      /* the value that running lanes have in the home as a side starts; or NULL */
    uint32_t home_read_until; /* the last use of the value that the home was taken over from */
    ir_list channels;         /* of a texel: the nodes that use it */
    bool feeds_memo;          /* of a construct: a memo that runs for all lanes uses a value from it */
} emitted;

/* Some of the block's registers, as an array of each one's `sweep.address`. The members are variables that point to its
 * first entry and past its last. */
typedef struct register_list {
    LLVMValueRef start, end;
} register_list;

/* The lanes that are running. */
typedef struct lane_mask {
    emitted lanes;
    const register_list *list; /* has every register with a running lane; NULL for all of the block's */
    LLVMValueRef own_entries;  /* room for a shorter list than that of the enclosing mask; or NULL */
} lane_mask;

typedef struct sweep {
    bool is_open;
    uint32_t serial, start;
    LLVMBasicBlockRef before, body; /* NULL unless it is a loop */
    LLVMValueRef address;           /* of the scratch memory, plus a vector for each register before the one in hand */
    LLVMValueRef offset;            /* what is added there, once it has been asked for */
    LLVMValueRef entry, first, end; /* in the list that it goes through; or NULL */
    ir_list made;
    LLVMValueRef staying; /* after a divergent BREAK: the emit_summary() of the lanes that stay in the loop */
} sweep;

typedef struct loop_frame {
    const ir_node *node;
    LLVMValueRef counter; /* of iterations, from 0 */
    bool divergent;
    bool is_tight;            /* its body is so short that a small kernel unrolls its sweeps */
    const ir_node *only_exit; /* its BREAK, if it has just one and all lanes take that together; or NULL */
    LLVMBasicBlockRef exit;
    struct loop_frame *outer;
    unsigned depth;
} loop_frame;

typedef struct emitter {
    ir_shader *shader;
    emit_options options;
    kernel_facts facts;
    LLVMContextRef context;
    LLVMModuleRef module, runtime;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    LLVMTypeRef i1, i8, i32, i64, f32, pointer;
    unsigned lanes, register_count;
    unsigned registers_across; /* they are numbered row by row */
    size_t vector_size;        /* in bytes */
    bool has_mask_registers, has_threads;
    emitted *values;   /* by id */
    uint32_t position; /* of the node in hand */
    sweep sweep;
    temporary *temporaries;
    lane_mask *running;          /* NULL where all lanes are */
    const register_list *list;   /* that sweeps go through; NULL for all registers */
    LLVMValueRef whole_list;     /* the entries of all */
    register_list *firsts[2];    /* of each column, and of each row */
    LLVMValueRef cell_exchange;  /* for all cell memos */
    const bool *shows_zero_sign; /* by id; only where there are cell memos */
    location pixel_offsets;      /* of each register, from the block's corner in the target */
    loop_frame *loop;
    LLVMValueRef job, uniforms, scratch, serial, block[2];
    location steps;    /* for each lane, in a nest of counted loops */
    LLVMValueRef lane; /* of a thread, in its warp */
    bool in_preamble;
    const ir_node *coordinates[2];
    size_t inlined_cost, inlined_reads;
    LLVMBasicBlockRef measured_block;
    unsigned run_length; /* about how many instructions that block has */
} emitter;

/* values.c */
LLVMTypeRef emit_type(const emitter *self, ir_type type, bool varying);
LLVMValueRef emit_int(const emitter *self, int64_t value);
/* Of a vector for each register, in bytes. */
size_t emit_block_size(const emitter *self);
LLVMValueRef emit_splat(const emitter *self, LLVMValueRef scalar);
/* A node's value in one form, whichever it has itself. A varying value has only the vector form. */
LLVMValueRef emit_use(emitter *self, const ir_node *node, bool as_vector);
/* One register of a varying value, from its home, outside any sweep. */
LLVMValueRef emit_use_register(const emitter *self, const ir_node *node, size_t reg);
LLVMValueRef emit_use_vector(emitter *self, emitted *value, ir_type type);
/* A value in memory. A vector is that of the register in hand. */
LLVMValueRef emit_read(emitter *self, const location *place, ir_type type, bool varying);
void emit_write(emitter *self, const location *place, LLVMValueRef value);
LLVMValueRef emit_offset(const emitter *self, LLVMValueRef address, size_t bytes);
/* `address` + `index` * `size` */
LLVMValueRef emit_index(const emitter *self, LLVMValueRef address, LLVMValueRef index, size_t size);
LLVMValueRef emit_load(const emitter *self, LLVMTypeRef type, LLVMValueRef address, size_t offset);
/* In memory, a bool is a word. */
void emit_store(const emitter *self, LLVMValueRef value, LLVMValueRef address, size_t offset);
/* Returns the offset. */
size_t emit_reserve_scratch(emitter *self, size_t bytes);
/* LLVM keeps what it can of this in registers. */
LLVMValueRef emit_stack_memory(const emitter *self, size_t bytes);
LLVMValueRef emit_constant_data(const emitter *self, const uint32_t *words, size_t count);
LLVMValueRef emit_intrinsic(const emitter *self, const char *name, LLVMValueRef *arguments, unsigned count);
LLVMValueRef emit_call(const emitter *self, LLVMTypeRef result, LLVMValueRef function, LLVMValueRef *arguments,
                       unsigned count);
LLVMValueRef emit_runtime_call(const emitter *self, const char *name, bool inlined, LLVMValueRef *arguments,
                               unsigned count);
/* Masks are vectors of i1 where the target has registers for those, and else vectors of 0 or -1. */
LLVMValueRef emit_mask(const emitter *self, LLVMValueRef comparison);
LLVMValueRef emit_select(const emitter *self, LLVMValueRef condition, LLVMValueRef then, LLVMValueRef otherwise);
/* A bit for each lane, as an integer of that many bits. */
LLVMValueRef emit_lane_bits(const emitter *self, LLVMValueRef mask);

/* lifetimes.c: the first comes before any node is emitted. */
void emit_find_lifetimes(emitter *self);
/* The position of a construct's last YIELD. */
uint32_t emit_end_of(const emitter *self, const ir_node *construct);
/* A side of an IF that has nothing but its YIELD, or NULL. */
const ir_region *emit_empty_side(const ir_node *fork);
/* Whether a BREAK, if its loop is divergent, merges its values into the results in every iteration, with no branch. */
bool emit_keeps_results_at_once(const ir_node *exit);

/* temporaries.c: room for so many vectors for each register, up to a position. */
location emit_temporary(emitter *self, unsigned vectors, uint32_t until);
/* Room for a phi. */
location emit_variable(emitter *self, ir_type type, bool varying, uint32_t until);
void emit_keep_until(const location *place, uint32_t until);
/* Whether the place is a temporary for one value, and that is not needed after the position. */
bool emit_may_overwrite(const location *place, uint32_t position);

/* cuts.c: sets `starts_sweep`. It needs the lifetimes, and the channels of each read. */
void emit_choose_cuts(emitter *self);

/* sweeps.c */
bool emit_sweeps_are_loops(const emitter *self);
/* Each does nothing if it has been done. */
void emit_begin_sweep(emitter *self);
void emit_end_sweep(emitter *self);
/* Moves on to a varying node, and to the sweep that it belongs in. */
void emit_make_room(emitter *self, const ir_node *node);
/* Moves the builder to where uniform work goes. Returns the block that it was in. */
LLVMBasicBlockRef emit_go_before_sweep(const emitter *self);
LLVMValueRef emit_address(emitter *self, const location *place);
/* Of the register with so many bytes of vectors before it. */
LLVMValueRef emit_address_of(const emitter *self, const location *place, LLVMValueRef offset);
/* How many registers the sweep has been through so far, and how many one goes through in all. */
LLVMValueRef emit_turn(emitter *self);
LLVMValueRef emit_turn_count(const emitter *self);
/* A value that the sweep carries from one register to the next. The caller feeds it. */
LLVMValueRef emit_carry(emitter *self, LLVMValueRef first);
/* The OR of a value over the sweep's registers, for use once it has ended. */
LLVMValueRef emit_union(emitter *self, LLVMValueRef value);
void emit_define(emitter *self, const ir_node *node, LLVMValueRef value);

/* masks.c: the first comes before the loop over blocks. */
void emit_list_all_registers(emitter *self);
/* How many registers differ in a value that changes only with these axes. */
unsigned emit_distinct_registers(const emitter *self, ir_dependence rate);
/* Appends the register in hand to a list that the sweep makes, if it has any of the lanes. Returns the list's end. */
LLVMValueRef emit_list_register_if(emitter *self, LLVMValueRef entries, LLVMValueRef lanes);
/* Makes it a copy of `source`, or of the list of all registers for NULL. */
void emit_copy_list(const emitter *self, const register_list *list, const register_list *source);
/* The mask of the running lanes, or NULL where all are. */
LLVMValueRef emit_running(emitter *self);
/* The running lanes in which `condition` is `wanted`. */
LLVMValueRef emit_running_where(emitter *self, LLVMValueRef condition, bool wanted);
/* A mask that lasts up to a position. If it `narrows`, sweeps under it skip the registers in which it has no lane. */
lane_mask *emit_new_mask(emitter *self, LLVMValueRef lanes, bool narrows, uint32_t until);
void emit_set_mask(emitter *self, lane_mask *mask, LLVMValueRef lanes);
void emit_run_under(emitter *self, lane_mask *mask);
/* What emit_leave_if_none() needs to know of the mask, gathered in the sweep that has set it. */
LLVMValueRef emit_summary(emitter *self, lane_mask *mask);
/* Goes to `away` if no lane is running, and else on with as few registers as the mask allows. Needs no open sweep. */
void emit_leave_if_none(emitter *self, LLVMValueRef summary, LLVMBasicBlockRef away);
/* Ends the sweep, and returns whether its emit_union() of masks has any lane. */
LLVMValueRef emit_any(emitter *self, LLVMValueRef masks);

/* phis.c: each comes at the start of its construct. */
void emit_start_results_of_if(emitter *self, const ir_node *fork);
void emit_start_phis_of_loop(emitter *self, const loop_frame *loop);
/* Gives the phis their values. If `masked`, lanes that are not running keep the ones they have. */
void emit_assign(emitter *self, const ir_list *phis, ir_node *const *operands, bool masked);
/* Gives the results of the innermost loop the values of a BREAK, in the running lanes. */
void emit_keep_results(emitter *self, const ir_node *exit);

/* control.c */
typedef enum likelihood { UNLIKELY, EITHER, LIKELY } likelihood;
LLVMBasicBlockRef emit_new_block(const emitter *self);
void emit_enter(const emitter *self, LLVMBasicBlockRef block);
/* Goes on in `block`, and returns the block that was left. */
LLVMBasicBlockRef emit_fall_into(const emitter *self, LLVMBasicBlockRef block);
/* Goes to `away` where the condition holds, and else on in a new block. Returns the block that branches. */
LLVMBasicBlockRef emit_leave_if(const emitter *self, LLVMValueRef condition, LLVMBasicBlockRef away, likelihood odds);
LLVMValueRef emit_phi(const emitter *self, LLVMValueRef value, LLVMBasicBlockRef from);
void emit_feed_phi(const emitter *self, LLVMValueRef phi, LLVMValueRef value);
/* A loop whose index runs from `start` while it is below `end`, at least once. */
LLVMValueRef emit_count_from(const emitter *self, LLVMValueRef start);
void emit_count_to(const emitter *self, LLVMValueRef index, LLVMValueRef end);
/* All but the YIELD, whose position it moves on to. */
void emit_region(emitter *self, const ir_region *region);

/* One kind of node each. */
void emit_operation(emitter *self, const ir_node *node);
void emit_array_access(emitter *self, const ir_node *node);
void emit_image_access(emitter *self, const ir_node *node);
void emit_memo(emitter *self, const ir_node *node);

/* operations.c: whether to inline the node's function of the runtime. If so, counts it against the kernel's budget. */
bool emit_afford_inlining(emitter *self, const ir_node *node);

/* large.c: the first comes before any node is emitted, and the second before each. */
void emit_prepare_large(emitter *self);
void emit_cut_long_block(emitter *self);

/* kernel.c: whether the frame has been cancelled. */
LLVMValueRef emit_is_cancelled(const emitter *self);
/* Where the condition holds, ends the kernel with a kernel_function's result. */
void emit_return_if(const emitter *self, LLVMValueRef condition, uint32_t result);
/* The coordinate of pixels along an axis, from their numbers in the frame. */
LLVMValueRef emit_coordinate(const emitter *self, unsigned axis, LLVMValueRef pixels);
/* How many bytes of the target there are to a pixel that is `at` so many from another. */
LLVMValueRef emit_pixel_offset(const emitter *self, const LLVMValueRef at[2]);
/* Writes the colour of the register in hand. */
void emit_write_register(emitter *self, LLVMValueRef address);
bool emit_needs_neighbours(const ir_region *region);

/* threads.c */
LLVMValueRef emit_thread_function(const emitter *self);
void emit_thread(emitter *self);
void emit_thread_return(const emitter *self, uint32_t result);
/* Whether a thread takes an IF or a LOOP with its own branches, and no mask. */
bool emit_thread_branches_alone(const emitter *self, const ir_node *node);
/* Lets a long loop notice that the frame has been cancelled. */
void emit_thread_poll(const emitter *self);
LLVMValueRef emit_thread_memory(emitter *self, size_t bytes);
LLVMValueRef emit_thread_uniform(const emitter *self, LLVMTypeRef type, uint32_t index);
LLVMValueRef emit_thread_across_quad(const emitter *self, LLVMValueRef vector, unsigned axis, bool high);
LLVMValueRef emit_warp_any(const emitter *self, LLVMValueRef flag);

/* cell_memos.c: comes before the loop over blocks. */
void emit_prepare_cells(emitter *self);

/* thread_memos.c: the first comes before any node is emitted. */
void emit_choose_tables(emitter *self);
void emit_thread_memo(emitter *self, const ir_node *node);

/* images.c: finds which channels each read must give, and which reads to inline, before any is emitted. */
void emit_plan_reads(emitter *self);

#define ARGUMENTS(...) (LLVMValueRef[]){__VA_ARGS__}, COUNT_OF(((LLVMValueRef[]){__VA_ARGS__}))
#define JOB_FIELD(self, type, field) emit_load(self, (self)->type, (self)->job, offsetof(kernel_job, field))
#define THREAD_FIELD(self, field, index)                                                                               \
    emit_load(self, (self)->i32, (self)->job, offsetof(thread_job, field) + (index) * sizeof(int32_t))

#endif
