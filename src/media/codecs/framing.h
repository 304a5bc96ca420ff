/* Tells from a format's own lengths and trailers that bytes are missing, where FFmpeg reports a plain end. */
#ifndef NACRE_MEDIA_CODECS_FRAMING_H
#define NACRE_MEDIA_CODECS_FRAMING_H

#include <libavformat/avformat.h>
#include <stdbool.h>

/* The tail holds the longest Ogg page or MPEG packet, and what may follow it. */
enum { HEAD_BYTES = 1 << 13, TAIL_BYTES = 1 << 17 };

/* A stream's first and last bytes. Starts zeroed. */
typedef struct stream_ends {
    int64_t size;
    bool is_file; /* and not a pipe */
    uint8_t head[HEAD_BYTES];
    uint8_t tail[TAIL_BYTES]; /* a ring, in which a byte lies at its position modulo the ring's size */
} stream_ends;

/* Takes a pipe's next bytes. */
void stream_ends_append(stream_ends *ends, const uint8_t *bytes, size_t count);

/* Takes the ends of a regular file. False, with errno, if it cannot be read. */
bool stream_ends_read(stream_ends *ends, int file, int64_t size);

/* `last_byte` is where the last packet ended. False for a format that cannot tell. */
bool framing_is_cut(const stream_ends *ends, const AVInputFormat *format, int64_t last_byte);

#endif
