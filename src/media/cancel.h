/* Waiting that a caller's canceller, or the owner of the waiting thread, can end. */
#ifndef NACRE_MEDIA_CANCEL_H
#define NACRE_MEDIA_CANCEL_H

#include "base/error.h"

#include <nacre/media.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct cancellation {
    nacre_canceller caller;
    atomic_bool closing;
} cancellation;

bool is_cancelled(const cancellation *cancel);
#define fail_cancelled(error) fail(error, NACRE_ERROR_CANCELLED, "cancelled")

/* Waits for one of poll()'s events. False if cancelled. */
bool wait_for_file(int file, short events, const cancellation *cancel);

/* Starts a thread that takes no signals, so that a closed pipe or a file size limit is an error and not a death. */
bool start_quiet_thread(pthread_t *thread, void *(*work)(void *), void *argument, nacre_error *error);

#endif
