#include "media/codecs/framing.h"

#include "base/util.h"

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
#include <unistd.h>

void stream_ends_append(stream_ends *ends, const uint8_t *bytes, size_t count) {
    if (ends->size < HEAD_BYTES)
        memcpy(ends->head + ends->size, bytes, MIN_OF(count, (size_t)(HEAD_BYTES - ends->size)));
    while (count) {
        size_t place = ends->size % TAIL_BYTES, part = MIN_OF(count, TAIL_BYTES - place);
        memcpy(ends->tail + place, bytes, part);
        ends->size += (int64_t)part;
        bytes += part;
        count -= part;
    }
}

bool stream_ends_read(stream_ends *ends, int file, int64_t size) {
    ends->size = size;
    ends->is_file = true;
    int64_t start = MAX_OF(size - TAIL_BYTES, 0), place = start % TAIL_BYTES;
    return pread(file, ends->head, HEAD_BYTES, 0) >= 0 &&
           pread(file, ends->tail + place, TAIL_BYTES - place, start) >= 0 &&
           pread(file, ends->tail, place, size - place) >= 0;
}

/* ---- Stated lengths ---- */

/* The header's own bytes, if `mark` is among them with `needed` bytes from its start. */
static const uint8_t *find_in_head(const stream_ends *ends, const char *mark, size_t needed) {
    return memmem(ends->head, HEAD_BYTES - needed, mark, strlen(mark));
}

/* A writer that cannot go back leaves a length near 2^31, 2^32 or 2^63. Some count the 8 bytes before it too. */
static uint64_t riff_length(const stream_ends *ends) {
    if (memcmp(ends->head, "RF64", 4) == 0)
        return AV_RL64(ends->head + 20);
    uint32_t length = memcmp(ends->head, "RIFF", 4) == 0 ? AV_RL32(ends->head + 4) : 0;
    return length >> 24 == 0xff || (length + (1 << 20)) >> 21 == 1 << 10 ? 0 : length;
}

static uint64_t wave64_length(const stream_ends *ends) {
    return AV_RL64(ends->head + 16);
}

static uint64_t asf_length(const stream_ends *ends) {
    enum { LENGTH = 40, FLAGS = 88, BROADCAST = 1 };
    const uint8_t *properties = find_in_head(ends, "\xa1\xdc\xab\x8c\x47\xa9\xcf\x11", FLAGS + 1);
    return properties && !(properties[FLAGS] & BROADCAST) ? AV_RL64(properties + LENGTH) : 0;
}

static uint64_t caf_length(const stream_ends *ends) {
    uint64_t place = 8;
    for (; place <= HEAD_BYTES - 12; place += 12 + AV_RB32(ends->head + place + 8) * UINT64_C(1))
        if (memcmp(ends->head + place, "data", 4) == 0)
            return place + AV_RB64(ends->head + place + 4);
    return 0;
}

/* Writers that go back to fill the segment's length in leave 8 bytes for it. */
static uint64_t matroska_length(const stream_ends *ends) {
    const uint8_t *segment = find_in_head(ends, "\x18\x53\x80\x67\x01", 12);
    return segment ? segment + 12 - ends->head + (AV_RB64(segment + 4) << 8 >> 8) : 0;
}

/* ---- Trailers ---- */

static int64_t tail_start(const stream_ends *ends) {
    return MAX_OF(ends->size - TAIL_BYTES, 0);
}

/* Big-endian. A byte outside the tail counts as 0. */
static uint64_t number_at(const stream_ends *ends, int64_t position, int bytes) {
    uint64_t number = 0;
    for (int64_t place = position; place < position + bytes; place++)
        number = number << 8 | (place >= tail_start(ends) && place < ends->size ? ends->tail[place % TAIL_BYTES] : 0);
    return number;
}

