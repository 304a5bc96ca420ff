/* The optimiser's passes, one at a time, on IR as text.
 *
 * Each file in tests/passes starts with some IR. Then each line "=== PASS" is followed by the IR that the pass must
 * make of what came before it. That is also what `--tuning passes=FILE` writes. */
#include "check.h"

#include "base/file.h"
#include "opt/passes.h"

#include <glob.h>

static const char HEADING[] = "=== ";

/* Runs the pass that a heading names, and returns false if there is none. */
static bool run_pass(ir_shader *shader, const char *heading) {
#define PASS(name, ...) (strcmp(heading, #name "(" #__VA_ARGS__ ")") == 0 && (opt_##name(shader, ##__VA_ARGS__), true))
    const opt_options *options = &(opt_options){.fixed = &(opt_fixed_uniform){.index = 0, .bits = 1},
                                                .fixed_count = 1,
                                                .moving = &(uint32_t){0},
                                                .moving_count = 1,
                                                .quantises = true};
    return PASS(build_ssa) || PASS(simplify, OPT_INEXACT) || PASS(simplify, OPT_EXACT) || PASS(lower) ||
           PASS(bound_loops) || PASS(round_constants) || PASS(weigh_loops) || PASS(remove_dead) ||
           PASS(specialise, options) || PASS(confine_arrays) || PASS(unroll) || PASS(flatten, options) || PASS(hoist) ||
           PASS(skip_zero_weights, options) || PASS(gate_cells) || PASS(guard) || PASS(reuse_by_rate, 0) ||
           PASS(reuse_by_cell) || PASS(reuse_by_rate, IR_ON_COLUMN) || PASS(reuse_by_rate, IR_ON_ROW) ||
           PASS(keep_steady, options) || PASS(drop_final_clamps);
}

typedef struct step {
    const char *before, *pass; /* without a pass, the text is only read and written again */
    char *after;
} step;

static void take_step(ir_shader *shader, void *context) {
    step *self = context;
    ir_parse(shader, self->before);
    if (self->pass && !run_pass(shader, self->pass))
        ir_fail(shader, NACRE_ERROR_ARGUMENT, "there is no pass '%s'", self->pass);
    ir_validate(shader, "the test");
    size_t size = 0;
    FILE *out = open_memstream(&self->after, &size);
    ir_print(shader, false, out);
    (void)fclose(out);
}

static void assert_gives(const char *path, const char *before, const char *pass, const char *expected) {
    nacre_error error;
    step taken = {before, pass, NULL};
    if (!ir_run(take_step, &taken, &error))
        fail_msg("%s: %s", path, error.message);
    else if (strcmp(taken.after, expected) != 0)
        fail_msg("%s: %s gives\n%s\nand not\n%s", path, pass ? pass : "parsing", taken.after, expected);
    free(taken.after);
}

/* Ends the text at its next heading, and returns what follows the heading's mark, or NULL. */
static char *cut_at_heading(char *text) {
    char *heading = strstr(text, HEADING);
    if (heading)
        *heading = '\0';
    return heading ? heading + strlen(HEADING) : NULL;
}

/* Calls `check` on each heading of a file, with the IR before and after it. Returns how many there are. */
static int each_step(const char *path, void (*check)(const char *, const char *, const char *, const char *)) {
    nacre_error error;
    file_contents file = {0};
    assert_done(file_read(path, SIZE_MAX, &file, &error), &error);
    int count = 0;
    const char *before = file.bytes;
    for (char *rest = cut_at_heading(file.bytes); rest; count++) {
        const char *pass = strsep(&rest, "\n");
        char *after = rest;
        rest = cut_at_heading(after);
        check(path, before, pass, after);
        before = after;
    }
    free(file.bytes);
    return count;
}

static void each_pass_gives_what_its_file_says(void **state) {
    (void)state;
    glob_t files;
    assert_int_equal(glob(TESTS_FOLDER "/passes/*.ir", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        assert_true(each_step(files.gl_pathv[i], assert_gives) > 0);
    globfree(&files);
}

static void assert_reads_back(const char *path, const char *before, const char *pass, const char *after) {
    (void)before, (void)pass;
    assert_gives(path, after, NULL, after);
}

static void the_dump_of_a_real_shader_reads_back_as_it_is(void **state) {
    static const char *const effects[] = {"portal", "shatter", TESTS_FOLDER "/effects/every-function.frag"};
    char tuning[4096];
    (void)snprintf(tuning, sizeof tuning, "passes=%s/dump", (const char *)*state);
    assert_int_equal(setenv("XDG_CACHE_HOME", *state, true), 0);
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        nacre_error error;
        uint32_t pixel = 0;
        const nacre_image image = {.pixels = &pixel, .width = 1, .height = 1};
        nacre_effect *effect = nacre_effect_load(effects[i], NULL, &error);
        assert_done(effect, &error);
        nacre_renderer *renderer = nacre_renderer_create(effect, &(nacre_renderer_options){.tuning = tuning}, &error);
        assert_done(renderer && nacre_render(renderer, &(nacre_frame){0}, &image, &error), &error);
        assert_true(each_step("dump", assert_reads_back) > 12);
        nacre_renderer_free(renderer);
        nacre_effect_free(effect);
    }
}

static void wrong_text_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"f1 = fneg 1f\nf2 = fmadd f1\nyield", "line 2 of the IR: unknown operation 'fmadd'"},
        {"yield f1", "nothing has defined 'f1'"},
        {"f1 = fneg 1f", "the text ends before 'yield'"},
        {"if true\nyield\nyield\nyield", "expected 'else'"},
        {"f1 = fadd 1f, 2\nyield", "wrong type"},
        {"if true\nf1 = fneg 1f\nyield\nelse\nyield\nyield f1", "uses a value that it cannot see"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        nacre_error error;
        assert_false(ir_run(take_step, &(step){.before = cases[i][0]}, &error));
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pass_gives_what_its_file_says),
        cmocka_unit_test_setup_teardown(the_dump_of_a_real_shader_reads_back_as_it_is, enter_scratch_folder,
                                        leave_scratch_folder),
        cmocka_unit_test(wrong_text_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
