#include "cpu/tiles.h"

#include "base/error.h"
#include "base/image.h"
#include "base/pages.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

/* Wide tiles suit memory. Square ones, walked along a Hilbert curve, come back to a lattice's cells at every scale. */
enum { WIDE_WIDTH = 256, WIDE_HEIGHT = 16, SQUARE_SIDE = 64, TILE_PIXELS = 4096 };
/* At the end of a frame the threads wait for the last tiles. Where each would get fewer than this, the tiles are a
 * quarter of the size. */
enum { LEAST_TILES_TO_A_THREAD = 24 };
enum { SMALLEST_BLOCK = 4, MOST_BLOCKS = TILE_PIXELS / SMALLEST_BLOCK, LARGEST_PIXEL = 16 };

/* What a thread has ahead of the kernel's scratch memory. */
typedef struct spare {
    _Alignas(KERNEL_ALIGNMENT) unsigned char pixels[TILE_PIXELS * LARGEST_PIXEL];
    block_place blocks[MOST_BLOCKS + 1];
} spare;

typedef struct span {
    int start, end;
} span;

typedef struct tiling {
    const tile_work *work;
    int tile[2], block[2];
    span wanted[2]; /* the image, in the frame */
    int origin[2];  /* of the first tile: blocks lie on one grid over the whole frame, and so do quads */
    int columns;
    block_place walk[MOST_BLOCKS + 1];
    size_t block_count;
    atomic_uint failure; /* a kernel's result, or UINT32_MAX for lack of memory */
} tiling;

static block_place hilbert_place(int index, int side) {
    int x = 0;
    int y = 0;
    for (int half = 1; half < side; half *= 2, index /= 4) {
        int right = index / 2 & 1;
        int up = (index ^ right) & 1;
        if (!up) {
            int old_x = x;
            x = right ? half - 1 - y : y;
            y = right ? half - 1 - old_x : old_x;
        }
        x += half * right;
        y += half * up;
    }
    return (block_place){(int16_t)x, (int16_t)y};
}

/* A block is a square, or half of one. */
static void plan_walk(tiling *self) {
    int width = self->block[0];
    int height = self->block[1];
    int across = self->tile[0] / width;
    self->block_count = (size_t)across * (size_t)(self->tile[1] / height);
    for (int i = 0; i < (int)self->block_count; i++) {
        block_place place = {(int16_t)(i % across * width), (int16_t)(i / across * height)};
        if (self->work->compiled->walks_closely) {
            block_place square = hilbert_place(i / (width / height), across);
            place =
                (block_place){(int16_t)(square.x * width), (int16_t)(square.y * width + i % (width / height) * height)};
        }
        self->walk[i] = place;
    }
    self->walk[self->block_count] = (block_place){(int16_t)self->tile[0], 0}; /* the next tile's first */
}

static spare *thread_memory(const tile_work *work, int thread) {
    if (!work->scratches[thread])
        work->scratches[thread] = calloc(1, sizeof(spare) + work->compiled->scratch_size + KERNEL_ALIGNMENT);
    char *memory = work->scratches[thread];
    return memory ? (spare *)(memory + (-(uintptr_t)memory & (KERNEL_ALIGNMENT - 1))) : NULL;
}

/* Keeps the blocks that start before the ends of the spans. */
static void trim_walk(const tiling *self, const span part[2], spare *own, kernel_job *job) {
    block_place *kept = own->blocks;
    for (const block_place *place = self->walk; place < self->walk + self->block_count; place++)
        if (job->x + place->x < part[0].end && job->y + place->y < part[1].end)
            *kept++ = *place;
    job->blocks = own->blocks;
    job->blocks_end = kept;
}

static unsigned char *pixel_at(const tile_work *work, int x, int y) {
    return image_row(&work->image, y - work->y) + (size_t)(x - work->x) * nacre_format_size(work->image.format);
}

static void copy_part(const tile_work *work, const span part[2], const kernel_job *job) {
    size_t pixel_size = nacre_format_size(work->image.format);
    for (int y = part[1].start; y < part[1].end; y++)
        memcpy(pixel_at(work, part[0].start, y),
               job->pixels + (y - job->y) * job->stride + (size_t)(part[0].start - job->x) * pixel_size,
               (size_t)(part[0].end - part[0].start) * pixel_size);
}

