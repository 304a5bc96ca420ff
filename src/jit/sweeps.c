/* Strip mining. A shader is mostly long chains of operations that each wait for the one before. A processor looks only
 * about a hundred instructions ahead, and has too few registers to interleave enough chains. So straight code is cut
 * into short stretches, and each becomes a *sweep*: a loop over the registers of the block. Its iterations are short
 * and independent, so the processor overlaps them, and the code is only as large as for one register:
 *
 *     f2 = sin f1                          for (reg = 0; reg < 8; reg++)
 *     f3 = fma f2, f2, f1                      t2[reg] = fma(sin(t1[reg]), sin(t1[reg]), t1[reg]);
 *     f4 = sqrt f3                 =>      for (reg = 0; reg < 8; reg++)
 *     f5 = fmul f4, UNIFORM.f[0]               t1[reg] = sqrt(t2[reg]) * uniforms[0];
 *
 * Values that outlast their sweep go through temporaries.c. Uniform work goes before the loop. A sweep begins by itself
 * with the first varying work, and must be ended before any branch or any call for the whole block.
 *
 * In a divergent construct a sweep may go through a list of only some registers; masks.c keeps that. Where a block has
 * one register, as on a GPU, a sweep is no loop. */
#include "jit/emitter.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

bool emit_sweeps_are_loops(const emitter *self) {
    return self->register_count > 1;
}

void emit_begin_sweep(emitter *self) {
    sweep *own = &self->sweep;
    if (own->is_open)
        return;
    *own = (sweep){.is_open = true, .serial = own->serial + 1, .start = self->position, .made = own->made};
    own->made.count = 0;
    own->address = self->scratch;
    if (!emit_sweeps_are_loops(self))
        return;
    if (self->list) {
        own->first = emit_load(self, self->pointer, self->list->start, 0);
        own->end = emit_load(self, self->pointer, self->list->end, 0);
    }
    own->before = LLVMGetInsertBlock(self->builder);
    own->body = emit_new_block(self);
    emit_enter(self, own->body);
    own->entry = self->list ? emit_carry(self, own->first) : NULL;
    own->address = self->list ? emit_load(self, self->pointer, own->entry, 0) : emit_carry(self, self->scratch);
}

LLVMBasicBlockRef emit_go_before_sweep(const emitter *self) {
    LLVMBasicBlockRef current = LLVMGetInsertBlock(self->builder);
    if (self->sweep.before)
        LLVMPositionBuilderAtEnd(self->builder, self->sweep.before);
    return current;
}

static LLVMValueRef count_turns(emitter *self, size_t step) {
    LLVMValueRef count = emit_carry(self, LLVMConstNull(self->i64));
    emit_feed_phi(self, count, LLVMBuildAdd(self->builder, count, LLVMConstInt(self->i64, step, false), ""));
    return count;
}

/* The size of the vectors before the register in hand, in bytes. */
static LLVMValueRef register_offset(emitter *self) {
    emit_begin_sweep(self);
    if (!emit_sweeps_are_loops(self))
        return LLVMConstNull(self->i64);
    if (self->sweep.entry)
        return LLVMBuildPtrDiff2(self->builder, self->i8, self->sweep.address, self->scratch, "");
    if (!self->sweep.offset)
        self->sweep.offset = count_turns(self, self->vector_size);
    return self->sweep.offset;
}

/* From a register's offset to that of its column among the block's, or of its row. */
static LLVMValueRef offset_along(const emitter *self, ir_dependence axis, LLVMValueRef offset) {
    if (axis == IR_ON_ROW)
        offset = LLVMBuildUDiv(self->builder, offset, LLVMConstInt(self->i64, self->registers_across, false), "");
    size_t last = (emit_distinct_registers(self, axis) - 1) * self->vector_size;
    return LLVMBuildAnd(self->builder, offset, LLVMConstInt(self->i64, last, false), "");
}

static LLVMValueRef offset_of_stand_in(const emitter *self, LLVMValueRef stand_ins, LLVMValueRef offset) {
    LLVMValueRef parts[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        LLVMValueRef entry = emit_index(self, stand_ins, offset_along(self, IR_ON_COLUMN << axis, offset), 1);
        parts[axis] = emit_load(self, self->i64, entry, (size_t)axis * self->registers_across * self->vector_size);
    }
    return LLVMBuildAdd(self->builder, parts[0], parts[1], "");
}

LLVMValueRef emit_address_of(const emitter *self, const location *place, LLVMValueRef offset) {
    if (place->rate)
        offset = offset_along(self, place->rate, offset);
    if (place->stand_ins)
        offset = offset_of_stand_in(self, place->stand_ins, offset);
    offset = place->step ? LLVMBuildMul(self->builder, offset, place->step, "") : offset;
    return emit_offset(self, emit_index(self, place->base, offset, 1), place->offset);
}

LLVMValueRef emit_address(emitter *self, const location *place) {
    emit_begin_sweep(self);
    if (!emit_sweeps_are_loops(self))
        return emit_offset(self, place->base, place->offset);
    if (place->base == self->scratch && !place->step && !place->rate)
        return emit_offset(self, self->sweep.address, place->offset);
    return emit_address_of(self, place, register_offset(self));
}

LLVMValueRef emit_turn(emitter *self) {
    emit_begin_sweep(self);
    return emit_sweeps_are_loops(self) ? count_turns(self, 1) : LLVMConstNull(self->i64);
}

