/* Helpers' replies on disk, in $XDG_CACHE_HOME/nacre or ~/.cache/nacre.
 *
 * An entry holds the whole question beside the reply, so that no collision of hashes can give a wrong answer. The cache
 * is never needed: whatever goes wrong with it is a miss, and no error. */
#ifndef NACRE_BASE_CACHE_H
#define NACRE_BASE_CACHE_H

#include "base/message.h"

typedef struct cache_key {
    uint64_t identity; /* of the program that answers */
    const packet *request;
} cache_key;

bool cache_read(const cache_key *key, message *reply);
void cache_write(const cache_key *key, const packet *reply);

#endif
