/* The stated limits. docs/limits.md lists them for users. */
#ifndef NACRE_BASE_LIMITS_H
#define NACRE_BASE_LIMITS_H

enum {
    LIMIT_PICTURE_SIDE = 16384, /* pixels */
    LIMIT_IMAGE_SLOTS = 32,     /* images that one pass reads */
    LIMIT_THREADS = 1024,
    LIMIT_SAMPLES = 256,        /* in one pixel */
    LIMIT_SECONDS = 1000000000, /* any time, delay or duration */
    LIMIT_FPS = 100000,
    LIMIT_REPLAYED_FRAMES = 1000000, /* of feedback, to reach one frame */
    LIMIT_SOURCE_BYTES = 16 << 20,   /* one file of an effect */
    LIMIT_PRESET_BYTES = 16 << 20,

    LIMIT_COMPILE_SECONDS = 20,      /* of processor time, for one run of a helper */
    LIMIT_COMPILE_MEGABYTES = 2048,  /* of memory, likewise */
    LIMIT_MESSAGE_BYTES = 256 << 20, /* to or from a helper */
    LIMIT_CACHE_BYTES = 256 << 20,

    LIMIT_INLINED_OPERATIONS = 4000000, /* scalar operations and variable accesses, after every call is inlined */
    LIMIT_ARRAY_WORDS = 65536,          /* 32-bit words in one variable */
    LIMIT_CONTROL_DEPTH = 1000,         /* branches, loops and calls inside one another */
    LIMIT_LOOP_DEPTH = 24,
    LIMIT_LOOP_STEPS = 1 << 29, /* operations that one pixel runs in one nest of loops */
};

#endif
