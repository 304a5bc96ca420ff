/* A helper that echoes its request with its process id, or misbehaves as the request's "do" says. */
#include "base/error.h"
#include "base/helper.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void spin(void) {
    for (volatile unsigned turns = 0;; turns++) {
    }
}

static void grow(void) {
    for (;;) {
        void *volatile block = malloc(1 << 20); // NOLINT(clang-analyzer-unix.Malloc): the leak is the point
        if (block)
            memset(block, 1, 1 << 20);
    }
}

static int recurse(int depth) { // NOLINT(misc-no-recursion)
    volatile char frame[1024] = {1};
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

static bool answer(const message *request, message *reply, nacre_error *error) {
    const char *action = json_string_value(json_object_get(request->json, "do"));
    int result = 0;
    if (strcmp(action, "fail") == 0)
        return fail(error, NACRE_ERROR_INPUT, "as asked");
    if (strcmp(action, "crash") == 0) {
        (void)fputs("last words\n", stderr);
        abort();
    }
    if (strcmp(action, "spin") == 0)
        spin();
    if (strcmp(action, "grow") == 0)
        grow();
    if (strcmp(action, "sleep") == 0)
        pause();
    if (strcmp(action, "recurse") == 0)
        result = recurse(30000);
    if (strcmp(action, "descriptor") == 0)
        result = fcntl(100, F_GETFD);
    reply->json = json_pack("{si si}", "pid", getpid(), "result", result);
    reply->bytes = malloc(request->size + 1);
    reply->size = request->size;
    return reply->bytes && memcpy(reply->bytes, request->bytes, request->size);
}

int main(void) {
    return helper_serve(answer);
}
