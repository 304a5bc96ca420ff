#include "base/cache.h"

#include "base/file.h"
#include "base/limits.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <xxhash.h>

/* Each shard is a folder with its own share of the limit, so that a write has few files to look over. */
enum { SHARDS = 16, SHARD_BYTES = LIMIT_CACHE_BYTES / SHARDS, NAME_ROOM = 64 };

/* The request's packet and the reply's follow. */
typedef struct entry_header {
    uint64_t identity;
    uint64_t checksum; /* of the reply */
} entry_header;

typedef struct place {
    char shard[PATH_MAX - NAME_ROOM];
    char entry[PATH_MAX];
} place;

static bool is_private_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IRWXG | S_IRWXO));
}

static bool descend(place *where, const char *name, bool create) {
    size_t length = strlen(where->shard);
    if (length + strlen(name) >= sizeof where->shard)
        return false;
    memcpy(where->shard + length, name, strlen(name) + 1);
    if (create)
        mkdir(where->shard, S_IRWXU);
    return true;
}

/* Entries are machine code, so a folder that anyone else could write to is not used. */
static bool locate(const cache_key *key, bool create, place *where) {
    const char *base = secure_getenv("XDG_CACHE_HOME");
    bool in_home = !base || base[0] != '/';
    base = in_home ? secure_getenv("HOME") : base;
    where->shard[0] = '\0';
    if (!base || base[0] != '/' || !descend(where, base, create && !in_home) ||
        (in_home && !descend(where, "/.cache", create)) || !descend(where, "/nacre", create) ||
        !is_private_folder(where->shard))
        return false;
    uint64_t hash = XXH3_64bits_withSeed(key->request->bytes, key->request->size, key->identity);
    char shard[NAME_ROOM];
    (void)snprintf(shard, sizeof shard, "/%" PRIx64, hash % SHARDS);
    return descend(where, shard, create) &&
           snprintf(where->entry, sizeof where->entry, "%s/%016" PRIx64, where->shard, hash) > 0;
}

static bool unpack_entry(const cache_key *key, unsigned char *bytes, size_t size, message *reply) {
    entry_header header;
    size_t start = sizeof header + key->request->size;
    if (size < start)
        return false;
    memcpy(&header, bytes, sizeof header);
    packet stored = {.bytes = bytes + start, .size = size - start};
    return header.identity == key->identity &&
           memcmp(bytes + sizeof header, key->request->bytes, key->request->size) == 0 &&
           header.checksum == XXH3_64bits(stored.bytes, stored.size) && message_unpack(&stored, reply, NULL);
}

bool cache_read(const cache_key *key, message *reply) {
    place where;
    file_contents entry;
    if (!locate(key, false, &where) || !file_read(where.entry, SHARD_BYTES, &entry, NULL))
        return false;
    bool found = entry.owner == geteuid() && unpack_entry(key, (unsigned char *)entry.bytes, entry.size, reply);
    free(entry.bytes);
    if (found)
        utimensat(AT_FDCWD, where.entry, NULL, 0); /* marks it as recently used */
    return found;
}

typedef struct survey {
    size_t bytes;
    char oldest[NAME_MAX + 1];
} survey;

static survey survey_shard(DIR *shard, int folder) {
    survey found = {0};
    double oldest_time = 0;
    rewinddir(shard);
    for (struct dirent *item = readdir(shard); item; item = readdir(shard)) {
        struct stat status;
        if (fstatat(folder, item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
            continue;
        found.bytes += (size_t)status.st_size;
        double time = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9;
        if (!found.oldest[0] || time < oldest_time) {
            oldest_time = time;
            memcpy(found.oldest, item->d_name, strlen(item->d_name) + 1);
        }
    }
    return found;
}

/* Removes the least recently used files, which in time takes those that a killed writer left too. */
static void make_room(const char *path, size_t wanted) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *shard = folder < 0 ? NULL : fdopendir(folder);
    if (!shard) {
        if (folder >= 0)
            close(folder);
        return;
    }
    survey found = survey_shard(shard, folder);
    while (found.bytes + wanted > SHARD_BYTES && unlinkat(folder, found.oldest, 0) == 0)
        found = survey_shard(shard, folder);
    closedir(shard);
}

/* Writing past the process's limit on file size would kill it with SIGXFSZ. */
static bool may_write(size_t size) {
    struct rlimit limit;
    return size <= SHARD_BYTES && getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

void cache_write(const cache_key *key, const packet *reply) {
    entry_header header = {.identity = key->identity, .checksum = XXH3_64bits(reply->bytes, reply->size)};
    size_t size = sizeof header + key->request->size + reply->size;
    place where;
    if (!may_write(size) || !locate(key, true, &where))
        return;
    make_room(where.shard, size);
    char temporary[PATH_MAX];
    (void)snprintf(temporary, sizeof temporary, "%s/new-XXXXXX", where.shard);
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return;
    struct iovec parts[] = {
        {&header, sizeof header}, {key->request->bytes, key->request->size}, {reply->bytes, reply->size}};
    bool written = writev(file, parts, 3) == (ssize_t)size;
    if (close(file) != 0 || !written || rename(temporary, where.entry) != 0)
        unlink(temporary);
}