/* A filter reads near its own pixel, in an order that the processor cannot foresee: a few lines of many rows. Asking
 * for the whole tile at once lets the misses overlap. */
static void prefetch_part(const nacre_image *image, const span part[2]) {
    size_t pixel_size = nacre_format_size(image->format), row_size = (size_t)(part[0].end - part[0].start) * pixel_size;
    const unsigned char *corner = image_row(image, part[1].start) + (size_t)part[0].start * pixel_size;
    const ptrdiff_t stride = image_stride(image);
    for (int row = 0; row < part[1].end - part[1].start; row++)
        for (size_t offset = 0; offset < row_size; offset += CACHE_LINE)
            __builtin_prefetch(corner + row * stride + offset, 0, 2);
}

static bool draw_tile(void *context, int thread, size_t index) {
    tiling *self = context;
    const tile_work *work = self->work;
    spare *own = thread_memory(work, thread);
    if (!own) {
        atomic_store(&self->failure, UINT32_MAX);
        return false;
    }
    kernel_job job = work->job;
    job.scratch = own + 1;
    job.x = self->origin[0] + (int)(index % (size_t)self->columns) * self->tile[0];
    job.y = self->origin[1] + (int)(index / (size_t)self->columns) * self->tile[1];
    job.blocks = self->walk;
    job.blocks_end = self->walk + self->block_count;
    span part[2];
    bool whole_blocks = true;
    for (int axis = 0; axis < 2; axis++) {
        int start = axis ? job.y : job.x;
        part[axis] =
            (span){MAX_OF(start, self->wanted[axis].start), MIN_OF(start + self->tile[axis], self->wanted[axis].end)};
        whole_blocks &= part[axis].start == start && part[axis].end % self->block[axis] == 0;
    }
    if (part[0].end < job.x + self->tile[0] || part[1].end < job.y + self->tile[1])
        trim_walk(self, part, own, &job);
    for (size_t underlay = 0; underlay < work->underlay_count; underlay++)
        prefetch_part(&work->underlays[underlay], part);
    job.pixels = whole_blocks ? pixel_at(work, job.x, job.y) : own->pixels;
    job.stride = whole_blocks ? work->image.stride : self->tile[0] * (int64_t)nacre_format_size(work->image.format);
    uint32_t result = code_run(work->compiled, &job);
    if (result)
        atomic_store(&self->failure, result);
    else if (!whole_blocks)
        copy_part(work, part, &job);
    return !result && !atomic_load((const atomic_bool *)job.cancelled);
}

bool tiles_draw(pool *threads, const tile_work *work, nacre_error *error) {
    const code *compiled = work->compiled;
    int64_t pixels = (int64_t)work->image.width * work->image.height;
    int others = pool_size(threads) - 1;
    int divisor = pixels < (int64_t)others * LEAST_TILES_TO_A_THREAD * TILE_PIXELS ? 2 : 1;
    tiling self = {
        .work = work,
        .tile = {compiled->walks_closely ? SQUARE_SIDE / divisor : WIDE_WIDTH / divisor / divisor,
                 compiled->walks_closely ? SQUARE_SIDE / divisor : WIDE_HEIGHT},
        .block = {compiled->block_width, compiled->block_height},
        .wanted = {{work->x, work->x + work->image.width}, {work->y, work->y + work->image.height}},
    };
    int counts[2];
    for (int axis = 0; axis < 2; axis++) {
        self.origin[axis] = self.wanted[axis].start / self.block[axis] * self.block[axis];
        counts[axis] = (self.wanted[axis].end - self.origin[axis] + self.tile[axis] - 1) / self.tile[axis];
    }
    self.columns = counts[0];
    plan_walk(&self);
    pool_run(threads, (size_t)counts[0] * (size_t)counts[1], draw_tile, &self);
    uint32_t failure = atomic_load(&self.failure);
    if (failure)
        return failure == UINT32_MAX ? fail_memory(error) : code_blame_loop(compiled, failure, error);
    return !atomic_load((const atomic_bool *)work->job.cancelled) || fail_cancelled(error);
}
