/* What FFmpeg's decoders overlook in the packet that holds one picture. */
#ifndef NACRE_MEDIA_CODECS_STILLS_H
#define NACRE_MEDIA_CODECS_STILLS_H

#include <libavcodec/avcodec.h>
#include <stdbool.h>

/* For the kinds whose decoder would fill in what is missing. */
bool still_is_cut(enum AVCodecID kind, const AVPacket *packet);

/* The EXIF orientation in a PNG's eXIf chunk, or 0. */
int png_orientation(const AVPacket *packet);

#endif
