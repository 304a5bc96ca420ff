#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(nacre_error *error, nacre_status status, const char *format, ...) {
    if (!error)
        return;
    /* Formatted aside, so that a caller may wrap the message that `error` already holds. */
    nacre_error fresh = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void error_prefix(nacre_error *error, const char *format, ...) {
    if (!error)
        return;
    char where[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(where, sizeof where, format, arguments);
    va_end(arguments);
    error_set(error, error->status, "%s: %s", where, error->message);
}
