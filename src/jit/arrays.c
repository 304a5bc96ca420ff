/* Arrays. A uniform one is a run of 32-bit words. A varying one has a whole block's vectors in place of each word. */
#include "jit/emitter.h"

#include <string.h>

/* Where lanes choose among no more elements than this, each is read whole and selected. That is quicker than a load for
 * each lane. */
enum { MOST_CHOICES = 6 };

static size_t word_size(const emitter *self, const ir_node *root) {
    return ir_varies(root) ? emit_block_size(self) : sizeof(uint32_t);
}

static const location *reserve(emitter *self, const ir_node *root, size_t bytes) {
    location *home = &self->values[root->id].home;
    if (self->has_threads && !self->in_preamble)
        *home = (location){.base = emit_thread_memory(self, bytes)};
    else
        *home = (location){.base = self->scratch, .offset = emit_reserve_scratch(self, bytes)};
    return home;
}

static void make_table(emitter *self, const ir_node *node) {
    if (ir_is_constant_table(node)) {
        uint32_t *words = IR_NEW(self->shader, uint32_t, node->args.count);
        for (uint32_t i = 0; i < node->args.count; i++)
            words[i] = node->args.at[i]->immediate;
        self->values[node->id].home.base = emit_constant_data(self, words, node->args.count);
        return;
    }
    location word = *reserve(self, node, node->args.count * word_size(self, node));
    for (uint32_t i = 0; i < node->args.count; i++, word.offset += word_size(self, node))
        emit_write(self, &word, emit_use(self, node->args.at[i], ir_varies(node)));
}

static void make_array(emitter *self, const ir_node *node) {
    size_t size = ROUND_UP(node->immediate * word_size(self, node), self->vector_size);
    const location *home = reserve(self, node, size);
    emit_end_sweep(self);
    LLVMValueRef index = emit_count_from(self, emit_int(self, 0));
    emit_store(self, LLVMConstNull(emit_type(self, IR_INT, true)),
               emit_index(self, home->base, index, self->vector_size), home->offset);
    emit_count_to(self, index, emit_int(self, (int64_t)(size / self->vector_size)));
}

static bool is_scattered(const emitter *self, const ir_node *access) {
    return ir_varies(access->args.at[1]) && !self->has_threads;
}

/* The address that a word of the access would have with an index of 0. */
static LLVMValueRef locate_first(emitter *self, const ir_node *access, uint32_t word) {
    const ir_node *root = ir_array_root(access->args.at[0]);
    location first = self->values[root->id].home;
    first.offset += (access->immediate + word) * word_size(self, root);
    return ir_varies(root) ? emit_address(self, &first) : emit_offset(self, first.base, first.offset);
}

/* The address of a word: one address, or where the access is scattered, one for each lane. */
static LLVMValueRef locate(emitter *self, const ir_node *access, uint32_t word) {
    const ir_node *root = ir_array_root(access->args.at[0]);
    const ir_node *index = access->args.at[1];
    size_t size = word_size(self, root);
    LLVMValueRef start = locate_first(self, access, word);
    LLVMValueRef place = emit_use(self, index, ir_varies(index));
    if (self->has_threads && ir_varies(index))
        place = LLVMBuildExtractElement(self->builder, place, emit_int(self, 0), "");
    if (!is_scattered(self, access) || !ir_varies(root))
        return emit_index(self, start, place, size);
    LLVMValueRef *lanes = IR_NEW(self->shader, LLVMValueRef, self->lanes);
    for (unsigned lane = 0; lane < self->lanes; lane++)
        lanes[lane] = emit_int(self, lane);
    place =
        LLVMBuildMul(self->builder, place, emit_splat(self, emit_int(self, (int64_t)(size / sizeof(uint32_t)))), "");
    place = LLVMBuildAdd(self->builder, place, LLVMConstVector(lanes, self->lanes), "");
    return emit_index(self, start, place, sizeof(uint32_t));
}

