#include "base/file.h"
#include "base/helper.h"
#include "base/limits.h"
#include "base/process.h"
#include "base/suggest.h"
#include "base/util.h"
#include "check.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static const helper_options CACHED = {.program = "echo-helper"};
static const helper_options UNCACHED = {.program = "echo-helper", .no_cache = true};

/* The answering process's id, which tells a cached reply from a new one; 0 on failure or a wrong echo. */
static int call(const helper_options *options, const char *action, const void *bytes, size_t size, nacre_error *error) {
    message request = {.json = json_pack("{ss}", "do", action), .bytes = (void *)bytes, .size = size};
    message reply;
    int pid = 0;
    if (helper_call(options, &request, &reply, error) && reply.size == size && memcmp(reply.bytes, bytes, size) == 0)
        pid = (int)json_integer_value(json_object_get(reply.json, "pid"));
    json_decref(request.json);
    message_free(&reply);
    return pid;
}

static int echo(const helper_options *options, const char *text) {
    int pid = call(options, "echo", text, strlen(text), NULL);
    assert_int_not_equal(pid, 0);
    return pid;
}

static void assert_fails(helper_options options, const char *action, nacre_status status, const char *words) {
    nacre_error error;
    assert_error(call(&options, action, "", 0, &error), &error, status, words);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

static int result_of(const char *action) {
    message request = {.json = json_pack("{ss}", "do", action)};
    message reply;
    assert_true(helper_call(&UNCACHED, &request, &reply, NULL));
    int result = (int)json_integer_value(json_object_get(reply.json, "result"));
    message_free(&request);
    message_free(&reply);
    return result;
}

static int enter_with_empty_cache(void **state) {
    return enter_scratch_folder(state) || setenv("XDG_CACHE_HOME", *state, 1);
}

static void failures_become_errors(void **state) {
    (void)state;
    assert_fails(CACHED, "fail", NACRE_ERROR_INPUT, "as asked");
    assert_fails(CACHED, "crash", NACRE_ERROR_SHADER, "Aborted\nlast words");
    assert_fails((helper_options){.program = "echo-helper", .seconds = 1}, "spin", NACRE_ERROR_LIMIT, "1 s");
    assert_fails((helper_options){.program = "echo-helper", .megabytes = 64}, "grow", NACRE_ERROR_LIMIT, "64 MB");
    assert_fails((helper_options){.program = "absent"}, "echo", NACRE_ERROR_UNSUPPORTED, "absent is missing");
}

static void *cancel_soon(void *flag) {
    usleep(50000);
    atomic_store((atomic_bool *)flag, true);
    return NULL;
}

static void a_call_can_be_cancelled(void **state) {
    (void)state;
    atomic_bool cancelled = false;
    pthread_t thread = 0;
    assert_int_equal(pthread_create(&thread, NULL, cancel_soon, &cancelled), 0);
    assert_fails((helper_options){.program = "echo-helper", .cancelled = &cancelled}, "sleep", NACRE_ERROR_CANCELLED,
                 "");
    pthread_join(thread, NULL);
}

static void the_stack_is_deep(void **state) {
    (void)state;
    assert_int_equal(result_of("recurse"), 30000);
}

static void the_host_may_do_as_it_likes(void **state) {
    (void)state;
    assert_int_equal(dup2(STDERR_FILENO, 100), 100);
    assert_int_equal(result_of("descriptor"), -1);
    close(100);

    int input = dup(STDIN_FILENO);
    close(STDIN_FILENO);
    (void)signal(SIGCHLD, SIG_IGN);
    echo(&UNCACHED, "no standard input, and no zombies");
    assert_fails(UNCACHED, "crash", NACRE_ERROR_SHADER, "last words");
    (void)signal(SIGCHLD, SIG_DFL);
    dup2(input, STDIN_FILENO);
    close(input);
}

static bool never_fresh(const message *reply) {
    return !reply;
}

static void replies_are_cached(void **state) {
    (void)state;
    int first = echo(&CACHED, "a");
    assert_int_equal(echo(&CACHED, "a"), first);
    assert_int_not_equal(echo(&CACHED, "b"), first);
    assert_int_not_equal(echo(&UNCACHED, "a"), first);
    int second = echo(&(helper_options){.program = "echo-helper", .is_fresh = never_fresh}, "a");
    assert_int_not_equal(second, first);
    assert_int_equal(echo(&CACHED, "a"), second);

    executable helper;
    assert_true(process_find("echo-helper", &helper, NULL));
    assert_int_equal(utimensat(AT_FDCWD, helper.path, NULL, 0), 0);
    assert_int_not_equal(echo(&CACHED, "a"), second);
}

static void a_folder_open_to_others_is_not_used(void **state) {
    (void)state;
    int first = echo(&CACHED, "a");
    assert_int_equal(chmod("nacre", 0770), 0);
    assert_int_not_equal(echo(&CACHED, "a"), first);
}

static void damaged_entries_are_replaced(void **state) {
    (void)state;
    int last = echo(&CACHED, "some text");
    glob_t entries;
    assert_int_equal(glob("nacre/*/*", 0, NULL, &entries), 0);
    file_contents good;
    assert_true(file_read(entries.gl_pathv[0], 4096, &good, NULL));
    int cached = last;
    for (size_t i = 0; i < good.size; i++) {
        bool cut = i % 4 == 0;
        good.bytes[i] ^= 1;
        write_file(entries.gl_pathv[0], good.bytes, cut ? i : good.size);
        good.bytes[i] ^= 1;
        last = echo(&CACHED, "some text");
        assert_int_not_equal(last, cached);
    }
    assert_int_equal(echo(&CACHED, "some text"), last);
    free(good.bytes);
    globfree(&entries);
}

static void *rewrite_and_read(void *failures) {
    char text[50000];
    memset(text, 'x', sizeof text);
    for (int i = 0; i < 40; i++) {
        helper_options options = {.program = "echo-helper", .is_fresh = i % 4 ? NULL : never_fresh};
        if (!call(&options, "echo", text, sizeof text, NULL))
            atomic_fetch_add((atomic_int *)failures, 1);
    }
    return NULL;
}

static void writers_may_race(void **state) {
    (void)state;
    atomic_int failures = 0;
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, rewrite_and_read, &failures), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(failures, 0);
}

