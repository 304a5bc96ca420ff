/* Waiting that a caller's canceller, or the owner of the waiting thread, can end. */
#ifndef NACRE_MEDIA_CANCEL_H
#define NACRE_MEDIA_CANCEL_H

#include "base/error.h"
#include "base/thread.h"

#include <nacre/media.h>
#include <stdatomic.h>

typedef struct cancellation {
    nacre_canceller caller;
    atomic_bool closing;
} cancellation;

bool is_cancelled(const cancellation *cancel);

/* Waits for one of poll()'s events. False if cancelled. */
bool wait_for_file(int file, short events, const cancellation *cancel);

#endif
