/* nacre-jit: the helper that compiles one pass to a kernel. request.h has its messages. */
#include "base/error.h"
#include "base/helper.h"
#include "base/suggest.h"
#include "ir/from_spirv/from_spirv.h"
#include "jit/machine.h"
#include "jit/reads.h"
#include "jit/request.h"
#include "opt/opt.h"
#include "runtime/folding.h"
#include "runtime/kernel.h"

#include <stdlib.h>
#include <string.h>

typedef struct compilation {
    const message *request;
    message *reply;
    spirv_stages stages;
    opt_options optimiser;
    emit_options emitter;
    const char *ir_listing, *passes_listing, *assembly_listing;
} compilation;

static const char *after(const char *word, const char *prefix) {
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static size_t find_name(ir_shader *shader, name_list names, const char *noun, const char *name) {
    size_t index = 0;
    nacre_error error;
    if (!name_find(names, noun, name, &index, &error))
        ir_fail(shader, error.status, "%s", error.message);
    return index;
}

static void read_tuning_word(ir_shader *shader, compilation *self, const char *word) {
    static const char *const register_counts[] = {"1", "2", "4", "8", "16", "32"};
    const char *value = NULL;
    if ((value = after(word, "no-")))
        self->optimiser.skip[find_name(shader, NAMES_OF(opt_pass_names, OPT_PASS_COUNT), "pass", value)] = true;
    else if ((value = after(word, "pieces=")))
        self->emitter.register_count =
            1U << find_name(shader, NAMES_OF(register_counts, COUNT_OF(register_counts)), "number of pieces", value);
    else if ((value = after(word, "ir=")))
        self->ir_listing = value;
    else if ((value = after(word, "passes=")))
        self->passes_listing = value;
    else if ((value = after(word, "assembly=")))
        self->assembly_listing = value;
    else if (strcmp(word, "lines") == 0)
        shader->tracing.sites = !isa_has_threads(self->emitter.target);
    else if (strcmp(word, "validate") == 0)
        self->optimiser.validate = true;
    else
        ir_fail(shader, NACRE_ERROR_ARGUMENT,
                "unknown tuning '%s'; use no-PASS, pieces=N, validate, ir=FILE, passes=FILE or assembly=FILE, joined "
                "by commas",
                word);
}

static void read_tuning(ir_shader *shader, compilation *self, const char *tuning) {
    char *rest = memcpy(ir_alloc(shader, strlen(tuning) + 1, 1), tuning, strlen(tuning));
    for (const char *word = NULL; (word = strsep(&rest, ","));)
        if (*word)
            read_tuning_word(shader, self, word);
}

static void read_fixed_uniforms(ir_shader *shader, compilation *self, const json_t *list) {
    opt_fixed_uniform *fixed = IR_NEW(shader, opt_fixed_uniform, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *pair = json_array_get(list, i);
        fixed[i] = (opt_fixed_uniform){(uint32_t)json_integer_value(json_array_get(pair, 0)),
                                       (uint32_t)json_integer_value(json_array_get(pair, 1))};
    }
    self->optimiser.fixed = fixed;
    self->optimiser.fixed_count = json_array_size(list);
}

static void read_motion(ir_shader *shader, compilation *self, const json_t *words, json_int_t slots) {
    uint32_t *moving = IR_NEW(shader, uint32_t, json_array_size(words));
    for (size_t i = 0; i < json_array_size(words); i++)
        moving[i] = (uint32_t)json_integer_value(json_array_get(words, i));
    self->optimiser.moving = moving;
    self->optimiser.moving_count = json_array_size(words);
    self->optimiser.moving_slots = (uint32_t)slots;
}

static void read_request(ir_shader *shader, compilation *self) {
    const char *isa_name = NULL;
    const char *tuning = NULL;
    int format = 0;
    int opaque = 0;
    json_int_t mipmapped = 0;
    json_int_t vertex_words = 0;
    json_t *forms = NULL;
    json_t *fixed = NULL;
    json_t *moving = NULL;
    json_int_t moving_slots = 0;
    size_t word_count = self->request->size / sizeof(uint32_t);
    if (json_unpack(self->request->json, JIT_REQUEST(&isa_name, &tuning, &format, &opaque, &mipmapped, &forms,
                                                     &vertex_words, &fixed, &moving, &moving_slots)) ||
        (size_t)vertex_words > word_count || (unsigned)format > NACRE_RGBA32F)
        ir_fail(shader, NACRE_ERROR_SYSTEM, "nacre-jit does not belong to this library");
    const uint32_t *words = self->request->bytes;
    self->stages =
        (spirv_stages){words, words + vertex_words, (size_t)vertex_words, word_count - (size_t)vertex_words, opaque};
    for (size_t slot = 0; slot < LIMIT_IMAGE_SLOTS; slot++) {
        self->emitter.forms[slot] = (texture_form)json_integer_value(json_array_get(forms, slot));
        shader->byte_slots |= (uint32_t)!(self->emitter.forms[slot] & TEXTURE_FLOATS) << slot;
    }
    self->emitter.target =
        strcmp(isa_name, ptx_isa.name) == 0
            ? &ptx_isa
            : &all_isas[find_name(shader, NAMES_OF(all_isas, COUNT_OF(all_isas)), "instruction set", isa_name)];
    self->emitter.format = (nacre_format)format;
    self->optimiser.quantises = format != NACRE_RGBA32F;
    shader->mipmapped = (uint32_t)mipmapped;
    shader->fused = self->emitter.target->fused;
    shader->fold_function = shader->fused ? runtime_fold : NULL;
    read_fixed_uniforms(shader, self, fixed);
    read_motion(shader, self, moving, moving_slots);
    read_tuning(shader, self, tuning);
    if (isa_has_threads(self->emitter.target)) {
        self->optimiser.for_threads = true;
        self->emitter.register_count = 1;
    }
}

/* NULL where there is no path. */
static FILE *open_listing(ir_shader *shader, const char *path) {
    FILE *file = path ? fopen(path, "we") : NULL;
    if (path && !file)
        ir_fail(shader, NACRE_ERROR_OUTPUT, "cannot write %s: %m", path);
    return file;
}

static void optimise(ir_shader *shader, compilation *self) {
    self->optimiser.dump = open_listing(shader, self->passes_listing);
    opt_run(shader, &self->optimiser);
    if (self->optimiser.dump)
        (void)fclose(self->optimiser.dump);
    FILE *listing = open_listing(shader, self->ir_listing);
    if (listing) {
        ir_print(shader, true, listing);
        (void)fclose(listing);
    }
}

static void write_reply(ir_shader *shader, message *reply, const machine_code *code, const kernel_facts *facts) {
    json_t *loops = json_array();
    for (uint32_t i = 0; i < facts->counted_loops.count; i++) {
        const ir_loop *loop = &facts->counted_loops.at[i]->construct->loop;
        json_t *place = loop->file ? json_sprintf("%s:%u: ", loop->file, loop->line) : NULL;
        json_array_append_new(loops, place ? place : json_string(""));
    }
    json_t *needs = json_array();
    for (size_t slot = 0; slot < LIMIT_IMAGE_SLOTS; slot++)
        json_array_append_new(needs, json_integer(facts->needs[slot]));
    reply->json = json_pack(JIT_REPLY((json_int_t)code->entry, facts->block_width, facts->block_height,
                                      (json_int_t)facts->scratch_size, (json_int_t)facts->stack_size,
                                      (json_int_t)facts->steady_size, facts->has_cells, facts->stages, needs,
                                      reads_describe(shader), loops));
    reply->size = code->size;
    reply->bytes = malloc(code->size);
    if (!reply->json || !reply->bytes ||
        (code->dwarf_lines &&
         json_object_set_new(reply->json, "lines", lines_describe(facts->lines, code->dwarf_lines, code->entry))))
        ir_fail(shader, NACRE_ERROR_SYSTEM, "out of memory");
    memcpy(reply->bytes, code->bytes, code->size);
}

static void compile(ir_shader *shader, void *context) {
    compilation *self = context;
    read_request(shader, self);
    ir_from_spirv(shader, &self->stages);
    optimise(shader, self);
    if (!self->emitter.register_count)
        self->emitter.register_count = choose_register_count(shader, self->emitter.target);
    self->emitter.register_count =
        MIN_OF(self->emitter.register_count, KERNEL_MOST_LANES / self->emitter.target->lanes);
    kernel_facts facts;
    machine_code code =
        machine_compile(shader, &self->emitter, self->optimiser.validate, self->assembly_listing, &facts);
    write_reply(shader, self->reply, &code, &facts);
}

static bool answer(const message *request, message *reply, nacre_error *error) {
    return ir_run(compile, &(compilation){.request = request, .reply = reply}, error);
}

int main(void) {
    return helper_serve(answer);
}
