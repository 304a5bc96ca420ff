/* What a compiled shader (a kernel), the code that runs it and the runtime agree on. Freestanding.
 *
 * A kernel shades blocks of pixels. A block fills a few vector registers, each of which holds a small rectangle of
 * pixels, row by row. Coordinates are the shader's own, so y may grow either way in memory. */
#ifndef NACRE_RUNTIME_KERNEL_H
#define NACRE_RUNTIME_KERNEL_H

#include <stddef.h>
#include <stdint.h>

enum { KERNEL_MOST_REGISTERS = 32, KERNEL_MOST_LANES = 256, KERNEL_ALIGNMENT = 64, TEXTURE_MOST_LEVELS = 15 };

#define REGISTER_COLUMNS(lanes) ((lanes) > 4 ? 4 : 2)

/* Textures. */

typedef enum texture_wrap { TEXTURE_CLAMP, TEXTURE_REPEAT, TEXTURE_MIRROR } texture_wrap;
typedef enum texture_shape { TEXTURE_FLAT, TEXTURE_CUBE, TEXTURE_VOLUME } texture_shape;

/* A level and its border as one picture, with what linear sampling needs of it worked out. */
typedef struct texture_interior {
    const void *texels;
    int32_t stride;
    float scale[2], rounder; /* from a coordinate to 1/256 of a texel, plus ROUNDER */
    uint32_t end[2];         /* the position of the last texel */
} texture_interior;

/* Texels are four bytes or four floats. A level is at least two texels wide and high in memory. */
typedef struct texture_level {
    const void *texels;           /* texel 0, 0 of layer 0 */
    int32_t stride, layer_stride; /* in texels; may be negative */
    int32_t size[3];
    texture_interior interior;
} texture_level;

/* Adding this to a float below 2^22 rounds it to a whole number, and leaves that number in the low bits. */
#define ROUNDER 12582912.0F
#define ROUNDER_BITS 0x4b400000U

/* Which samplers suit a texture. LINEAR and NEAREST are for a flat one with one level; any other has neither.
 * TILED is a flat one of bytes that repeats and is filtered, with any number of levels. */
typedef uint8_t texture_form;
enum { TEXTURE_FLOATS = 1, TEXTURE_LINEAR = 2, TEXTURE_NEAREST = 4, TEXTURE_TILED = 8 };

/* A plane of pairs has the levels of a TILED texture, with their borders, laid out so that one load gets a whole square
 * of texels. Each of its texels has two bytes for a channel: its own, and that of the texel in the next row, both less
 * 128. Plane 0 has red, plane 1 red and green, and plane 2 all four channels. */
enum { TEXTURE_PLANES = 3 };

/* Where each level is in a plane. The arrays are whole vectors, so that each lane can pick its own level. */
typedef struct pair_levels {
    float scales[2][TEXTURE_MOST_LEVELS + 1]; /* from a coordinate to 1/256 of a texel */
    uint32_t steps[TEXTURE_MOST_LEVELS + 1];  /* in texels: 1 in the low half, and a row in the high half */
    uint32_t starts[TEXTURE_MOST_LEVELS + 1]; /* in texels */
} pair_levels;

/* What a kernel takes for granted of a slot, because it makes many reads from it: a bit for each plane of pairs that
 * it needs, and whether it relies on the form that it was compiled for. */
typedef uint8_t texture_needs;
enum { TEXTURE_SAME_FORM = 1 << TEXTURE_PLANES };

typedef struct texture texture;

/* Works in place on four vectors for each register: three coordinates and a level become red, green, blue and alpha. */
typedef void texture_function(const texture *self, void *vectors, int32_t registers);

/* The same for a *grid*, in which the first coordinate changes only with the column and the second only with the row,
 * as in most filters. The block is `across` registers wide. Only its first row of registers has the first coordinate,
 * only its first column has the second, and only its first register has the other two vectors. */
typedef void texture_grid_function(const texture *self, void *vectors, int32_t registers, int32_t across);

/* Noise and heights are read from red alone, which takes about half the work. */
typedef struct texture_reads {
    texture_function *whole, *red;
    texture_grid_function *whole_grid, *red_grid;
} texture_reads;

struct texture {
    texture_reads sample, fetch;
    int32_t size[4]; /* by ir_image_axis */
    texture_shape shape;
    texture_wrap wrap;
    texture_form form;
    int32_t nearest;
    int32_t border; /* 1 where each layer has a ring of texels around it, for filtering across the edge */
    const void *pairs[TEXTURE_PLANES]; /* those that the kernel needs */
    pair_levels pair_levels;
    texture_level levels[TEXTURE_MOST_LEVELS];
};

/* Lattice cells; see jit/cell_memos.c.
 *
 * Keys and results pass through *records*, which have a vector for each register of the block: first those of each key,
 * and then those of each result. In memory a cell_window is followed by its table, which has a row of results for each
 * of its cells.
 *
 * A cell's *numbers* are its keys as integers that differ by one between neighbours: a float has ROUNDER added, and is
 * taken as bits. -0 has the number INT32_MIN, which is in no window. */

enum { CELL_KEYS = 3, CELL_RESULTS = 16, CELL_TAGS = 12 };

