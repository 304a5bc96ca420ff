/* The kernel itself: the loop over blocks, the pixels' coordinates, and the writing of the colour. */
#include "jit/emitter.h"

#include "base/pages.h"

#include <llvm-c/TargetMachine.h>
#include <string.h>

static int register_side(const emitter *self, unsigned axis) {
    int width = REGISTER_COLUMNS(self->lanes);
    return axis ? (int)self->lanes / width : width;
}

/* The squarest block that the registers make, which keeps its lanes most alike. */
static void shape_block(emitter *self) {
    self->facts.block_width = register_side(self, 0);
    self->facts.block_height = register_side(self, 1);
    for (unsigned count = 1; count < self->register_count; count *= 2)
        *(self->facts.block_height < self->facts.block_width ? &self->facts.block_height : &self->facts.block_width) *=
            2;
    self->registers_across = (unsigned)(self->facts.block_width / register_side(self, 0));
}

static bool is_derivative(const ir_node *node) {
    return node->op == IR_DERIVATIVE;
}

bool emit_needs_neighbours(const ir_region *region) {
    return ir_contains(region, is_derivative);
}

/* Lanes beyond the frame repeat its last pixel, or with derivatives its last quad, so they run nothing new. */
LLVMValueRef emit_coordinate(const emitter *self, unsigned axis, LLVMValueRef pixels) {
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef size = emit_load(self, self->i32, self->job, offsetof(kernel_job, size) + axis * sizeof(int32_t));
    LLVMValueRef last = LLVMBuildSub(builder, size, emit_int(self, 1), "");
    last = LLVMBuildOr(builder, last, emit_int(self, emit_needs_neighbours(&self->shader->root)), "");
    pixels = emit_intrinsic(self, "llvm.smin", ARGUMENTS(pixels, emit_splat(self, last)));
    LLVMValueRef centre = emit_load(self, self->f32, self->job, offsetof(kernel_job, centre) + axis * sizeof(float));
    return LLVMBuildFAdd(builder, LLVMBuildSIToFP(builder, pixels, emit_type(self, IR_FLOAT, true), ""),
                         emit_splat(self, centre), "");
}

/* Keeps a vector for each column of registers, or for each row. */
static void find_coordinates(emitter *self, unsigned axis) {
    location home = {.base = self->scratch, .rate = IR_ON_COLUMN << axis};
    unsigned count = emit_distinct_registers(self, home.rate);
    home.offset = emit_reserve_scratch(self, count * self->vector_size);
    self->values[self->coordinates[axis]->id].home = home;
    LLVMValueRef *lanes = IR_NEW(self->shader, LLVMValueRef, self->lanes),
                 *all = IR_NEW(self->shader, LLVMValueRef, count);
    int width = register_side(self, 0);
    for (int i = 0; i < (int)count; i++) {
        for (int lane = 0; lane < (int)self->lanes; lane++)
            lanes[lane] = emit_int(self, i * register_side(self, axis) + (axis ? lane / width : lane % width));
        LLVMValueRef corner = emit_splat(self, self->block[axis]);
        all[i] =
            emit_coordinate(self, axis, LLVMBuildAdd(self->builder, corner, LLVMConstVector(lanes, self->lanes), ""));
    }
    for (unsigned i = 0; i < count; i++)
        emit_store(self, all[i], self->scratch, home.offset + i * self->vector_size);
}

static LLVMValueRef place_along(const emitter *self, LLVMValueRef place, unsigned axis) {
    LLVMValueRef offset = emit_load(self, LLVMInt16TypeInContext(self->context), place, axis * sizeof(int16_t));
    return LLVMBuildSExt(self->builder, offset, self->i32, "");
}

LLVMValueRef emit_pixel_offset(const emitter *self, const LLVMValueRef at[2]) {
    LLVMValueRef steps[] = {LLVMConstInt(self->i64, nacre_format_size(self->options.format), false),
                            JOB_FIELD(self, i64, stride)};
    for (unsigned axis = 0; axis < 2; axis++)
        steps[axis] =
            LLVMBuildMul(self->builder, LLVMBuildSExt(self->builder, at[axis], self->i64, ""), steps[axis], "");
    return LLVMBuildAdd(self->builder, steps[0], steps[1], "");
}

