/* Packets over the socket between the library and a helper. */
#ifndef NACRE_BASE_CHANNEL_H
#define NACRE_BASE_CHANNEL_H

#include "base/message.h"

#include <stdatomic.h>

typedef struct channel {
    int socket;
    double patience;              /* seconds of silence that remain before the other side is given up; 0: for ever */
    const atomic_bool *cancelled; /* may be NULL */
} channel;

typedef enum channel_result {
    CHANNEL_DONE,
    CHANNEL_CLOSED,
    CHANNEL_SILENT,
    CHANNEL_CANCELLED,
    CHANNEL_FAILED, /* out of memory, or not a packet */
} channel_result;

/* Neither raises SIGPIPE. */
channel_result channel_send(channel *link, const packet *sent);
channel_result channel_receive(channel *link, packet *received);

#endif
