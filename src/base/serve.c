/* A helper's side. The work runs on a second thread, while the first watches the limits and the library's end of the
 * socket. Unlike setrlimit(), that gives an exact message, and lets a sanitiser reserve its terabytes. */
#include "base/channel.h"
#include "base/error.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { STACK_BYTES = 256 << 20, HEAP_STEP_BYTES = 16 << 20, WATCH_MILLISECONDS = 20 };

static process_limits limits;

typedef struct work {
    bool (*answer)(const message *request, message *reply, nacre_error *error);
    packet request, reply;
    int finished; /* an eventfd */
} work;

static void *run(void *argument) {
    work *job = argument;
    message request = {0};
    message reply = {0};
    nacre_error error = {.status = NACRE_ERROR_SYSTEM, .message = "the compiler failed"};
    if (!message_unpack(&job->request, &request, &error) || !job->answer(&request, &reply, &error) ||
        !message_pack(&reply, &job->reply, &error))
        message_pack_error(&error, &job->reply);
    eventfd_write(job->finished, 1);
    return NULL;
}

static long resident_megabytes(void) {
    char text[128] = "";
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    char *second = text;
    (void)strtol(text, &second, 10);
    return length > 0 ? strtol(second, NULL, 10) * getpagesize() >> 20 : 0;
}

static bool watch(const work *job, nacre_error *error) {
    for (;;) {
        struct pollfd events[] = {{.fd = job->finished, .events = POLLIN}, {.fd = STDIN_FILENO, .events = POLLRDHUP}};
        if (poll(events, 2, WATCH_MILLISECONDS) > 0)
            return events[0].revents || fail_cancelled(error);
        if (clock() / CLOCKS_PER_SEC >= limits.seconds)
            return fail(error, NACRE_ERROR_LIMIT, "the shader takes more than %d s to compile", limits.seconds);
        if (resident_megabytes() > limits.megabytes)
            return fail(error, NACRE_ERROR_LIMIT, "the shader takes more than %d MB to compile", limits.megabytes);
    }
}

static bool start(work *job, pthread_t *thread, nacre_error *error) {
    /* Heaps grow in large steps, to save system calls. */
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    job->finished = eventfd(0, EFD_CLOEXEC);
    bool started = job->finished >= 0 && pthread_create(thread, &attributes, run, job) == 0;
    pthread_attr_destroy(&attributes);
    return started || fail_memory(error);
}

int helper_thread_count(void) {
    return limits.threads;
}

int helper_serve(bool (*answer)(const message *request, message *reply, nacre_error *error)) {
    channel link = {.socket = STDIN_FILENO};
    work job = {.answer = answer};
    if (recv(link.socket, &limits, sizeof limits, MSG_WAITALL) != sizeof limits ||
        channel_receive(&link, &job.request) != CHANNEL_DONE) {
        (void)fprintf(stderr, "%s is a part of libnacre, which runs it when it is needed\n", program_invocation_name);
        return 2;
    }
    nacre_error error;
    pthread_t thread = 0;
    packet reply = {0};
    if (start(&job, &thread, &error) && watch(&job, &error)) {
        pthread_join(thread, NULL);
        reply = job.reply;
    } else {
        message_pack_error(&error, &reply);
    }
    _exit(channel_send(&link, &reply) == CHANNEL_DONE ? EXIT_SUCCESS : EXIT_FAILURE);
}
