#include "base/channel.h"

#include "base/limits.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum { TICK_MILLISECONDS = 20 };

/* Counts ticks rather than reading a clock, so that time spent suspended is not held against the other side. */
static channel_result await(channel *link, short events) {
    for (;;) {
        if (link->cancelled && atomic_load(link->cancelled))
            return CHANNEL_CANCELLED;
        int ready = poll(&(struct pollfd){.fd = link->socket, .events = events}, 1, TICK_MILLISECONDS);
        if (ready > 0)
            return CHANNEL_DONE;
        if (ready < 0 && errno != EINTR)
            return CHANNEL_FAILED;
        if (ready == 0 && link->patience > 0) {
            link->patience -= TICK_MILLISECONDS / 1000.0;
            if (link->patience <= 0)
                return CHANNEL_SILENT;
        }
    }
}

static channel_result transfer(channel *link, short direction, unsigned char *bytes, size_t size) {
    while (size) {
        channel_result result = await(link, direction);
        if (result != CHANNEL_DONE)
            return result;
        ssize_t moved = direction == POLLOUT ? send(link->socket, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL)
                                             : recv(link->socket, bytes, size, MSG_DONTWAIT);
        if (moved < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (moved <= 0)
            return CHANNEL_CLOSED;
        bytes += moved;
        size -= (size_t)moved;
    }
    return CHANNEL_DONE;
}

channel_result channel_send(channel *link, const packet *sent) {
    return transfer(link, POLLOUT, sent->bytes, sent->size);
}

channel_result channel_receive(channel *link, packet *received) {
    packet_header header = {0};
    channel_result result = transfer(link, POLLIN, (unsigned char *)&header, sizeof header);
    if (result != CHANNEL_DONE)
        return result;
    unsigned char *bytes =
        header.size >= sizeof header && header.size <= LIMIT_MESSAGE_BYTES ? malloc(header.size) : NULL;
    if (!bytes)
        return CHANNEL_FAILED;
    result = transfer(link, POLLIN, mempcpy(bytes, &header, sizeof header), header.size - sizeof header);
    if (result == CHANNEL_DONE)
        *received = (packet){.bytes = bytes, .size = header.size};
    else
        free(bytes);
    return result;
}
