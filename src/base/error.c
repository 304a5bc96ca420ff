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
