#ifndef NACRE_BASE_THREAD_H
#define NACRE_BASE_THREAD_H

#include <nacre/common.h>
#include <pthread.h>

/* Starts a thread that takes no signals: they are the host program's business, and a closed pipe or a file size limit
 * is then an error and not a death. */
bool start_quiet_thread(pthread_t *thread, void *(*work)(void *), void *argument, nacre_error *error);

#endif
