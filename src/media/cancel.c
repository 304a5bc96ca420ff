#include "media/cancel.h"

#include <poll.h>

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
