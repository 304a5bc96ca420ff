/* What the kinds of memo share on a CPU: each is a direct-mapped cache, whose entries have tags. */
#ifndef NACRE_JIT_MEMOS_H
#define NACRE_JIT_MEMOS_H

#include "jit/emitter.h"

enum { MEMO_MOST_TAGS = LIMIT_LOOP_DEPTH + 3 };

typedef struct entry_choice {
    LLVMValueRef index;
    size_t count, room;
    LLVMValueRef tags[MEMO_MOST_TAGS];
    unsigned tag_count;
} entry_choice;

/* Returns the address. */
LLVMValueRef memo_reserve(emitter *self, size_t bytes);
/* `spread` has the counters that choose an entry, and `matters` those that the results change with. `room` is the most
 * entries that there may be. */
entry_choice memo_choose_entry(const emitter *self, ir_dependence spread, ir_dependence matters, size_t room);
LLVMValueRef memo_tags_differ(const emitter *self, const entry_choice *choice, LLVMValueRef tags);
void memo_write_tags(const emitter *self, const entry_choice *choice, LLVMValueRef tags);
/* Runs the body for every lane of the registers in `list`, since the results may serve other lanes later, and writes
 * them to `places`. */
void memo_run_body(emitter *self, const ir_node *node, const location *places, const register_list *list);

/* cell_bounds.c: ends the sweep, and gives the lowest and the highest numbers of each key, in each lane. The keys must
 * have their homes. */
void cell_find_bounds(emitter *self, const ir_node *memo, LLVMValueRef bounds[CELL_KEYS][2]);

/* cell_memos.c */
void emit_cell_memo(emitter *self, const ir_node *node);

#endif
