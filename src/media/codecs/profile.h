/* ICC profiles. */
#ifndef NACRE_MEDIA_CODECS_PROFILE_H
#define NACRE_MEDIA_CODECS_PROFILE_H

#include <lcms2.h>
#include <libavutil/frame.h>
#include <nacre/common.h>

/* From the frame's profile to sRGB. NULL where there is nothing to do: it has none, or sRGB's, or an unusable one. */
cmsHTRANSFORM profile_open(const AVFrame *frame, nacre_format format);

void profile_apply(cmsHTRANSFORM transform, const nacre_image *image);

#endif
