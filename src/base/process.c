#include "base/process.h"

#include "base/channel.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/util.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A helper polices its own processor time. The clock on the wall only catches one that is stuck in a system call, so
 * it is generous enough for a machine under heavy load. */
enum { WALL_SECONDS_PER_PROCESSOR_SECOND = 30 };

/* An installed library has its helpers in a folder of their own, and a built one beside it. Tests link the library's
 * objects into programs further down the build tree. */
static const char *const HELPER_FOLDERS[] = {"nacre/", "", "../", "../../"};
enum { FOLDERS_FOR_A_LIBRARY = 2 };

bool process_find(const char *name, executable *found, nacre_error *error) {
    Dl_info symbol;
    struct link_map *object = NULL;
    char home[PATH_MAX] = "";
    bool is_library = dladdr1(HELPER_FOLDERS, &symbol, (void **)&object, RTLD_DL_LINKMAP) && object->l_name[0];
    if (is_library)
        dlinfo(object, RTLD_DI_ORIGIN, home); /* absolute, even if the process has changed directory since */
    else if (readlink("/proc/self/exe", home, sizeof home - 1) > 0)
        dirname(home);
    for (size_t i = 0; home[0] && i < (is_library ? FOLDERS_FOR_A_LIBRARY : COUNT_OF(HELPER_FOLDERS)); i++) {
        int length = snprintf(found->path, sizeof found->path, "%s/%s%s", home, HELPER_FOLDERS[i], name);
        if (length < PATH_MAX && stat(found->path, &found->status) == 0 && S_ISREG(found->status.st_mode))
            return true;
    }
    return fail(error, NACRE_ERROR_UNSUPPORTED, "the installation is incomplete: %s/nacre/%s is missing", home, name);
}

/* The host's, and a setting that only the environment can give to malloc(). Huge pages save a tenth of a short
 * compilation. The caller frees the list. */
static char **helper_environment(void) {
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **list = (char **)calloc(count + 2, sizeof *list);
    if (list)
        list[0] = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1";
    for (size_t i = 0; list && i < count; i++)
        list[i + 1] = environ[i];
    return list;
}

/* The child gets none of the host's descriptors or signal settings. It has its own process group, so that Ctrl-C goes
 * to the host alone; it ends when the socket closes. Returns an errno. */
static int spawn(const executable *helper, int socket, int log, pid_t *child) {
    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int problem = ENOMEM;
    char **environment = helper_environment();
    if (environment && !posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO) &&
        !posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO) &&
        !posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO) &&
        !posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1))
        problem = posix_spawn(child, helper->path, &actions, &attributes, (char *[]){(char *)helper->path, NULL},
                              environment);
    free((void *)environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return problem;
}

static channel_result converse(int socket, const helper_options *options, const packet *request, packet *reply) {
    process_limits limits = {
        .seconds = options->seconds ? options->seconds : LIMIT_COMPILE_SECONDS,
        .megabytes = options->megabytes ? options->megabytes : LIMIT_COMPILE_MEGABYTES,
        .threads = MAX_OF(options->threads, 1),
    };
    channel link = {
        .socket = socket,
        .patience = (double)limits.seconds * WALL_SECONDS_PER_PROCESSOR_SECOND,
        .cancelled = options->cancelled,
    };
    channel_result result = channel_send(&link, &(packet){.bytes = (unsigned char *)&limits, .size = sizeof limits});
    if (result == CHANNEL_DONE)
        result = channel_send(&link, request);
    return result == CHANNEL_DONE ? channel_receive(&link, reply) : result;
}

/* The wait status, or 0 where the host ignores SIGCHLD or has collected the child itself. */
static int reap(pid_t child, channel_result result) {
    if (result != CHANNEL_DONE && result != CHANNEL_CLOSED)
        kill(child, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status;
}

static bool report_crash(const char *name, int status, int log, nacre_error *error) {
    char printed[1536] = "";
    ssize_t length = pread(log, printed, sizeof printed - 1, 0);
    while (length > 0 && printed[length - 1] == '\n')
        printed[--length] = '\0';
    const char *cause = WIFSIGNALED(status) ? sigdescr_np(WTERMSIG(status)) : NULL;
    return fail(error, NACRE_ERROR_SHADER, "the compiler (%s) crashed on this shader%s%s%s%s", name, cause ? ": " : "",
                cause ? cause : "", printed[0] ? "\n" : "", printed);
}

static bool report(channel_result result, const char *name, int status, int log, nacre_error *error) {
    switch (result) {
    case CHANNEL_DONE: return true;
    case CHANNEL_CLOSED: return report_crash(name, status, log, error);
    case CHANNEL_SILENT: return fail(error, NACRE_ERROR_LIMIT, "the compiler (%s) does not answer", name);
    case CHANNEL_CANCELLED: return fail_cancelled(error);
    default: return fail_memory(error);
    }
}

bool process_run(const executable *helper, const helper_options *options, const packet *request, packet *reply,
                 nacre_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, NACRE_ERROR_SYSTEM, "cannot start %s: %m", helper->path);
    /* Opened after the sockets, so that it is never descriptor 0, which spawn() replaces first. */
    int log = memfd_create("nacre-log", MFD_CLOEXEC);
    pid_t child = 0;
    int problem = log < 0 ? errno : spawn(helper, ends[1], log, &child);
    close(ends[1]);
    bool done = false;
    if (problem) {
        error_set(error, NACRE_ERROR_SYSTEM, "cannot start %s: %s", helper->path, strerrordesc_np(problem));
    } else {
        channel_result result = converse(ends[0], options, request, reply);
        done = report(result, options->program, reap(child, result), log, error);
    }
    close(ends[0]);
    if (log >= 0)
        close(log);
    return done;
}
