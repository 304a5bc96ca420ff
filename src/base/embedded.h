/* Files that the build compiles in. To make a table, add this to a target's sources,
 *
 *     custom_target(input: files(...), output: 'my_files.c', command: [embed, 'my_files', '@OUTPUT@', '@INPUT@'])
 *
 * and declare `extern const embedded_file my_files[];`. */
#ifndef NACRE_BASE_EMBEDDED_H
#define NACRE_BASE_EMBEDDED_H

#include <stddef.h>

/* A table ends with an entry whose name is NULL. */
typedef struct embedded_file {
    const char *name; /* without its folder */
    const char *text; /* followed by a zero byte */
    size_t size;
    const char *stem; /* the name without its extension */
} embedded_file;

/* NULL where the table has no such file. */
const embedded_file *embedded_find(const embedded_file *table, const char *name);

#endif