void emit_write_register(emitter *self, LLVMValueRef address) {
    static const char *const stores[] = {"store_rgba8", "store_rgba16", "store_rgba32f"};
    LLVMBasicBlockRef in_sweep = emit_go_before_sweep(self);
    LLVMValueRef arguments[6] = {address, JOB_FIELD(self, i64, stride)};
    LLVMPositionBuilderAtEnd(self->builder, in_sweep);
    for (unsigned channel = 0; channel < 4; channel++)
        arguments[2 + channel] = emit_use(self, self->shader->root.last->args.at[channel], true);
    emit_runtime_call(self, stores[self->options.format], true, arguments, COUNT_OF(arguments));
}

static void find_pixel_offsets(emitter *self) {
    self->pixel_offsets = emit_temporary(self, 1, UINT32_MAX);
    for (int reg = 0, across = (int)self->registers_across; reg < (int)self->register_count; reg++) {
        LLVMValueRef at[] = {emit_int(self, reg % across * register_side(self, 0)),
                             emit_int(self, reg / across * register_side(self, 1))};
        emit_store(self, emit_pixel_offset(self, at), self->scratch,
                   self->pixel_offsets.offset + (size_t)reg * self->vector_size);
    }
}

/* The address of a block's first pixel in the target. */
static LLVMValueRef corner_of(const emitter *self, LLVMValueRef place) {
    LLVMValueRef at[] = {place_along(self, place, 0), place_along(self, place, 1)};
    return emit_index(self, JOB_FIELD(self, pointer, pixels), emit_pixel_offset(self, at), 1);
}

/* A store that misses the cache holds up all later ones, those to the scratch memory too. So the target's lines are
 * asked for one block ahead. */
static void prefetch_target(const emitter *self, LLVMValueRef place) {
    enum { FOR_WRITING = 1, SECOND_LEVEL = 2, DATA = 1 };
    LLVMValueRef row = corner_of(self, place), stride = JOB_FIELD(self, i64, stride);
    size_t row_size = self->facts.block_width * nacre_format_size(self->options.format);
    for (int y = 0; y < self->facts.block_height; y++, row = emit_index(self, row, stride, 1))
        for (size_t offset = 0; offset < row_size; offset += CACHE_LINE)
            emit_intrinsic(self, "llvm.prefetch",
                           ARGUMENTS(emit_offset(self, row, offset), emit_int(self, FOR_WRITING),
                                     emit_int(self, SECOND_LEVEL), emit_int(self, DATA)));
}

static void write_colour(emitter *self, LLVMValueRef place) {
    emit_begin_sweep(self);
    LLVMBasicBlockRef in_sweep = emit_go_before_sweep(self);
    LLVMValueRef corner = corner_of(self, place);
    LLVMPositionBuilderAtEnd(self->builder, in_sweep);
    LLVMValueRef offset = emit_load(self, self->i64, emit_address(self, &self->pixel_offsets), 0);
    emit_write_register(self, emit_index(self, corner, offset, 1));
    emit_end_sweep(self);
}

void emit_return_if(const emitter *self, LLVMValueRef condition, uint32_t result) {
    LLVMBasicBlockRef ending = emit_new_block(self);
    emit_leave_if(self, condition, ending, UNLIKELY);
    LLVMBasicBlockRef onward = LLVMGetInsertBlock(self->builder);
    emit_enter(self, ending);
    LLVMMoveBasicBlockBefore(ending, onward); /* so that split.c can cut there */
    if (self->has_threads)
        emit_thread_return(self, result);
    else
        LLVMBuildRet(self->builder, emit_int(self, result));
    LLVMPositionBuilderAtEnd(self->builder, onward);
}

LLVMValueRef emit_is_cancelled(const emitter *self) {
    LLVMValueRef flag = emit_load(self, self->i8, JOB_FIELD(self, pointer, cancelled), 0);
    LLVMSetOrdering(flag, LLVMAtomicOrderingMonotonic);
    return LLVMBuildIsNotNull(self->builder, flag, "");
}

