/* Finds and runs a helper program. */
#ifndef NACRE_BASE_PROCESS_H
#define NACRE_BASE_PROCESS_H

#include "base/helper.h"

#include <linux/limits.h>
#include <sys/stat.h>

typedef struct executable {
    char path[PATH_MAX];
    struct stat status;
} executable;

/* The first thing that a helper reads from its standard input, which is a socket. The request follows. */
typedef struct process_limits {
    int seconds, megabytes, threads;
} process_limits;

bool process_find(const char *name, executable *found, nacre_error *error);

/* Sends the request and waits for the reply. The process is gone when this returns. */
bool process_run(const executable *helper, const helper_options *options, const packet *request, packet *reply,
                 nacre_error *error);

#endif
