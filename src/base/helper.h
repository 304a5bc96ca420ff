/* Compilers run in helper programs, with limits on time and memory, because glslang can crash or never finish and LLVM
 * exits on a fatal error. A helper reads one request and writes one reply, and the reply is also the cache entry. */
#ifndef NACRE_BASE_HELPER_H
#define NACRE_BASE_HELPER_H

#include "base/message.h"

#include <stdatomic.h>

typedef struct helper_options {
    const char *program; /* "nacre-front" or "nacre-jit", found relative to the library */
    bool no_cache;
    /* Whether a cached reply still holds, where it depends on more than the request. May be NULL. */
    bool (*is_fresh)(const message *reply);
    const atomic_bool *cancelled; /* may be NULL */
    int seconds;                  /* of processor time; default LIMIT_COMPILE_SECONDS */
    int megabytes;                /* of resident memory; default LIMIT_COMPILE_MEGABYTES */
    int threads;                  /* that the helper may work on; default 1. Its reply must serve any number. */
} helper_options;

/* The library's side: answers from the cache, or else runs the helper. Failures are never cached.
 * The bytes of a message that has been received are followed by a zero, which `size` does not count. */
bool helper_call(const helper_options *options, const message *request, message *reply, nacre_error *error);

/* The helper's side: the whole of its main(). Runs `answer` under the limits, on a stack deep enough for recursion,
 * and ends the process without running destructors. What a helper prints is shown only if it crashes. */
int helper_serve(bool (*answer)(const message *request, message *reply, nacre_error *error));
/* For `answer`: the `threads` of the library's options. */
int helper_thread_count(void);

#endif
