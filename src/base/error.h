#ifndef NACRE_BASE_ERROR_H
#define NACRE_BASE_ERROR_H

#include <nacre/common.h>

/* Fills `error`, which may be NULL. */
__attribute__((format(printf, 3, 4))) void error_set(nacre_error *error, nacre_status status, const char *format, ...);

/* Puts "<where>: " before the message that `error` holds. */
__attribute__((format(printf, 2, 3))) void error_prefix(nacre_error *error, const char *format, ...);

/* For `return fail(error, status, format, ...)`. A macro, so that static analysis sees the false. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_within(...) (error_prefix(__VA_ARGS__), false)
#define fail_memory(error) fail(error, NACRE_ERROR_SYSTEM, "out of memory")
#define fail_cancelled(error) fail(error, NACRE_ERROR_CANCELLED, "cancelled")
#define fail_like(error, earlier) fail(error, (earlier)->status, "%s", (earlier)->message)

#endif