#define CELL_SIDE_BITS(keys) ((keys) == 1 ? 8 : (keys) == 2 ? 4 : 3)
#define CELL_WINDOW(keys) (1 << (keys) * CELL_SIDE_BITS(keys))
#define CELL_QUADS(results) (((results) + 3) / 4) /* a row of the table has this many times four words */

/* The cells from one corner's numbers to the other's. */
typedef struct cell_box {
    int32_t low[CELL_KEYS], high[CELL_KEYS];
} cell_box;

typedef struct cell_window {
    _Alignas(KERNEL_ALIGNMENT) cell_box alike; /* cells that all have the same results; it may be empty */
    int32_t origin[CELL_KEYS];
    int32_t is_filled;
    int32_t credit;       /* what windows have saved so far, less what they have cost */
    int32_t backoff;      /* for so many more blocks, nothing is looked up */
    int32_t last_backoff; /* how long the latest one was; 0 once a window has served a block */
    uint32_t tags[CELL_TAGS];
    _Alignas(KERNEL_ALIGNMENT) uint32_t results_alike[CELL_RESULTS];
} cell_window;

typedef struct cell_site {
    int32_t registers, results;
    int32_t float_keys; /* a bit for each key */
    int32_t cost;       /* of the memo's body */
    int32_t is_bounded; /* the kernel gives the bounds of its cells, and can take CELL_ALIKE for an answer */
    /* For a grid_function. */
    int32_t columns, rows; /* of registers, in a block */
    int32_t row_keys;      /* a bit for each key that follows the row; the others follow the column */
} cell_site;

/* Registers are listed as the address of the scratch memory, plus a vector for each register before them. */
typedef unsigned char *listed_register;

/* What passes between a kernel and a cell_function. Room for the records of one more block follows it. */
typedef struct cell_exchange {
    /* For each key, a vector of the lowest numbers in each lane, and one of the highest. */
    _Alignas(KERNEL_ALIGNMENT) unsigned char bounds[CELL_KEYS][2][KERNEL_ALIGNMENT];
    listed_register missed[KERNEL_MOST_REGISTERS + 1];
    listed_register *all;             /* the block's registers */
    const void *grid_keys[CELL_KEYS]; /* for a grid_function: a vector for each column of registers, or each row */
    /* What is wanted of the function, and then what it wants of the kernel. */
    void *records;
    listed_register *first, *end;
    /* The function's own, while a window is being filled. */
    listed_register *wanted_first, *wanted_end;
    int32_t cells_listed;
} cell_exchange;

enum { CELL_STALE_RECORDS = 1, CELL_STALE_WINDOW = 2 };
typedef enum cell_answer { CELL_DONE, CELL_ALIKE, CELL_WORK, CELL_WORK_AND_ASK_AGAIN } cell_answer;

/* Sees to it that the listed registers of `records` get their results; all of them, if the records are stale. Where the
 * window does not have those, it asks the kernel to run the memo's body. The kernel lists them in `exchange->first` and
 * `exchange->end`. */
typedef cell_answer cell_function(cell_exchange *exchange, const cell_site *site, cell_window *window, void *records,
                                  int32_t stale);

/* Comes before a cell_function, where each key follows only the column or only the row. Neighbouring columns or rows of
 * registers then often have the same keys, and only the first of them needs results. It lists those registers as
 * wanted, and writes their keys to the records.
 *
 * `stand_ins` has an int64_t for each column and then for each row, a vector apart. A register's two add up to the
 * offset of the vectors that hold its results. */
typedef void grid_function(cell_exchange *exchange, const cell_site *site, void *records, void *stand_ins);

/* The part of the runtime that kernels call rather than inline. There is one for each instruction set. */
typedef struct kernel_runtime {
    cell_function *cells[CELL_KEYS][CELL_QUADS(CELL_RESULTS)];
    grid_function *grids[CELL_KEYS];
    /* For bytes, then floats. */
    texture_reads sample[2], fetch[2];
    texture_reads sample_linear[2], sample_nearest[2]; /* only for a flat texture with one level */
} kernel_runtime;

/* Kernels. */

typedef struct block_place {
    int16_t x, y;
} block_place;

typedef struct kernel_job {
    const uint32_t *uniforms;
    const texture *textures;
    const kernel_runtime *runtime;
    void *scratch;         /* the thread's own; aligned, zeroed before its first use, and kept between calls */
    const void *cancelled; /* a byte that may be set at any time */
    /* The blocks to shade, in pixels from x, y. There is at least one, and each is written whole. One more place
     * follows them, at which the kernel only prefetches. */
    const block_place *blocks, *blocks_end;
    int32_t x, y;
    unsigned char *pixels; /* of x, y */
    int64_t stride;
    int32_t size[2]; /* of the frame */
    float centre[2]; /* where in its square a pixel is shaded */
    uint32_t serial; /* never 0; changes whenever the uniforms, the textures, the size or the centre may have */
    /* Where the frame's blocks keep steady values, or NULL; aligned, and zeroed before its first use. */
    void *steady;
    int64_t steady_steps[2];    /* in bytes, from one block to the next along x and y */
    uint32_t steady_serial;     /* never 0; changes whenever a steady value may have */
    volatile uint32_t *calling; /* only for a kernel that is compiled for a profile: see jit/lines.h */
} kernel_job;

/* Returns 0, or one more than the number of a loop that did not end. Runs with denormals flushed to zero. */
typedef uint32_t kernel_function(const kernel_job *job);

#endif
