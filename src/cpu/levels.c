#include "cpu/levels.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>

enum { TASK_TEXELS = 1 << 16 };

typedef struct maker {
    const level_form *form;
    const texture_level *source, *made;
    size_t texel_size;
    bool halve;
    int rows_in_task;
} maker;

static unsigned char *texel_at(const maker *self, const texture_level *level, int x, int y, int z) {
    ptrdiff_t index = (ptrdiff_t)z * level->layer_stride + (ptrdiff_t)y * level->stride + x;
    return (unsigned char *)level->texels + index * (ptrdiff_t)self->texel_size;
}

/* The two source texels around a halved texel's centre, and the second one's share in 1/256. For an even size that is a
 * box filter; for an odd one it is the linear reduction that OpenGL drivers use. */
typedef struct taps {
    int at[2];
    uint32_t share;
} taps;

static taps taps_for(const maker *self, int axis, int index) {
    int64_t from = self->source->size[axis];
    int64_t to = self->made->size[axis];
    int64_t position = ((2 * index + 1) * from * 256 + to) / (2 * to) - 128;
    int first = (int)(position >> 8);
    return (taps){{first, MIN_OF(first + 1, (int)from - 1)}, (uint32_t)(position & 255)};
}

static uint32_t share_of(const taps *pair, int which) {
    return which ? pair->share : 256 - pair->share;
}

static void halve_texel(const maker *self, const taps around[3], unsigned char *to) {
    uint32_t whole[4] = {1U << 23, 1U << 23, 1U << 23, 1U << 23};
    float real[4] = {0};
    for (int corner = 0; corner < (around[2].share ? 8 : 4); corner++) {
        int x = corner & 1;
        int y = corner >> 1 & 1;
        int z = corner >> 2;
        uint32_t share = share_of(&around[0], x) * share_of(&around[1], y) * share_of(&around[2], z);
        const unsigned char *from = texel_at(self, self->source, around[0].at[x], around[1].at[y], around[2].at[z]);
        for (int i = 0; i < 4; i++) {
            if (self->form->is_float)
                real[i] += ((const float *)from)[i] * ((float)share * 0x1p-24F);
            else
                whole[i] += from[i] * share;
        }
    }
    for (int i = 0; i < 4; i++) {
        if (self->form->is_float)
            ((float *)to)[i] = real[i];
        else
            to[i] = (unsigned char)(whole[i] >> 24);
    }
}

/* The usual case, two channels at a time. It gives what halve_texel() does. */
static void halve_even_bytes(const uint32_t *restrict above, const uint32_t *restrict below, uint32_t *restrict to,
                             int count) {
    const uint32_t mask = 0x00ff00ff;
    for (ptrdiff_t x = 0; x < count; x++) {
        uint32_t square[] = {above[2 * x], above[2 * x + 1], below[2 * x], below[2 * x + 1]};
        uint32_t even = 0x00020002;
        uint32_t odd = 0x00020002;
        for (int i = 0; i < 4; i++) {
            even += square[i] & mask;
            odd += square[i] >> 8 & mask;
        }
        to[x] = (even >> 2 & mask) | (odd >> 2 & mask) << 8;
    }
}

static void make_row(const maker *self, int y, int z) {
    int width = self->made->size[0];
    unsigned char *row = texel_at(self, self->made, 0, y, z);
    if (!self->halve) {
        memcpy(row, texel_at(self, self->source, 0, y, z), (size_t)width * self->texel_size);
        return;
    }
    taps around[3] = {{{0}, 0}, taps_for(self, 1, y), taps_for(self, 2, z)};
    if (!self->form->is_float && self->source->size[0] == 2 * width && around[1].share == 128 && !around[2].share) {
        halve_even_bytes((const uint32_t *)texel_at(self, self->source, 0, around[1].at[0], around[2].at[0]),
                         (const uint32_t *)texel_at(self, self->source, 0, around[1].at[1], around[2].at[0]),
                         (uint32_t *)row, width);
        return;
    }
    for (int x = 0; x < width; x++) {
        around[0] = taps_for(self, 0, x);
        halve_texel(self, around, row + (size_t)x * self->texel_size);
    }
}

