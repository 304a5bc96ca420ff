/* Replays packed draws with no C library or operating system, and reports for each whether it gave the same bytes. The
 * start-up code of each machine provides report() and the draws, and calls replay(). */
#include "cpu/float_mode.h"
#include "packed.h"
#include "runtime/called.h"

void report(char letter);
void replay(void);
extern unsigned char draws[];

static _Alignas(KERNEL_ALIGNMENT) uint64_t scratch[PACKED_MOST_SCRATCH / sizeof(uint64_t)];
static unsigned char pixels[PACKED_MOST_SIDE][PACKED_MOST_SIDE * 16];
static kernel_runtime runtime;

static void *address_of(packed_draw *draw, const void *offset) {
    return (char *)draw + (uintptr_t)offset;
}

static texture_reads reads_at(texture_reads place) {
    return *(texture_reads *)((char *)&runtime + (uintptr_t)place.whole);
}

static void unpack(packed_draw *draw) {
    static const char never;
    draw->job.uniforms = address_of(draw, draw->job.uniforms);
    draw->job.textures = draw->textures;
    draw->job.runtime = &runtime;
    draw->job.scratch = scratch;
    draw->job.cancelled = &never;
    draw->job.stride = sizeof pixels[0];
    draw->job.pixels = pixels[0];
    for (texture *own = draw->textures; own < draw->textures + PACKED_TEXTURES; own++) {
        own->sample = reads_at(own->sample);
        own->fetch = reads_at(own->fetch);
        for (int plane = 0; plane < TEXTURE_PLANES; plane++)
            own->pairs[plane] = own->pairs[plane] ? address_of(draw, own->pairs[plane]) : NULL;
        for (texture_level *level = own->levels; level < own->levels + own->size[3]; level++) {
            level->texels = address_of(draw, level->texels);
            level->interior.texels = address_of(draw, level->interior.texels);
        }
    }
}

static bool draws_the_same(packed_draw *draw) {
    if (draw->scratch_size > sizeof scratch)
        return false;
    for (size_t i = 0; i < draw->scratch_size / sizeof scratch[0]; i++)
        scratch[i] = 0;
    kernel_function *kernel = (kernel_function *)((char *)draw + draw->entry);
    for (int y = 0; y < draw->job.size[1]; y += draw->block[1]) {
        for (int x = 0; x < draw->job.size[0]; x += draw->block[0]) {
            const block_place places[2] = {{(int16_t)x, (int16_t)y}};
            draw->job.blocks = places;
            draw->job.blocks_end = places + 1;
            if (kernel(&draw->job))
                return false;
        }
    }
    const unsigned char *expected = (unsigned char *)draw + draw->expected;
    for (int y = 0; y < draw->job.size[1]; y++)
        for (int x = 0; x < draw->job.size[0] * draw->pixel_size; x++)
            if (pixels[y][x] != *expected++)
                return false;
    return true;
}

void replay(void) {
    float_mode_set(KERNEL_FLOAT_MODE);
    FOR_ISA(runtime_add_cells)(&runtime);
    FOR_ISA(runtime_add_samplers)(&runtime);
    report('[');
    for (packed_draw *draw = (packed_draw *)draws; draw->size; draw = (packed_draw *)((char *)draw + draw->size)) {
        unpack(draw);
        report(draws_the_same(draw) ? '=' : '#');
    }
    report(']');
}