/* Comments may come before the trailer, or rubbish after it. Some programs leave it out after a whole frame. */
static bool gif_is_whole(const stream_ends *ends, int64_t last_byte) {
    return number_at(ends, ends->size - 2, 2) == ';' || number_at(ends, last_byte - 1, 2) == ';' ||
           (last_byte == ends->size && number_at(ends, last_byte - 1, 1) == 0);
}

static bool ogg_is_whole(const stream_ends *ends) {
    enum { FLAGS = 5, LAST_PAGE = 4, SEGMENT_COUNT = 26, HEADER = 27 };
    int64_t page = ends->size - 4;
    while (page >= tail_start(ends) && number_at(ends, page, 4) != MKBETAG('O', 'g', 'g', 'S'))
        page--;
    int64_t segments = (int64_t)number_at(ends, page + SEGMENT_COUNT, 1), end = page + HEADER + segments;
    for (int64_t index = 0; index < segments; index++)
        end += (int64_t)number_at(ends, page + HEADER + index, 1);
    return page < tail_start(ends) || (number_at(ends, page + FLAGS, 1) & LAST_PAGE && end <= ends->size);
}

/* It ends with its index and that index's length. A stream for a pipe may do without. */
static bool nut_is_whole(const stream_ends *ends) {
    uint64_t length = number_at(ends, ends->size - 12, 8);
    if (!ends->is_file || length > (uint64_t)ends->size)
        return !ends->is_file;
    return length > TAIL_BYTES || number_at(ends, ends->size - (int64_t)length, 2) == ('N' << 8 | 'X');
}

/* Packets have 188 bytes from their sync byte on, and may have 4 before it or 16 after them. */
static bool transport_is_whole(const stream_ends *ends) {
    enum { SYNC = 0x47 };
    return number_at(ends, ends->size - 188, 1) == SYNC || number_at(ends, ends->size - 204, 1) == SYNC ||
           number_at(ends, ends->size - 8, 8) == 0;
}

/* Some packet must reach the end, or the zeros that pad a sector. */
static bool program_is_whole(const stream_ends *ends) {
    enum { END_CODE = 0x1b9, FIRST_PACKET_CODE = 0x1bb, LAST_PACKET_CODE = 0x1ff };
    int64_t end = ends->size;
    while (end > tail_start(ends) && !number_at(ends, end - 1, 1))
        end--;
    for (int64_t place = end - 4; place >= tail_start(ends); place--) {
        uint64_t code = number_at(ends, place, 4);
        int64_t reach = place + 6 + (int64_t)number_at(ends, place + 4, 2);
        if (code == END_CODE ||
            (code >= FIRST_PACKET_CODE && code <= LAST_PACKET_CODE && reach >= end && reach <= ends->size))
            return true;
    }
    return end == tail_start(ends);
}

bool framing_is_cut(const stream_ends *ends, const AVInputFormat *format, int64_t last_byte) {
    static const struct {
        const char *names;
        uint64_t (*length)(const stream_ends *ends);
        bool (*is_whole)(const stream_ends *ends);
    } rules[] = {
        {"avi,wav", .length = riff_length},      {"w64", .length = wave64_length},
        {"asf", .length = asf_length},           {"caf", .length = caf_length},
        {"matroska", .length = matroska_length}, {"ogg", .is_whole = ogg_is_whole},
        {"nut", .is_whole = nut_is_whole},       {"mpegts", .is_whole = transport_is_whole},
        {"mpeg", .is_whole = program_is_whole},
    };
    /* No file is as long as this, so the length is a placeholder. */
    const uint64_t unknown = UINT64_C(1) << 48;
    for (size_t index = 0; index < COUNT_OF(rules); index++) {
        if (!av_match_list(format->name, rules[index].names, ','))
            continue;
        if (rules[index].is_whole)
            return !rules[index].is_whole(ends);
        uint64_t length = rules[index].length(ends);
        return length > (uint64_t)ends->size && length < unknown;
    }
    return av_match_name(format->name, "gif") && !gif_is_whole(ends, last_byte);
}