LLVMValueRef emit_turn_count(const emitter *self) {
    if (!self->list)
        return emit_int(self, self->register_count);
    LLVMValueRef count =
        LLVMBuildPtrDiff2(self->builder, self->pointer, emit_load(self, self->pointer, self->list->end, 0),
                          emit_load(self, self->pointer, self->list->start, 0), "");
    return LLVMBuildTrunc(self->builder, count, self->i32, "");
}

LLVMValueRef emit_carry(emitter *self, LLVMValueRef first) {
    LLVMMetadataRef line = LLVMGetCurrentDebugLocation2(self->builder);
    LLVMPositionBuilder(self->builder, self->sweep.body, LLVMGetFirstInstruction(self->sweep.body));
    LLVMValueRef carried = emit_phi(self, first, self->sweep.before);
    LLVMPositionBuilderAtEnd(self->builder, self->sweep.body);
    LLVMSetCurrentDebugLocation2(self->builder, line);
    return carried;
}

LLVMValueRef emit_union(emitter *self, LLVMValueRef value) {
    if (!emit_sweeps_are_loops(self))
        return value;
    LLVMValueRef so_far = emit_carry(self, LLVMConstNull(LLVMTypeOf(value)));
    value = LLVMBuildOr(self->builder, so_far, value, "");
    emit_feed_phi(self, so_far, value);
    return value;
}

void emit_make_room(emitter *self, const ir_node *node) {
    /* A sampler gives its colours in the order of the list, which the test after a BREAK may change. */
    if (self->values[node->id].starts_sweep || (node->type == IR_TEXEL && self->sweep.staying))
        emit_end_sweep(self);
    self->position = self->values[node->id].position;
    if (node->type != IR_TEXEL) /* some reads need none */
        emit_begin_sweep(self);
}

void emit_define(emitter *self, const ir_node *node, LLVMValueRef value) {
    emitted *own = &self->values[node->id];
    own->value = value;
    if (!ir_varies(node))
        return;
    own->sweep = self->sweep.serial;
    ir_push(self->shader, &self->sweep.made, (ir_node *)node);
}

/* What a loop carries goes straight to its parameter if that is dead, at the end of the sweep. */
static void store_value(emitter *self, emitted *own) {
    const location *parameter = own->carried_as ? &self->values[own->carried_as->id].home : NULL;
    bool in_place = parameter && emit_may_overwrite(parameter, self->position);
    own->home = in_place ? *parameter : emit_temporary(self, 1, 0);
    emit_keep_until(&own->home, own->last_use);
    bool is_own = LLVMIsAInstruction(own->value) && LLVMGetInstructionParent(own->value) == self->sweep.body;
    LLVMPositionBuilder(self->builder, self->sweep.body,
                        is_own && !in_place ? LLVMGetNextInstruction(own->value) : NULL);
    emit_write(self, &own->home, own->value);
}

static void ask_to_unroll(emitter *self, LLVMValueRef branch) {
    self->facts.unrolls = true;
    static const char name[] = "llvm.loop.unroll.full";
    LLVMMetadataRef wish = LLVMMDStringInContext2(self->context, name, strlen(name));
    LLVMMetadataRef itself = LLVMTemporaryMDNode(self->context, NULL, 0);
    LLVMMetadataRef parts[] = {itself, LLVMMDNodeInContext2(self->context, &wish, 1)};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(self->context, parts, COUNT_OF(parts));
    LLVMMetadataReplaceAllUsesWith(itself, loop);
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(self->context, "llvm.loop", strlen("llvm.loop")),
                    LLVMMetadataAsValue(self->context, loop));
}

static void close_loop(emitter *self) {
    const sweep *own = &self->sweep;
    LLVMBuilderRef builder = self->builder;
    LLVMMetadataRef line = LLVMGetCurrentDebugLocation2(builder);
    for (uint32_t i = 0; i < own->made.count; i++) {
        emitted *made = &self->values[own->made.at[i]->id];
        if (made->last_use > self->position && !made->home.base)
            store_value(self, made);
    }
    LLVMSetCurrentDebugLocation2(builder, line);
    LLVMPositionBuilderAtEnd(builder, own->before);
    LLVMValueRef end = own->entry ? own->end : emit_offset(self, self->scratch, emit_block_size(self));
    LLVMBuildBr(builder, own->body);
    LLVMPositionBuilderAtEnd(builder, own->body);
    LLVMValueRef cursor = own->entry ? own->entry : own->address;
    LLVMValueRef next = emit_offset(self, cursor, own->entry ? sizeof(void *) : self->vector_size);
    emit_feed_phi(self, cursor, next);
    emit_leave_if(self, LLVMBuildICmp(builder, LLVMIntNE, next, end, ""), own->body, EITHER);
    if (!own->entry && self->loop && self->loop->is_tight && self->facts.is_small)
        ask_to_unroll(self, LLVMGetBasicBlockTerminator(own->body));
}

void emit_end_sweep(emitter *self) {
    sweep *own = &self->sweep;
    if (!own->is_open)
        return;
    if (emit_sweeps_are_loops(self))
        close_loop(self);
    LLVMValueRef staying = own->staying;
    *own = (sweep){.serial = own->serial, .made = own->made};
    if (staying)
        emit_leave_if_none(self, staying, self->loop->exit);
}
