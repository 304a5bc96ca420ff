/* Types, values, masks, memory and calls: the vocabulary of the emitter. */
#include "jit/emitter.h"

#include "base/limits.h"

#include <string.h>

enum { MOST_ARGUMENTS = 6 };

static bool is_vector(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

LLVMTypeRef emit_type(const emitter *self, ir_type type, bool varying) {
    bool is_flag = type == IR_BOOL && (!varying || self->has_mask_registers);
    LLVMTypeRef scalar = type == IR_FLOAT ? self->f32 : is_flag ? self->i1 : self->i32;
    return varying ? LLVMVectorType(scalar, self->lanes) : scalar;
}

LLVMValueRef emit_int(const emitter *self, int64_t value) {
    return LLVMConstInt(self->i32, (uint32_t)value, false);
}

size_t emit_block_size(const emitter *self) {
    return self->register_count * self->vector_size;
}

LLVMValueRef emit_splat(const emitter *self, LLVMValueRef scalar) {
    if (LLVMTypeOf(scalar) == self->i1 && !self->has_mask_registers)
        scalar = LLVMBuildSExt(self->builder, scalar, self->i32, "");
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), self->lanes));
    return LLVMBuildShuffleVector(self->builder,
                                  LLVMBuildInsertElement(self->builder, empty, scalar, emit_int(self, 0), ""), empty,
                                  LLVMConstNull(emit_type(self, IR_INT, true)), "");
}

LLVMValueRef emit_offset(const emitter *self, LLVMValueRef address, size_t bytes) {
    LLVMValueRef offset = LLVMConstInt(self->i64, bytes, false);
    return bytes ? LLVMBuildGEP2(self->builder, self->i8, address, &offset, 1, "") : address;
}

LLVMValueRef emit_index(const emitter *self, LLVMValueRef address, LLVMValueRef index, size_t size) {
    return LLVMBuildGEP2(self->builder, LLVMArrayType2(self->i8, size), address, &index, 1, "");
}

LLVMValueRef emit_load(const emitter *self, LLVMTypeRef type, LLVMValueRef address, size_t offset) {
    return LLVMBuildLoad2(self->builder, type, emit_offset(self, address, offset), "");
}

void emit_store(const emitter *self, LLVMValueRef value, LLVMValueRef address, size_t offset) {
    bool varying = is_vector(value);
    if (LLVMTypeOf(value) == emit_type(self, IR_BOOL, varying))
        value = LLVMBuildSExt(self->builder, value, emit_type(self, IR_INT, varying), "");
    LLVMBuildStore(self->builder, value, emit_offset(self, address, offset));
}

static LLVMValueRef is_negative(const emitter *self, LLVMValueRef value) {
    return LLVMBuildICmp(self->builder, LLVMIntSLT, value, LLVMConstNull(LLVMTypeOf(value)), "");
}

static LLVMValueRef use_leaf(const emitter *self, const ir_node *node) {
    LLVMTypeRef type = emit_type(self, node->type, false);
    switch (node->op) {
    case IR_UNIFORM:
        return self->has_threads ? emit_thread_uniform(self, type, node->immediate)
                                 : emit_load(self, type, self->uniforms, node->immediate * sizeof(uint32_t));
    case IR_FRAME_SIZE:
        return emit_load(self, type, self->job, offsetof(kernel_job, size) + node->immediate * sizeof(int32_t));
    default:
        return node->type == IR_FLOAT ? LLVMConstBitCast(emit_int(self, node->immediate), type)
                                      : LLVMConstInt(type, node->immediate, false);
    }
}

LLVMValueRef emit_read(emitter *self, const location *place, ir_type type, bool varying) {
    LLVMValueRef address = varying ? emit_address(self, place) : emit_offset(self, place->base, place->offset);
    bool is_word = type == IR_BOOL && !place->is_typed;
    LLVMValueRef value = emit_load(self, emit_type(self, is_word ? IR_INT : type, varying), address, 0);
    return is_word && (!varying || self->has_mask_registers) ? is_negative(self, value) : value;
}

void emit_write(emitter *self, const location *place, LLVMValueRef value) {
    LLVMValueRef address = is_vector(value) ? emit_address(self, place) : NULL;
    LLVMBasicBlockRef current = address ? NULL : emit_go_before_sweep(self);
    address = address ? address : emit_offset(self, place->base, place->offset);
    if (place->is_typed)
        LLVMBuildStore(self->builder, value, address);
    else
        emit_store(self, value, address, 0);
    if (current)
        LLVMPositionBuilderAtEnd(self->builder, current);
}

LLVMValueRef emit_use_vector(emitter *self, emitted *value, ir_type type) {
    emit_begin_sweep(self);
    if (value->home.base && value->sweep != self->sweep.serial)
        value->value = emit_read(self, &value->home, type, true);
    value->sweep = self->sweep.serial;
    return value->value;
}

LLVMValueRef emit_use_register(const emitter *self, const ir_node *node, size_t reg) {
    LLVMValueRef offset = LLVMConstInt(self->i64, reg * self->vector_size, false);
    return emit_load(self, emit_type(self, node->type, true),
                     emit_address_of(self, &self->values[node->id].home, offset), 0);
}

