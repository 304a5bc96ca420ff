#ifndef NACRE_BASE_IMAGE_H
#define NACRE_BASE_IMAGE_H

#include <nacre/common.h>

/* The image's stride, with the default filled in. */
ptrdiff_t image_stride(const nacre_image *image);

/* Row `y`, counted from the top. */
unsigned char *image_row(const nacre_image *image, int y);

#endif
