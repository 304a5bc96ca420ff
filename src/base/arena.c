#include "base/arena.h"

#include "base/util.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Fuzzing makes this 0, so that the sanitiser sees the end of each allocation. */
#ifndef ARENA_CHUNK_BYTES
#define ARENA_CHUNK_BYTES (64 * 1024)
#endif

struct arena_chunk {
    struct arena_chunk *next;
    size_t used, capacity;
    alignas(max_align_t) unsigned char bytes[];
};

void *arena_alloc(arena *pool, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    bytes = ROUND_UP(bytes, alignof(max_align_t));
    struct arena_chunk *chunk = pool->chunks;
    if (!chunk || chunk->capacity - chunk->used < bytes) {
        size_t capacity = MAX_OF(bytes, (size_t)ARENA_CHUNK_BYTES);
        chunk = calloc(1, sizeof *chunk + capacity);
        if (!chunk)
            return NULL;
        chunk->capacity = capacity;
        chunk->next = pool->chunks;
        pool->chunks = chunk;
    }
    chunk->used += bytes;
    return chunk->bytes + chunk->used - bytes;
}

char *arena_strdup(arena *pool, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = arena_alloc(pool, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void arena_free(arena *pool) {
    while (pool->chunks) {
        struct arena_chunk *next = pool->chunks->next;
        free(pool->chunks);
        pool->chunks = next;
    }
}
