#include "cpu/pairs.h"

#include "base/util.h"

enum { TASK_ROWS = 64 };

typedef struct pairs_job {
    const texture_level *level;
    int plane;
    unsigned char *memory;
} pairs_job;

void pairs_lay_out(texture *bound) {
    pair_levels *levels = &bound->pair_levels;
    for (int level = 0; level < TEXTURE_MOST_LEVELS; level++) {
        const uint32_t width = MAX_OF(bound->size[0] >> level, 1), height = MAX_OF(bound->size[1] >> level, 1);
        levels->scales[0][level] = (float)(256 * width);
        levels->scales[1][level] = (float)(256 * height);
        levels->steps[level] = (width + 2) << 16 | 1;
        levels->starts[level + 1] = levels->starts[level] + (width + 2) * (height + 1);
    }
}

size_t pairs_size(const texture *bound, int plane) {
    return (size_t)bound->pair_levels.starts[TEXTURE_MOST_LEVELS] * (2U << plane);
}

static inline void pair_rows(const unsigned char *restrict near, const unsigned char *restrict far,
                             unsigned char *restrict to, ptrdiff_t width, int channels) {
    for (ptrdiff_t x = 0; x < width; x++)
        for (int channel = 0; channel < channels; channel++) {
            to[2 * (x * channels + channel)] = near[4 * x + channel] ^ 0x80;
            to[2 * (x * channels + channel) + 1] = far[4 * x + channel] ^ 0x80;
        }
}

static bool fill_rows(void *context, int thread, size_t task) {
    (void)thread;
    const pairs_job *job = context;
    const texture_interior *bordered = &job->level->interior;
    const ptrdiff_t width = job->level->size[0] + 2;
    const ptrdiff_t first = (ptrdiff_t)task * TASK_ROWS;
    for (ptrdiff_t y = first; y < MIN_OF(first + TASK_ROWS, job->level->size[1] + 1); y++) {
        const unsigned char *near = (const unsigned char *)bordered->texels + 4 * y * bordered->stride;
        const unsigned char *far = near + (ptrdiff_t)4 * bordered->stride;
        unsigned char *to = job->memory + y * width * (2 << job->plane);
        /* Each call has a constant count, so that the compiler can vectorise it. */
        if (job->plane == 0)
            pair_rows(near, far, to, width, 1);
        else if (job->plane == 1)
            pair_rows(near, far, to, width, 2);
        else
            pair_rows(near, far, to, width, 4);
    }
    return true;
}

void pairs_fill(const texture *bound, int plane, int level, void *memory, pool *threads) {
    const size_t start = (size_t)bound->pair_levels.starts[level] * (2U << plane);
    pairs_job job = {&bound->levels[level], plane, (unsigned char *)memory + start};
    pool_run(threads, (size_t)job.level->size[1] / TASK_ROWS + 1, fill_rows, &job);
}
