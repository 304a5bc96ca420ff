/* Brings HDR and wide-gamut video to sRGB. FFmpeg's filters for it need zimg, and take several times as long. */
#ifndef NACRE_MEDIA_CODECS_GAMUT_H
#define NACRE_MEDIA_CODECS_GAMUT_H

#include <libavutil/frame.h>
#include <nacre/common.h>

typedef struct gamut gamut;

bool gamut_is_hdr(const AVFrame *frame);
bool gamut_is_needed(const AVFrame *frame);

/* For frames like this one. The caller frees it with free(). NULL when memory runs out. */
gamut *gamut_open(const AVFrame *frame);

void gamut_apply(const gamut *mapping, const nacre_image *rgba16);

#endif
