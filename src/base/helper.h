/* Compilers run in helper programs, with limits on time and memory, because glslang can crash or never finish and LLVM
 * exits on a fatal error. A helper reads one request and writes one reply, and the reply is also the cache entry. */
#ifndef NACRE_BASE_HELPER_H
#define NACRE_BASE_HELPER_H

#include <jansson.h>
#include <nacre/common.h>
#include <stdatomic.h>

/* A JSON object, and bytes that it may refer to by offset. Owns both; `bytes` comes from malloc(). */
typedef struct message {
    json_t *json;
    void *bytes;
    size_t size;
} message;

void message_free(message *unwanted);

typedef struct helper_options {
    const char *program; /* "nacre-front" or "nacre-jit", found relative to the library */
    bool no_cache;
    /* Whether a cached reply still holds, where it depends on more than the request. May be NULL. */
    bool (*is_fresh)(const message *reply);
    const atomic_bool *cancelled; /* may be NULL */
} helper_options;

/* The library's side: answers from the cache, or else runs the helper. */
bool helper_call(const helper_options *options, const message *request, message *reply, nacre_error *error);

/* The helper's side: the whole of its main(). Runs `answer` under the limits, on a stack deep enough for recursion. */
int helper_serve(bool (*answer)(const message *request, message *reply, nacre_error *error));

#endif
