/* Sends SDL_USEREVENT when a file is saved. It watches folders, because editors save by replacing the file. */
#ifndef NACRE_CLI_PLAY_WATCHER_H
#define NACRE_CLI_PLAY_WATCHER_H

#include "../common.h"

#include <SDL.h>

typedef struct watcher {
    int notices, alarm; /* inotify, and the event that ends the thread */
    SDL_Thread *thread;
} watcher;

/* The caller calls watcher_close() whatever the result. */
bool watcher_open(watcher *eye, nacre_error *error);
void watcher_close(watcher *eye);

/* Watches a folder, or the one that really holds a file, from now on. */
void watcher_add(const watcher *eye, const char *path);

/* Changes whenever one of these files is saved, replaced or removed. */
uint64_t files_stamp(const char *const *paths, size_t count);

#endif
