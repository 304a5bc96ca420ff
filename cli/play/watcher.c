#include "watcher.h"

#include <errno.h>
#include <libgen.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

/* A save may take several steps. */
enum { SETTLE_MILLISECONDS = 40 };

static int watch(void *argument) {
    const watcher *eye = argument;
    struct pollfd files[] = {{.fd = eye->notices, .events = POLLIN}, {.fd = eye->alarm, .events = POLLIN}};
    while (poll(files, COUNT_OF(files), -1) < 0 || !files[1].revents) {
        SDL_Delay(SETTLE_MILLISECONDS);
        char notices[4096];
        while (read(eye->notices, notices, sizeof notices) > 0)
            continue;
        SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
    }
    return 0;
}

bool watcher_open(watcher *eye, nacre_error *error) {
    *eye = (watcher){.notices = inotify_init1(IN_NONBLOCK | IN_CLOEXEC), .alarm = eventfd(0, EFD_CLOEXEC)};
    return (eye->notices >= 0 && eye->alarm >= 0 && (eye->thread = SDL_CreateThread(watch, "watcher", eye))) ||
           fail(error, NACRE_ERROR_SYSTEM, "cannot watch for saved files: %s", strerror(errno));
}

void watcher_close(watcher *eye) {
    if (eye->thread) {
        eventfd_write(eye->alarm, 1);
        SDL_WaitThread(eye->thread, NULL);
    }
    if (eye->notices > 0)
        close(eye->notices);
    if (eye->alarm > 0)
        close(eye->alarm);
}

void watcher_add(const watcher *eye, const char *path) {
    char *real = realpath(path, NULL);
    struct stat status;
    if (real && stat(real, &status) == 0)
        inotify_add_watch(eye->notices, S_ISDIR(status.st_mode) ? real : dirname(real), IN_CLOSE_WRITE | IN_MOVED_TO);
    free(real);
}

uint64_t files_stamp(const char *const *paths, size_t count) {
    uint64_t stamp = 0;
    for (size_t index = 0; index < count; index++) {
        struct stat status = {0};
        stat(paths[index], &status);
        uint64_t facts[] = {status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
        for (size_t fact = 0; fact < COUNT_OF(facts); fact++)
            stamp = (stamp ^ facts[fact]) * 0x100000001b3;
    }
    return stamp;
}