/* Every lane's index is in range, running or not, so no lane is masked. LLVM 22 dropped the alignment argument. */
static LLVMValueRef access_lanes(const emitter *self, LLVMTypeRef type, LLVMValueRef addresses, LLVMValueRef stored) {
    const char *name = stored ? "llvm.masked.scatter" : "llvm.masked.gather";
    LLVMTypeRef overloads[] = {type, LLVMTypeOf(addresses)};
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(self->module, LLVMLookupIntrinsicID(name, strlen(name)), overloads, 2);
    LLVMValueRef arguments[4];
    unsigned count = 0;
    if (stored)
        arguments[count++] = stored;
    arguments[count++] = addresses;
    if (LLVMCountParams(function) == COUNT_OF(arguments))
        arguments[count++] = emit_int(self, sizeof(uint32_t));
    arguments[count++] = LLVMConstAllOnes(LLVMVectorType(self->i1, self->lanes));
    if (!stored)
        arguments[count++] = LLVMConstNull(type);
    return LLVMBuildCall2(self->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

static LLVMValueRef load(const emitter *self, const ir_node *access, LLVMTypeRef type, LLVMValueRef address) {
    return is_scattered(self, access) ? access_lanes(self, type, address, NULL) : emit_load(self, type, address, 0);
}

static void store_word(emitter *self, const ir_node *node, uint32_t word) {
    LLVMValueRef address = locate(self, node, word);
    LLVMValueRef value = emit_use(self, node->args.at[2 + word], ir_varies(node));
    if (ir_varies(node) && self->running)
        value = emit_select(self, emit_running(self), value, load(self, node, LLVMTypeOf(value), address));
    if (is_scattered(self, node))
        access_lanes(self, LLVMTypeOf(value), address, value);
    else
        emit_store(self, value, address, 0);
}

/* ---- Short arrays ---- */

/* The values that an index can have: `count` multiples of `step`. */
typedef struct choices {
    uint32_t count, step;
} choices;

/* The reader has clamped each index to its array's length, and multiplied it by the size of an element. The count is 0
 * where the access is not scattered among a few elements. */
static choices choices_of(const emitter *self, const ir_node *access) {
    const ir_node *index = access->args.at[1];
    bool is_scaled = index->op == IR_IMUL && index->args.at[1]->op == IR_CONST;
    const ir_node *clamped = is_scaled ? index->args.at[0] : index;
    if (!is_scattered(self, access) || clamped->op != IR_SMIN || clamped->args.at[1]->op != IR_CONST ||
        clamped->args.at[1]->immediate >= MOST_CHOICES)
        return (choices){0};
    return (choices){clamped->args.at[1]->immediate + 1, is_scaled ? index->args.at[1]->immediate : 1};
}

static LLVMValueRef lanes_with_index(emitter *self, const ir_node *access, uint32_t index) {
    LLVMValueRef wanted = emit_splat(self, emit_int(self, index));
    return emit_mask(self,
                     LLVMBuildICmp(self->builder, LLVMIntEQ, emit_use(self, access->args.at[1], true), wanted, ""));
}

static void load_choice(emitter *self, const ir_node *node, choices among) {
    bool varies = ir_varies(ir_array_root(node->args.at[0]));
    LLVMValueRef chosen = NULL;
    for (uint32_t index = 0; index < among.count * among.step; index += among.step) {
        LLVMValueRef word = emit_load(self, emit_type(self, node->type, varies), locate_first(self, node, index), 0);
        word = varies ? word : emit_splat(self, word);
        chosen = chosen ? emit_select(self, lanes_with_index(self, node, index), word, chosen) : word;
    }
    emit_define(self, node, chosen);
}

static void store_choice(emitter *self, const ir_node *node, choices among) {
    for (uint32_t index = 0; index < among.count * among.step; index += among.step) {
        LLVMValueRef lanes = emit_running_where(self, lanes_with_index(self, node, index), true);
        for (uint32_t word = 0; word < node->args.count - 2; word++) {
            LLVMValueRef address = locate_first(self, node, index + word);
            LLVMValueRef value = emit_use(self, node->args.at[2 + word], true);
            emit_store(self, emit_select(self, lanes, value, emit_load(self, LLVMTypeOf(value), address, 0)), address,
                       0);
        }
    }
}

void emit_array_access(emitter *self, const ir_node *node) {
    choices among = node->op == IR_LOAD || node->op == IR_STORE ? choices_of(self, node) : (choices){0};
    if (among.count) {
        (node->op == IR_LOAD ? load_choice : store_choice)(self, node, among);
        return;
    }
    if (node->op == IR_TABLE || node->op == IR_ARRAY)
        (node->op == IR_TABLE ? make_table : make_array)(self, node);
    if (node->op == IR_LOAD)
        emit_define(self, node, load(self, node, emit_type(self, node->type, ir_varies(node)), locate(self, node, 0)));
    for (uint32_t word = 0; node->op == IR_STORE && word < node->args.count - 2; word++)
        store_word(self, node, word);
}
