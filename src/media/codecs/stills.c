#include "media/codecs/stills.h"

/* A byte outside the packet counts as 0. */
static uint64_t number_at(const AVPacket *packet, uint64_t position, int bytes, bool big_endian) {
    uint64_t number = 0;
    for (int index = 0; index < bytes; index++) {
        uint64_t place = position + (big_endian ? index : bytes - 1 - index);
        number = number << 8 | (place < (uint64_t)packet->size ? packet->data[place] : 0);
    }
    return number;
}

static uint64_t skip_text(const AVPacket *packet, uint64_t place) {
    while (number_at(packet, place, 1, false))
        place++;
    return place + 1;
}

/* Each attribute has a name, a type, a length and a value. An empty name ends them. */
static uint64_t skip_exr_header(const AVPacket *packet, uint64_t place) {
    while (number_at(packet, place, 1, false)) {
        place = skip_text(packet, skip_text(packet, place));
        place += 4 + number_at(packet, place, 4, false);
    }
    return place + 1;
}

/* After the headers, a table of where each block of pixels lies runs up to the first block. */
static bool exr_is_cut(const AVPacket *packet) {
    enum { TILED = 0x200, DEEP = 0x800, MULTIPART = 0x1000 };
    uint64_t size = packet->size, flags = number_at(packet, 4, 4, false), place = skip_exr_header(packet, 8);
    while (flags & MULTIPART && number_at(packet, place, 1, false))
        place = skip_exr_header(packet, place);
    uint64_t first = size, last = 0;
    for (place += !!(flags & MULTIPART); place < first; place += 8) {
        uint64_t block = number_at(packet, place, 8, false);
        first = FFMIN(first, block);
        last = FFMAX(last, block);
    }
    if (last >= size || !last || flags & (DEEP | MULTIPART))
        return last >= size;
    uint64_t length = last + (flags & TILED ? 16 : 4);
    return length + 4 + number_at(packet, length, 4, false) > size;
}

bool still_is_cut(enum AVCodecID kind, const AVPacket *packet) {
    if (kind == AV_CODEC_ID_QOI)
        return !memmem(packet->data, packet->size, "\0\0\0\0\0\0\0\1", 8);
    return kind == AV_CODEC_ID_EXR && exr_is_cut(packet);
}

static int tiff_orientation(const AVPacket *packet, uint64_t start) {
    enum { ORIENTATION = 0x112, ENTRY_BYTES = 12 };
    bool big_endian = number_at(packet, start, 1, false) == 'M';
    uint64_t directory = start + number_at(packet, start + 4, 4, big_endian);
    uint64_t end = directory + 2 + ENTRY_BYTES * number_at(packet, directory, 2, big_endian);
    for (uint64_t entry = directory + 2; entry < end; entry += ENTRY_BYTES)
        if (number_at(packet, entry, 2, big_endian) == ORIENTATION)
            return (int)number_at(packet, entry + 8, 2, big_endian);
    return 0;
}

int png_orientation(const AVPacket *packet) {
    for (uint64_t chunk = 8; chunk < (uint64_t)packet->size; chunk += 12 + number_at(packet, chunk, 4, true))
        if (number_at(packet, chunk + 4, 4, true) == MKBETAG('e', 'X', 'I', 'f'))
            return tiff_orientation(packet, chunk + 8);
    return 0;
}