LLVMValueRef emit_use(emitter *self, const ir_node *node, bool as_vector) {
    emitted *own = &self->values[node->id];
    if (ir_varies(node))
        return emit_use_vector(self, own, node->type);
    LLVMBasicBlockRef current = emit_go_before_sweep(self);
    LLVMValueRef value = own->home.base          ? emit_read(self, &own->home, node->type, false)
                         : ir_has(node, IR_LEAF) ? use_leaf(self, node)
                                                 : own->value;
    value = as_vector ? emit_splat(self, value) : value;
    LLVMPositionBuilderAtEnd(self->builder, current);
    return value;
}

size_t emit_reserve_scratch(emitter *self, size_t bytes) {
    size_t offset = self->facts.scratch_size;
    self->facts.scratch_size += ROUND_UP(bytes, KERNEL_ALIGNMENT);
    if (self->facts.scratch_size > LIMIT_SCRATCH_BYTES)
        ir_fail(self->shader, NACRE_ERROR_LIMIT, "the shader's arrays need more than %d MB for each thread",
                LIMIT_SCRATCH_BYTES >> 20);
    return offset;
}

LLVMValueRef emit_stack_memory(const emitter *self, size_t bytes) {
    LLVMBasicBlockRef current = LLVMGetInsertBlock(self->builder), entry = LLVMGetEntryBasicBlock(self->function);
    LLVMMetadataRef line = LLVMGetCurrentDebugLocation2(self->builder);
    LLVMPositionBuilder(self->builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef memory = LLVMBuildAlloca(self->builder, LLVMArrayType2(self->i32, bytes / sizeof(uint32_t)), "");
    LLVMSetAlignment(memory, (unsigned)MIN_OF(bytes, self->vector_size));
    LLVMPositionBuilderAtEnd(self->builder, current);
    LLVMSetCurrentDebugLocation2(self->builder, line);
    return memory;
}

LLVMValueRef emit_constant_data(const emitter *self, const uint32_t *words, size_t count) {
    LLVMValueRef bytes = LLVMConstStringInContext2(self->context, (const char *)words, count * sizeof *words, true);
    LLVMValueRef global = LLVMAddGlobal(self->module, LLVMTypeOf(bytes), "");
    LLVMSetInitializer(global, bytes);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, sizeof *words);
    return global;
}

/* For an intrinsic that is overloaded on its first argument alone. */
LLVMValueRef emit_intrinsic(const emitter *self, const char *name, LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(self->module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    return LLVMBuildCall2(self->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

LLVMValueRef emit_call(const emitter *self, LLVMTypeRef result, LLVMValueRef function, LLVMValueRef *arguments,
                       unsigned count) {
    LLVMTypeRef types[MOST_ARGUMENTS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    return LLVMBuildCall2(self->builder, LLVMFunctionType(result, types, count, false), function, arguments, count, "");
}

LLVMValueRef emit_runtime_call(const emitter *self, const char *name, bool inlined, LLVMValueRef *arguments,
                               unsigned count) {
    LLVMTypeRef type = LLVMGlobalGetValueType(LLVMGetNamedFunction(self->runtime, name));
    LLVMValueRef function = LLVMGetNamedFunction(self->module, name);
    if (!function)
        function = LLVMAddFunction(self->module, name, type);
    LLVMValueRef call = LLVMBuildCall2(self->builder, type, function, arguments, count, "");
    if (inlined) {
        static const char attribute[] = "alwaysinline";
        unsigned kind = LLVMGetEnumAttributeKindForName(attribute, strlen(attribute));
        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, LLVMCreateEnumAttribute(self->context, kind, 0));
    }
    return call;
}

LLVMValueRef emit_mask(const emitter *self, LLVMValueRef comparison) {
    return LLVMBuildSExt(self->builder, comparison, emit_type(self, IR_BOOL, is_vector(comparison)), "");
}

static LLVMValueRef flags_of(const emitter *self, LLVMValueRef mask) {
    return is_vector(mask) && !self->has_mask_registers ? is_negative(self, mask) : mask;
}

LLVMValueRef emit_select(const emitter *self, LLVMValueRef condition, LLVMValueRef then, LLVMValueRef otherwise) {
    /* LLVM does not know that a mask from memory has all its bits alike, and would compare it first. */
    if (condition && is_vector(condition) && !self->has_mask_registers && (LLVMIsNull(then) || LLVMIsNull(otherwise))) {
        bool inverts = LLVMIsNull(then);
        LLVMValueRef bits = LLVMBuildBitCast(self->builder, inverts ? otherwise : then, LLVMTypeOf(condition), "");
        bits = LLVMBuildAnd(self->builder, inverts ? LLVMBuildNot(self->builder, condition, "") : condition, bits, "");
        return LLVMBuildBitCast(self->builder, bits, LLVMTypeOf(then), "");
    }
    return condition ? LLVMBuildSelect(self->builder, flags_of(self, condition), then, otherwise, "") : then;
}

LLVMValueRef emit_lane_bits(const emitter *self, LLVMValueRef mask) {
    return LLVMBuildBitCast(self->builder, flags_of(self, mask), LLVMIntTypeInContext(self->context, self->lanes), "");
}