static bool make_rows(void *context, int thread, size_t task) {
    (void)thread;
    const maker *self = context;
    int height = self->made->size[1];
    int first = (int)task * self->rows_in_task;
    for (int row = first; row < MIN_OF(first + self->rows_in_task, height * self->made->size[2]); row++)
        make_row(self, row % height, row / height);
    return true;
}

/* Each face's outward direction, and those in which its columns and rows grow: an axis plus one, signed. */
static const int face_axes[6][3] = {{1, -3, -2}, {-1, 3, -2}, {2, 1, 3}, {-2, 1, -3}, {3, 1, -2}, {-3, -1, -2}};

static int along(const int direction[3], int axis) {
    return axis > 0 ? direction[axis - 1] : -direction[-axis - 1];
}

/* Moves a place just off a face's edge to the texel there on the neighbouring face. */
static void cross_cube_edge(int side, int place[3]) {
    int on_face[] = {side, 2 * place[0] + 1 - side, 2 * place[1] + 1 - side};
    int direction[3] = {0};
    for (int i = 0; i < 3; i++) {
        int axis = face_axes[place[2]][i];
        direction[abs(axis) - 1] = axis > 0 ? on_face[i] : -on_face[i];
    }
    for (int face = 0; face < 6; face++)
        if (along(direction, face_axes[face][0]) > side)
            place[2] = face;
    for (int i = 0; i < 2; i++)
        place[i] = MIN_OF(MAX_OF(along(direction, face_axes[place[2]][1 + i]) + side, 0) / 2, side - 1);
}

static void fill_border_texel(const maker *self, int x, int y, int z) {
    const int32_t *size = self->made->size;
    int place[] = {x, y, z};
    if (self->form->border == BORDER_CUBE)
        cross_cube_edge(size[0], place);
    for (int i = 0; i < 3; i++)
        place[i] = self->form->border == BORDER_REPEAT ? (place[i] + size[i]) % size[i]
                                                       : MIN_OF(MAX_OF(place[i], 0), size[i] - 1);
    memcpy(texel_at(self, self->made, x, y, z), texel_at(self, self->made, place[0], place[1], place[2]),
           self->texel_size);
}

static void fill_border(const maker *self, int extra_layers) {
    const int32_t *size = self->made->size;
    for (int z = -extra_layers; z < size[2] + extra_layers; z++) {
        for (int y = -1; y <= size[1]; y++) {
            bool whole_row = z < 0 || z == size[2] || y < 0 || y == size[1];
            for (int x = -1; x <= size[0]; x += whole_row ? 1 : size[0] + 1)
                fill_border_texel(self, x, y, z);
        }
    }
}

bool level_make(const level_form *form, const texture_level *source, bool halve, pool *threads, void **memory,
                texture_level *made) {
    int extra_layers = form->shape == TEXTURE_VOLUME;
    for (int axis = 0; axis < 3; axis++)
        made->size[axis] = halve && axis < 2 + extra_layers ? MAX_OF(source->size[axis] / 2, 1) : source->size[axis];
    made->stride = made->size[0] + 2;
    made->layer_stride = made->stride * (made->size[1] + 2);
    maker self = {form, source, made, form->is_float ? 4 * sizeof(float) : 4, halve, TASK_TEXELS / made->size[0]};
    if (!*memory)
        *memory = malloc((size_t)made->layer_stride * (size_t)(made->size[2] + 2 * extra_layers) * self.texel_size);
    if (!*memory)
        return false;
    made->texels = *memory;
    made->texels = texel_at(&self, made, 1, 1, extra_layers);
    int rows = made->size[1] * made->size[2];
    pool_run(threads, (size_t)((rows + self.rows_in_task - 1) / self.rows_in_task), make_rows, &self);
    fill_border(&self, extra_layers);
    return true;
}
