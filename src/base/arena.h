/* Memory that is freed all at once. */
#ifndef NACRE_BASE_ARENA_H
#define NACRE_BASE_ARENA_H

#include <stddef.h>

/* Starts as {0}. */
typedef struct arena {
    struct arena_chunk *chunks;
} arena;

/* Zeroed and aligned for any type. NULL when memory runs out or the size overflows. */
void *arena_alloc(arena *pool, size_t count, size_t size);
#define ARENA_NEW(pool, type, count) ((type *)arena_alloc(pool, count, sizeof(type)))

char *arena_strdup(arena *pool, const char *text);
void arena_free(arena *pool);

#endif