static void emit_blocks(emitter *self) {
    LLVMBuilderRef builder = self->builder;
    shape_block(self);
    emit_list_all_registers(self);
    find_pixel_offsets(self);
    emit_prepare_cells(self);
    LLVMValueRef place = emit_count_from(self, JOB_FIELD(self, pointer, blocks));
    LLVMValueRef next = emit_offset(self, place, sizeof(block_place));
    prefetch_target(self, next);
    for (unsigned axis = 0; axis < 2; axis++) {
        LLVMValueRef origin = emit_load(self, self->i32, self->job, offsetof(kernel_job, x) + axis * sizeof(int32_t));
        self->block[axis] = LLVMBuildNSWAdd(builder, origin, place_along(self, place, axis), "");
        find_coordinates(self, axis);
    }
    emit_region(self, &self->shader->root);
    write_colour(self, place);
    LLVMValueRef cancelled = emit_is_cancelled(self);
    LLVMValueRef more = LLVMBuildICmp(builder, LLVMIntNE, next, JOB_FIELD(self, pointer, blocks_end), "");
    emit_feed_phi(self, place, next);
    emit_leave_if(self, LLVMBuildAnd(builder, more, LLVMBuildNot(builder, cancelled, ""), ""),
                  LLVMGetInstructionParent(place), LIKELY);
    LLVMBuildRet(builder, emit_int(self, 0));
}

static void add_attribute(const emitter *self, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(self->function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(self->context, kind, 0));
}

static void start_function(emitter *self) {
    self->function = self->has_threads ? emit_thread_function(self)
                                       : LLVMAddFunction(self->module, KERNEL_NAME,
                                                         LLVMFunctionType(self->i32, &self->pointer, 1, false));
    add_attribute(self, "nounwind");
    if (!self->has_threads)
        add_attribute(self, "noredzone"); /* so that the size which LLVM reports of the stack frame is all of it */
    /* This only orders instructions, so the code still suits any CPU that shares the cache. */
    if (isa_is_native(self->options.target))
        LLVMAddTargetDependentFunctionAttr(self->function, "tune-cpu", LLVMGetHostCPUName());
    LLVMAddTargetDependentFunctionAttr(self->function, "denormal-fp-math", "preserve-sign,preserve-sign");
    if (self->shader->tracing.sites)
        self->facts.lines = lines_start(self->shader, self->function, self->builder);
    emit_enter(self, emit_new_block(self));
    self->job = LLVMGetParam(self->function, 0);
    self->uniforms = JOB_FIELD(self, pointer, uniforms);
    self->scratch = JOB_FIELD(self, pointer, scratch);
    self->serial = JOB_FIELD(self, i32, serial);
}

kernel_facts emit_kernel(ir_shader *shader, const emit_options *options, LLVMModuleRef module, LLVMModuleRef runtime) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    const ir_node *x = ir_leaf(shader, IR_COORD, IR_FLOAT, 0), *y = ir_leaf(shader, IR_COORD, IR_FLOAT, 1);
    emitter self = {
        .shader = shader,
        .options = *options,
        .context = context,
        .module = module,
        .runtime = runtime,
        .builder = LLVMCreateBuilderInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .f32 = LLVMFloatTypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, 0),
        .lanes = options->target->lanes,
        .register_count = options->register_count,
        .coordinates = {x, y},
        .vector_size = options->target->lanes * sizeof(float),
        .has_mask_registers = options->target->lanes == 16 || isa_has_threads(options->target),
        .has_threads = isa_has_threads(options->target),
        .values = IR_NEW(shader, emitted, shader->node_count),
    };
    emit_find_lifetimes(&self);
    emit_plan_reads(&self);
    emit_choose_cuts(&self);
    start_function(&self);
    emit_prepare_large(&self);
    (self.has_threads ? emit_thread : emit_blocks)(&self);
    for (size_t slot = 0; shader->relies_on_bytes && slot < LIMIT_IMAGE_SLOTS; slot++)
        self.facts.needs[slot] |= shader->byte_slots >> slot & 1 ? TEXTURE_SAME_FORM : 0;
    LLVMDisposeBuilder(self.builder);
    return self.facts;
}
