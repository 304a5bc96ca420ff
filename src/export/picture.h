/* Pictures inside text. */
#ifndef NACRE_EXPORT_PICTURE_H
#define NACRE_EXPORT_PICTURE_H

#include <jansson.h>
#include <nacre/common.h>

/* A data: URL of a PNG, or of a JPEG where the picture is opaque and has more than `lossless_pixels`. */
json_t *picture_to_url(const nacre_image *image, int lossless_pixels, nacre_error *error);

/* The bare pixels in base64: RGBA8, top row first. */
json_t *picture_to_pixels(const nacre_image *image, nacre_error *error);

#endif
