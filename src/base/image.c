#include "base/image.h"

size_t nacre_format_size(nacre_format format) {
    return (size_t)4 << format;
}

ptrdiff_t image_stride(const nacre_image *image) {
    return image->stride ? image->stride : image->width * (ptrdiff_t)nacre_format_size(image->format);
}

unsigned char *image_row(const nacre_image *image, int y) {
    return (unsigned char *)image->pixels + y * image_stride(image);
}
