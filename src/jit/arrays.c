/* Arrays. A uniform one is a run of 32-bit words. A varying one has a whole block's vectors in place of each word. */
#include "jit/emitter.h"

#include <string.h>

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

/* The address of a word: one address, or where the access is scattered, one for each lane. */
static LLVMValueRef locate(emitter *self, const ir_node *access, uint32_t word) {
    const ir_node *root = ir_array_root(access->args.at[0]);
    const ir_node *index = access->args.at[1];
    size_t size = word_size(self, root);
    location first = self->values[root->id].home;
    first.offset += (access->immediate + word) * size;
    LLVMValueRef start = ir_varies(root) ? emit_address(self, &first) : emit_offset(self, first.base, first.offset);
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

void emit_array_access(emitter *self, const ir_node *node) {
    if (node->op == IR_TABLE || node->op == IR_ARRAY)
        (node->op == IR_TABLE ? make_table : make_array)(self, node);
    if (node->op == IR_LOAD)
        emit_define(self, node, load(self, node, emit_type(self, node->type, ir_varies(node)), locate(self, node, 0)));
    for (uint32_t word = 0; node->op == IR_STORE && word < node->args.count - 2; word++)
        store_word(self, node, word);
}
