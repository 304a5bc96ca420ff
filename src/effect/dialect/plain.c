/* Plain GLSL, as the Book of Shaders, glslViewer, Three.js and Paper's shaders write it. */
#include "base/limits.h"
#include "effect/dialect/dialect.h"

static module *compile_stage(front *run, const source *file, shader_stage stage, const char *buffer_macro) {
    preprocessor *input = glsl_begin(run, stage);
    if (buffer_macro)
        preprocessor_define(input, buffer_macro);
    preprocess(input, source_prelude(run, "three.glsl"));
    preprocess(input, source_prelude(run, "shadertoy.glsl"));
    preprocess(input, file);
    dialect_require(input, file, "main");
    const token *position = tokens_find(tokens_close(run, &input->output), "gl_Position");
    if (stage == STAGE_FRAGMENT && position)
        fail_at(run, position->where,
                "this is a vertex shader; give the fragment shader, which has this one beside it");
    return glsl_compile(input, stage);
}

/* glslViewer draws the same file into `u_buffer0` with BUFFER_0 defined, and so on. The buffer is named by its macro.
 */
static void find_buffers(front *run, const table *names, outline *effect, pass_plan *plan, const char *macro_prefix,
                         const char *uniform_prefix) {
    for (int number = 0; number < LIMIT_PASSES; number++) {
        const char *macro = string_format(run, "%s%d", macro_prefix, number);
        const char *uniform = string_format(run, "%s%d", uniform_prefix, number);
        if (!table_get(names, macro) || !table_get(names, uniform))
            continue;
        const buffer *store =
            outline_add_buffer(run, effect, (buffer){.name = macro, .is_float = true, .persistent = true});
        APPEND(run, plan->bindings, (binding){.name = uniform, .store = store, .sampler = LINEAR_CLAMP});
    }
}

static void enter_buffer_names(front *run, table *names, const source *file) {
    span tokens = strstr(file->text, "BUFFER_") ? tokens_read(run, file) : (span){0};
    for (const token *item = tokens.begin; item < tokens.end; item++)
        table_set(run, names, item->text, item);
}

/* Paper's shaders get their pictures top row first, and turn their coordinates over to suit. */
static bool is_from_paper(const pass_plan *plan) {
    return table_get(&plan->fragment->notes, "v_imageUV") || table_get(&plan->fragment->notes, "u_imageAspectRatio");
}

static void add_pass(front *run, const source *file, outline *effect, pass_plan plan) {
    const char *macro = plan.target ? plan.target->name : NULL;
    plan.fragment = compile_stage(run, file, STAGE_FRAGMENT, macro);
    const source *vertex = dialect_vertex_file(run, file);
    if (vertex)
        plan.vertex = compile_stage(run, vertex, STAGE_VERTEX, macro);
    plan.otherwise.flip = is_from_paper(&plan);
    outline_add_pass(run, effect, plan);
}

void plain_read(front *run, const source *file, outline *effect) {
    pass_plan plan = {.given = customary_uniforms, .otherwise.wanted.sampler = LINEAR_CLAMP};
    table names = {0};
    enter_buffer_names(run, &names, file);
    find_buffers(run, &names, effect, &plan, "BUFFER_", "u_buffer");
    find_buffers(run, &names, effect, &plan, "DOUBLE_BUFFER_", "u_doubleBuffer");
    EACH(store, effect->buffers) {
        plan.target = *store;
        add_pass(run, file, effect, plan);
    }
    plan.target = NULL;
    add_pass(run, file, effect, plan);
}
