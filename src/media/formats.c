#include "media/formats.h"

#include "base/error.h"
#include "base/suggest.h"
#include "base/util.h"
#include "media/sequence.h"

#include <string.h>

/* FFmpeg counts a fixed quantiser in these steps. */
enum { QUANTISER = 118 };

#define PNG_OPTIONS "pred=paeth:compression_level=4"

static const file_format formats[] = {
    {"png", .kind = FORMAT_STILL, .codec = "png", .pixels = "rgba", .deep_pixels = "rgba64be", .options = PNG_OPTIONS},
    {"jpg", "jpeg", FORMAT_STILL, .codec = "mjpeg", .pixels = "yuvj444p", .options = "flags=+qscale:qmin=1",
     .quality = {"global_quality", 16 * QUANTISER, QUANTISER, 92, NULL}},
    {"webp", .kind = FORMAT_STILL, .codec = "libwebp", .pixels = "bgra",
     .quality = {"quality", 1, 100, 90, "lossless=1:quality=50"}},
    {"tiff", "tif", FORMAT_STILL, .codec = "tiff", .pixels = "rgba", .deep_pixels = "rgba64le",
     .options = "compression_algo=deflate"},
    {"exr", .kind = FORMAT_STILL, .codec = "exr", .pixels = "gbrapf32", .drawn = NACRE_RGBA32F,
     .options = "compression=zip16:format=float"},
    {"gif", .kind = FORMAT_GIF},
    {"apng", .kind = FORMAT_VIDEO, .container = "apng", .codec = "apng", .pixels = "rgba", .deep_pixels = "rgba64be",
     .options = PNG_OPTIONS, .file_options = "plays=0", .pipe_options = "plays=0"},
    /* A crf of 0 would be lossless, in a profile that browsers do not play. */
    {"mp4", "m4v", FORMAT_VIDEO, "mp4", "libx264", "aac", "yuv420p", .options = "preset=veryfast",
     .file_options = "movflags=+faststart", .pipe_options = "movflags=+frag_keyframe+delay_moov+default_base_moof",
     .quality = {"crf", 51, 10, 80, NULL}},
    {"webm", .kind = FORMAT_VIDEO, "webm", "libvpx-vp9", "libopus", "yuva420p", .options = "b=0:row-mt=1:cpu-used=5",
     .quality = {"crf", 63, 14, 80, NULL}},
    {"mov", .kind = FORMAT_VIDEO, "mov", "prores_ks", "pcm_s16le", "yuva444p10", .drawn = NACRE_RGBA16,
     .options = "profile=4444:vendor=apl0:flags=+qscale", .pipe_options = "movflags=+frag_keyframe+delay_moov",
     .quality = {"global_quality", 16 * QUANTISER, QUANTISER, 80, NULL}},
    {"mkv", .kind = FORMAT_VIDEO, "matroska", "ffv1", "flac", "bgra", "gbrap16", .options = "g=1"},
    {"y4m", .kind = FORMAT_VIDEO, "yuv4mpegpipe", "wrapped_avframe", .pixels = "yuv420p", .untagged = true},
    {"rgba", "raw", FORMAT_RAW, .deep_pixels = "rgba64"},
};

const file_format *format_find(const char *path, const char *name, nacre_error *error) {
    const char *dot = strrchr(basename(path), '.');
    if (!name && !dot) {
        error_set(error, NACRE_ERROR_ARGUMENT, "%s has no extension, so it needs a format, such as png, mp4 or rgba",
                  strcmp(path, "-") == 0 ? "standard output" : path);
        return NULL;
    }
    name = name ? name : dot + 1;
    size_t index = 0;
    for (; index < COUNT_OF(formats); index++)
        if (strcasecmp(formats[index].name, name) == 0 ||
            (formats[index].other_name && strcasecmp(formats[index].other_name, name) == 0))
            return &formats[index];
    return name_find(NAMES_OF(formats, COUNT_OF(formats)), "output format", name, &index, error) ? &formats[index]
                                                                                                 : NULL;
}

bool nacre_output_describe(const char *path, const char *format, nacre_output_info *info, nacre_error *error) {
    const file_format *found = format_find(path, format, error);
    if (!found)
        return false;
    *info = (nacre_output_info){
        .format = found->name,
        .still = found->kind == FORMAT_STILL,
        .raw = found->kind == FORMAT_RAW,
        .sequence = is_sequence(path),
        .has_sound = found->sound_codec,
    };
    return !info->sequence || info->still || info->raw ||
           fail(error, NACRE_ERROR_ARGUMENT, "%s numbers its files, but %s is not a format of single pictures", path,
                found->name);
}