static void the_oldest_entries_make_room(void **state) {
    (void)state;
    echo(&CACHED, "a");
    glob_t entries;
    assert_int_equal(glob("nacre/*/*", 0, NULL, &entries), 0);
    char old[PATH_MAX];
    (void)snprintf(old, sizeof old, "%s-old", entries.gl_pathv[0]);
    write_file(old, "", 0);
    assert_int_equal(truncate(old, LIMIT_CACHE_BYTES), 0);
    assert_int_equal(utimensat(AT_FDCWD, old, (struct timespec[2]){{1, 0}, {1, 0}}, 0), 0);
    int fresh = echo(&(helper_options){.program = "echo-helper", .is_fresh = never_fresh}, "a");
    assert_int_equal(access(old, F_OK), -1);
    assert_int_equal(echo(&CACHED, "a"), fresh);
    globfree(&entries);
}

static void misspelt_names_get_the_nearest(void **state) {
    (void)state;
    const char *names[] = {"amp", "range", "rotation_speed", NULL};
    const char *cases[][2] = {{"apm", "'amp'?"},
                              {"RANGE", "'range'?"},
                              {"speed", "'rotation_speed'?"},
                              {"zzz", "choose from amp, range, rotation_speed"},
                              {"", "choose from"}};
    size_t index = 0;
    nacre_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_error(nacre_find_name(names, "parameter", cases[i][0], &index, &error), &error, NACRE_ERROR_ARGUMENT,
                     cases[i][1]);
    assert_true(nacre_find_name(names, "parameter", "range", &index, &error));
    assert_int_equal(index, 1);
}

#define WITH_CACHE(test) cmocka_unit_test_setup_teardown(test, enter_with_empty_cache, leave_scratch_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CACHE(failures_become_errors),
        WITH_CACHE(a_call_can_be_cancelled),
        WITH_CACHE(the_stack_is_deep),
        WITH_CACHE(the_host_may_do_as_it_likes),
        WITH_CACHE(replies_are_cached),
        WITH_CACHE(a_folder_open_to_others_is_not_used),
        WITH_CACHE(damaged_entries_are_replaced),
        WITH_CACHE(writers_may_race),
        WITH_CACHE(the_oldest_entries_make_room),
        cmocka_unit_test(misspelt_names_get_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
