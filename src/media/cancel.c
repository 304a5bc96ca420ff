#include "media/cancel.h"

#include <poll.h>
#include <signal.h>
#include <string.h>

enum { POLL_MILLISECONDS = 50 };

bool is_cancelled(const cancellation *cancel) {
    return cancel->closing || (cancel->caller.is_cancelled && cancel->caller.is_cancelled(cancel->caller.context));
}

bool wait_for_file(int file, short events, const cancellation *cancel) {
    while (!is_cancelled(cancel))
        if (poll(&(struct pollfd){.fd = file, .events = events}, 1, POLL_MILLISECONDS) > 0)
            return true;
    return false;
}

bool start_quiet_thread(pthread_t *thread, void *(*work)(void *), void *argument, nacre_error *error) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int code = pthread_create(thread, NULL, work, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return code == 0 || fail(error, NACRE_ERROR_SYSTEM, "cannot start a thread: %s", strerror(code));
}
