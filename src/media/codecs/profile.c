#include "media/codecs/profile.h"

#include "base/image.h"

#include <stdlib.h>

static cmsHTRANSFORM to_srgb(cmsHPROFILE profile, cmsUInt32Number pixels, cmsUInt32Number flags) {
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    if (!srgb)
        return NULL;
    cmsHTRANSFORM transform = cmsCreateTransform(profile, pixels, srgb, pixels, INTENT_PERCEPTUAL, flags);
    cmsCloseProfile(srgb);
    return transform;
}

/* sRGB comes in many profiles, which differ in their rounding. Its pixels should stay exactly as they are. */
static bool changes_colours(cmsHPROFILE profile) {
    static const uint8_t probes[][3] = {{200, 60, 60}, {60, 200, 60}, {60, 60, 200}, {16, 16, 16}, {128, 128, 128}};
    uint8_t results[sizeof probes];
    cmsHTRANSFORM transform = to_srgb(profile, TYPE_RGB_8, cmsFLAGS_NOOPTIMIZE);
    if (!transform)
        return false;
    cmsDoTransform(transform, probes, results, sizeof probes / 3);
    cmsDeleteTransform(transform);
    for (size_t index = 0; index < sizeof probes; index++)
        if (abs(results[index] - probes[index / 3][index % 3]) > 1)
            return true;
    return false;
}

cmsHTRANSFORM profile_open(const AVFrame *frame, nacre_format format) {
    const AVFrameSideData *data = av_frame_get_side_data(frame, AV_FRAME_DATA_ICC_PROFILE);
    cmsHPROFILE profile = data && format != NACRE_RGBA32F ? cmsOpenProfileFromMem(data->data, data->size) : NULL;
    if (!profile)
        return NULL;
    cmsHTRANSFORM transform = NULL;
    if (changes_colours(profile))
        transform = to_srgb(profile, format == NACRE_RGBA8 ? TYPE_RGBA_8 : TYPE_RGBA_16, 0);
    cmsCloseProfile(profile);
    return transform;
}

void profile_apply(cmsHTRANSFORM transform, const nacre_image *image) {
    for (int y = 0; y < image->height; y++)
        cmsDoTransform(transform, image_row(image, y), image_row(image, y), image->width);
}
