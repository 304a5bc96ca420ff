#include "check.h"

#include <ftw.h>
#include <unistd.h>

void assert_error(bool succeeded, const nacre_error *error, nacre_status status, const char *words) {
    if (succeeded)
        fail_msg("succeeded, but should have said \"%s\"", words);
    else if (error->status != status || !strstr(error->message, words))
        fail_msg("expected status %d and \"%s\", got %d and \"%s\"", status, words, error->status, error->message);
}

void assert_done(bool succeeded, const nacre_error *error) {
    if (!succeeded)
        fail_msg("%s", error->message);
}

nacre_effect *load_fixture(const char *name) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/effects/%s", TESTS_FOLDER, name);
    nacre_error error;
    nacre_effect *effect = nacre_effect_load(path, NULL, &error);
    assert_done(effect, &error);
    return effect;
}

void assert_near(double actual, double expected, double tolerance) {
    if (!(actual >= expected - tolerance && actual <= expected + tolerance))
        fail_msg("%.15g is not within %g of %.15g", actual, tolerance, expected);
}

int enter_scratch_folder(void **state) {
    char *path = strdup(P_tmpdir "/nacre-test-XXXXXX");
    *state = path;
    return !path || !mkdtemp(path) || chdir(path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    return remove(path);
}

int leave_scratch_folder(void **state) {
    int failed = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}
