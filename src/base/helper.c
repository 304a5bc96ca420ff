#include "base/helper.h"

#include "base/cache.h"
#include "base/process.h"

#include <stdlib.h>
#include <xxhash.h>

/* Changes whenever the program is rebuilt or replaced, and costs no read of it. */
static uint64_t identify(const executable *helper) {
    const struct stat *status = &helper->status;
    int64_t facts[] = {(int64_t)status->st_ino, status->st_size,        status->st_mtim.tv_sec,
                       status->st_mtim.tv_nsec, status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    return XXH3_64bits(facts, sizeof facts);
}

static bool recall(const helper_options *options, const cache_key *key, message *reply) {
    if (options->no_cache || !cache_read(key, reply))
        return false;
    if (!options->is_fresh || options->is_fresh(reply))
        return true;
    message_free(reply);
    return false;
}

static bool ask(const executable *helper, const helper_options *options, const cache_key *key, message *reply,
                nacre_error *error) {
    packet answer = {0};
    bool done = process_run(helper, options, key->request, &answer, error) && message_unpack(&answer, reply, error);
    if (done && !options->no_cache)
        cache_write(key, &answer);
    free(answer.bytes);
    return done;
}

bool helper_call(const helper_options *options, const message *request, message *reply, nacre_error *error) {
    *reply = (message){0};
    executable helper;
    packet question;
    if (!process_find(options->program, &helper, error) || !message_pack(request, &question, error))
        return false;
    cache_key key = {.identity = identify(&helper), .request = &question};
    bool done = recall(options, &key, reply) || ask(&helper, options, &key, reply, error);
    free(question.bytes);
    return done;
}
