/* The lanes that are running in a divergent construct, and the list of the registers that have any.
 *
 * Sweeps go through only that list, so a large block wastes little more on idle lanes than one register would. The list
 * is rebuilt behind a branch, and only when a register on it has gone idle. Otherwise each sweep would have to wait for
 * the last mask of the sweep before it. */
#include "jit/emitter.h"

static register_list *new_list(const emitter *self) {
    register_list *list = IR_NEW(self->shader, register_list, 1);
    *list = (register_list){emit_stack_memory(self, sizeof(void *)), emit_stack_memory(self, sizeof(void *))};
    return list;
}

static void set_list(const emitter *self, const register_list *list, LLVMValueRef start, LLVMValueRef end) {
    LLVMBuildStore(self->builder, start, list->start);
    LLVMBuildStore(self->builder, end, list->end);
}

unsigned emit_distinct_registers(const emitter *self, ir_dependence rate) {
    unsigned across = rate & IR_ON_COLUMN ? self->registers_across : 1;
    return across * (rate & IR_ON_ROW ? self->register_count / self->registers_across : 1);
}

/* Returns the entries. */
static LLVMValueRef list_registers(emitter *self, unsigned count, unsigned step) {
    LLVMValueRef entries = emit_offset(self, self->scratch, emit_reserve_scratch(self, count * sizeof(void *)));
    for (unsigned i = 0; i < count; i++)
        LLVMBuildStore(self->builder, emit_offset(self, self->scratch, (size_t)i * step * self->vector_size),
                       emit_offset(self, entries, i * sizeof(void *)));
    return entries;
}

void emit_list_all_registers(emitter *self) {
    self->whole_list = list_registers(self, self->register_count, 1);
    for (unsigned axis = 0; axis < 2; axis++) {
        unsigned count = emit_distinct_registers(self, IR_ON_COLUMN << axis);
        LLVMValueRef entries = axis ? list_registers(self, count, self->registers_across) : self->whole_list;
        self->firsts[axis] = new_list(self);
        set_list(self, self->firsts[axis], entries, emit_offset(self, entries, count * sizeof(void *)));
    }
}

void emit_copy_list(const emitter *self, const register_list *list, const register_list *source) {
    LLVMBasicBlockRef current = emit_go_before_sweep(self);
    if (source)
        set_list(self, list, emit_load(self, self->pointer, source->start, 0),
                 emit_load(self, self->pointer, source->end, 0));
    else
        set_list(self, list, self->whole_list,
                 emit_offset(self, self->whole_list, self->register_count * sizeof(void *)));
    LLVMPositionBuilderAtEnd(self->builder, current);
}

LLVMValueRef emit_running(emitter *self) {
    return self->running ? emit_use_vector(self, &self->running->lanes, IR_BOOL) : NULL;
}

LLVMValueRef emit_running_where(emitter *self, LLVMValueRef condition, bool wanted) {
    LLVMValueRef running = emit_running(self);
    LLVMValueRef lanes = wanted ? condition : LLVMBuildNot(self->builder, condition, "");
    return running ? LLVMBuildAnd(self->builder, running, lanes, "") : lanes;
}

void emit_set_mask(emitter *self, lane_mask *mask, LLVMValueRef lanes) {
    emit_write(self, &mask->lanes.home, lanes);
    mask->lanes.value = lanes;
    mask->lanes.sweep = self->sweep.serial;
}

lane_mask *emit_new_mask(emitter *self, LLVMValueRef lanes, bool narrows, uint32_t until) {
    lane_mask *mask = IR_NEW(self->shader, lane_mask, 1);
    mask->lanes.home = emit_variable(self, IR_BOOL, true, until);
    emit_set_mask(self, mask, lanes);
    mask->list = self->list;
    if (!narrows || !emit_sweeps_are_loops(self))
        return mask;
    location entries = emit_temporary(self, 1, until);
    LLVMBasicBlockRef current = emit_go_before_sweep(self);
    mask->own_entries = emit_offset(self, entries.base, entries.offset);
    LLVMPositionBuilderAtEnd(self->builder, current);
    mask->list = new_list(self);
    emit_copy_list(self, mask->list, self->list);
    return mask;
}

void emit_run_under(emitter *self, lane_mask *mask) {
    self->running = mask;
    self->list = mask ? mask->list : NULL;
}

static LLVMValueRef has_lane(const emitter *self, LLVMValueRef lanes) {
    return LLVMBuildIsNotNull(self->builder, emit_lane_bits(self, lanes), "");
}

LLVMValueRef emit_any(emitter *self, LLVMValueRef masks) {
    emit_end_sweep(self);
    return self->has_threads && self->running ? emit_warp_any(self, has_lane(self, masks)) : has_lane(self, masks);
}

/* For a mask that narrows, a number that is negative if any register is idle. For another, the union of its lanes. */
LLVMValueRef emit_summary(emitter *self, lane_mask *mask) {
    LLVMValueRef lanes = emit_use_vector(self, &mask->lanes, IR_BOOL);
    if (!mask->own_entries)
        return emit_union(self, lanes);
    LLVMValueRef bits = LLVMBuildZExt(self->builder, emit_lane_bits(self, lanes), self->i32, "");
    return emit_union(self, LLVMBuildSub(self->builder, bits, emit_int(self, 1), ""));
}

LLVMValueRef emit_list_register_if(emitter *self, LLVMValueRef entries, LLVMValueRef lanes) {
    LLVMValueRef entry = emit_sweeps_are_loops(self) ? emit_carry(self, entries) : entries;
    LLVMBuildStore(self->builder, self->sweep.address, entry);
    LLVMValueRef count = LLVMBuildZExt(self->builder, has_lane(self, lanes), self->i64, "");
    LLVMValueRef end = emit_index(self, entry, count, sizeof(void *));
    if (emit_sweeps_are_loops(self))
        emit_feed_phi(self, entry, end);
    return end;
}

/* Returns whether the list is now empty. It may be rewritten in place, since no entry moves later. */
static LLVMValueRef drop_idle_registers(emitter *self) {
    LLVMValueRef entries = self->running->own_entries, end = emit_list_register_if(self, entries, emit_running(self));
    emit_end_sweep(self);
    set_list(self, self->list, entries, end);
    return LLVMBuildICmp(self->builder, LLVMIntEQ, end, entries, "");
}

void emit_leave_if_none(emitter *self, LLVMValueRef summary, LLVMBasicBlockRef away) {
    if (!self->running->own_entries) {
        emit_leave_if(self, LLVMBuildNot(self->builder, emit_any(self, summary), ""), away, EITHER);
        return;
    }
    LLVMBasicBlockRef onward = emit_new_block(self);
    emit_leave_if(self, LLVMBuildICmp(self->builder, LLVMIntSGE, summary, emit_int(self, 0), ""), onward, LIKELY);
    LLVMBuildCondBr(self->builder, drop_idle_registers(self), away, onward);
    emit_enter(self, onward);
}
