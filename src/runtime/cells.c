/* Keeps the results of a cell memo for a window of lattice cells; see kernel.h, and jit/memos.c for the kernel's side.
 *
 * The window is worked out a whole vector of cells at a time, so each cell is hashed once however many pixels lie in
 * it. That pays only if later blocks fall in the same window. So each entry has a credit, which a hit raises by the
 * work that it saved, and a new window lowers by the work that it cost. While the credit is too low the entry backs
 * off: for some blocks the kernel runs the body directly, and then it tries again.
 *
 * None of this can change a result: a row of the table has the bits that the memo's body gives for those keys. */
#include "runtime/called.h"

enum {
    /* Costs, in the units of ir/ops.h. */
    LOOKUP_COST = 34,
    QUAD_COST = 12,
    /* Bounds on the credit, as multiples of the cost of one window. */
    MOST_DEBT = 1,
    MOST_CREDIT = 6,
    /* Backing off raises the credit by one part in so many of the work done meanwhile. So windows are tried again, and
     * can waste no more than that share. */
    TRIAL_SHARE = 32,
    /* In blocks. Each backoff in a row is twice as long as the one before. */
    SHORTEST_BACKOFF = 7,
    LONGEST_BACKOFF = 200,
    FARTHEST_CELL = 1 << 21, /* beyond it, adding ROUNDER does not number floats in order */
};

/* The constants of one call. */
typedef struct call {
    cell_entry *entry;
    uints *records;
    const cell_site *site;
    const cell_lanes *lanes;
    uint32_t busy; /* a bit for each register with a running lane */
    int keys, quads;
} call;

INLINE uint32_t busy_registers(const cell_lanes *lanes) {
    typedef uint16_t words VECTOR_OF(KERNEL_MOST_REGISTERS);
    typedef bool flags VECTOR_OF(KERNEL_MOST_REGISTERS);
    words all;
    __builtin_memcpy(&all, lanes, sizeof all);
    return __builtin_bit_cast(uint16_t, CONVERT(all != 0, flags));
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `reg`
#define EACH_BUSY(reg, self) for (int left = (int)(self)->busy, reg = 0; left && (reg = __builtin_ctz(left), 1); left &= left - 1)

INLINE uints *record_at(const call *self, int index) {
    return self->records + (ptrdiff_t)index * (self->keys + self->site->results);
}

INLINE uints *last_results(const call *self) {
    return (uints *)(self->entry + 1);
}

INLINE uint32_t *table_of(const call *self) {
    return (uint32_t *)(last_results(self) + self->site->results);
}

INLINE bool is_float(const call *self, int key) {
    return self->site->float_keys >> key & 1;
}

/* Only the last three of the quads' results have to be asked about at run time. */
INLINE bool has_result(const call *self, int index) {
    return index <= 4 * (self->quads - 1) || index < self->site->results;
}

/* Numbers cells so that neighbours differ by one. */
INLINE uints cell_numbers(const call *self, int key, uints bits) {
    return is_float(self, key) ? bits_of(from_bits(bits) + ROUNDER) : bits;
}

INLINE int window_cost(const call *self) {
    return CELL_WINDOW(self->keys) / LANES * (self->site->cost + QUAD_COST * self->quads);
}

/* Makes the last running pixel's cell the entry's last cell. */
INLINE void remember_last(const call *self) {
    int reg = 31 - __builtin_clz(self->busy);
    const uint32_t *values = (const uint32_t *)record_at(self, reg) + 31 - __builtin_clz(self->lanes->of[reg]);
    UNROLLED for (int key = 0; key < self->keys; key++) {
        self->entry->last[key] = values[key * LANES];
    }
    UNROLLED for (int i = 0; i < 4 * self->quads; i++) {
        if (has_result(self, i))
            last_results(self)[i] = values[(self->keys + i) * LANES];
    }
}

/* Each lane's place in the window, with a byte for each key. Returns a bit for each lane that is outside the window, or
 * is -0, which has no place. */
INLINE uint32_t find_places(const call *self, int reg, uints *places) {
    const int bits = CELL_SIDE_BITS(self->keys);
    const uints *keys = record_at(self, reg);
    uints outside = 0;
    *places = 0;
    UNROLLED for (int key = 0; key < self->keys; key++) {
        uints offset = cell_numbers(self, key, keys[key]) - self->entry->origin[key];
        outside |= offset | as_uints(keys[key] == SIGN_BIT);
        *places |= offset << 8 * key;
    }
    return lanes_of(outside >> bits != 0);
}

/* Where the table has the results for these places, in quads. */
INLINE ints rows_of(const call *self, uints places) {
    const int bits = CELL_SIDE_BITS(self->keys);
    uints row = 0;
    UNROLLED for (int key = 0; key < self->keys; key++) {
        row |= places >> key * (8 - bits) & ((1U << bits) - 1) << key * bits;
    }
    return as_ints(row) * self->quads;
}

INLINE void write_results(const call *self, int reg, int group, const uints four[4]) {
    UNROLLED for (int i = 0; i < 4; i++) {
        if (has_result(self, 4 * group + i))
            record_at(self, reg)[self->keys + 4 * group + i] = four[i];
    }
}

#if LANES > 4
typedef uint8_t place_bytes VECTOR_OF(4 * LANES);

INLINE uints lower_corner(uints a, uints b) {
    return __builtin_bit_cast(
        uints, __builtin_elementwise_min(__builtin_bit_cast(place_bytes, a), __builtin_bit_cast(place_bytes, b)));
}

#define PAIRS_SWAPPED(first) (first) ^ 1, (first), ((first) + 2) ^ 1, (first) + 2
#define HALVES_SWAPPED(first) (first) + 2, (first) + 3, (first), (first) + 1
#define NEXT_QUAD(first) LANE_NUMBERS((first) ^ 4)
#define NEXT_BUT_ONE_QUAD(first) LANE_NUMBERS(((first) + 8) % LANES)

/* Most blocks that leave a cell of a plane only straddle an edge or a corner. Then four rows serve all their lanes. */
INLINE bool read_square(const call *self, const uints *places) {
    const uint32_t side = 1 << CELL_SIDE_BITS(2);
    uints corner = (side - 2) * 0x101;
    EACH_BUSY(reg, self)
        corner = lower_corner(corner, places[reg]);
    corner = lower_corner(corner, SHUFFLE(corner, corner, EACH_QUAD(PAIRS_SWAPPED)));
    corner = lower_corner(corner, SHUFFLE(corner, corner, EACH_QUAD(HALVES_SWAPPED)));
    corner = lower_corner(corner, SHUFFLE(corner, corner, EACH_QUAD(NEXT_QUAD)));
    corner = lower_corner(corner, SHUFFLE(corner, corner, EACH_QUAD(NEXT_BUT_ONE_QUAD)));
    uints reach = 0;
    EACH_BUSY(reg, self)
        reach |= places[reg] - corner;
    if (any((reach & ~0x101U) != 0))
        return false;
    const uint32_t *first = table_of(self) + 4 * rows_of(self, corner)[0];
    UNROLLED for (int group = 0; group < self->quads; group++) {
        uints rows[4];
        uints squares[4];
        UNROLLED for (uint32_t i = 0; i < 4; i++) {
            rows[i] = load_quads(first + 4 * ((i / 2 * side + i % 2) * self->quads + group), 0, &(lane_array){0}, 0);
        }
        transpose_quads(rows, squares);
        EACH_BUSY(reg, self) {
            uints steps = places[reg] - corner;
            uints four[4];
            UNROLLED for (int i = 0; i < 4; i++) {
                four[i] = bits_of(X86(vpermilvarps)(from_bits(squares[i]), as_ints(steps | steps >> 7)));
            }
            write_results(self, reg, group, four);
        }
    }
    return true;
}
#endif

INLINE bool read_window(const call *self) {
    uints places[KERNEL_MOST_REGISTERS];
    uint32_t outside = 0;
    EACH_BUSY(reg, self)
        outside |= find_places(self, reg, &places[reg]) & self->lanes->of[reg];
    if (outside)
        return false;
#if LANES > 4
    if (self->keys == 2 && read_square(self, places))
        return true;
#endif
    EACH_BUSY(reg, self) {
        lane_array rows = {rows_of(self, places[reg])};
        SPILL(rows);
        UNROLLED for (int group = 0; group < self->quads; group++) {
            uints four[4];
            gather_quads(table_of(self) + 4 * group, sizeof(quad), &rows, four);
            write_results(self, reg, group, four);
        }
    }
    return true;
}

/* Centres the window on the running pixels' cells, unless they are too far apart for it to serve other blocks too. */
INLINE bool place_window(const call *self) {
    const int side = 1 << CELL_SIDE_BITS(self->keys);
    uint32_t origin[CELL_KEYS];
    UNROLLED for (int key = 0; key < self->keys; key++) {
        uint32_t zero = is_float(self, key) ? ROUNDER_BITS : 0;
        ints low = INT32_MAX;
        ints high = INT32_MIN;
        EACH_BUSY(reg, self) {
            uints bits = record_at(self, reg)[key];
            ints cell = bits == SIGN_BIT ? (ints)INT32_MIN : as_ints(cell_numbers(self, key, bits) - zero);
            ints running = ((uints)self->lanes->of[reg] >> as_uints(lane_numbers()) & 1) != 0;
            low = running ? __builtin_elementwise_min(low, cell) : low;
            high = running ? __builtin_elementwise_max(high, cell) : high;
        }
        int64_t lowest = __builtin_reduce_min(low);
        int64_t extent = __builtin_reduce_max(high) - lowest + 1;
        if (extent > side / 2 || lowest < -FARTHEST_CELL || lowest > FARTHEST_CELL)
            return false;
        origin[key] = zero + (uint32_t)(lowest - (side - extent) / 2);
    }
    __builtin_memcpy(self->entry->origin, origin, self->keys * sizeof origin[0]);
    return true;
}

INLINE int32_t list_window(const call *self) {
    const int bits = CELL_SIDE_BITS(self->keys);
    const int count = CELL_WINDOW(self->keys) / LANES;
    for (int i = 0; i < count; i++) {
        uints row = as_uints(lane_numbers() + i * LANES);
        UNROLLED for (int key = 0; key < self->keys; key++) {
            uints cell = (row >> key * bits & ((1U << bits) - 1)) + self->entry->origin[key];
            record_at(self, self->site->registers + i)[key] =
                is_float(self, key) ? bits_of(from_bits(cell) - ROUNDER) : cell;
        }
    }
    return self->site->registers + count;
}

INLINE void keep_window(const call *self) {
    for (int i = 0; i < CELL_WINDOW(self->keys) / LANES; i++) {
        const uints *results = record_at(self, self->site->registers + i) + self->keys;
        for (int group = 0; group < self->quads; group++) {
            uints four[4];
            unsigned char *places[LANES];
            UNROLLED for (int k = 0; k < 4; k++) {
                four[k] = results[4 * group + k < self->site->results ? 4 * group + k : 0];
            }
            UNROLLED for (int lane = 0; lane < LANES; lane++) {
                places[lane] = (unsigned char *)(table_of(self) + 4 * ((i * LANES + lane) * self->quads + group));
            }
            scatter_quads(four, places);
        }
    }
}

INLINE void earn(const call *self, int amount) {
    int credit = self->entry->credit + amount;
    self->entry->credit = credit < MOST_CREDIT * window_cost(self) ? credit : MOST_CREDIT * window_cost(self);
}

/* What is left when the window does not have the block. */
INLINE int32_t serve_miss(const call *self, int32_t worked) {
    cell_entry *entry = self->entry;
    const cell_site *site = self->site;
    if (worked) {
        if (worked > site->registers) {
            keep_window(self);
            entry->has_window = true;
            read_window(self);
        }
        remember_last(self);
        return 0;
    }
    if (entry->credit >= -MOST_DEBT * window_cost(self) && place_window(self)) {
        entry->credit -= window_cost(self);
        return list_window(self);
    }
    entry->backoff = entry->last_backoff =
        entry->last_backoff < LONGEST_BACKOFF / 2 ? 2 * entry->last_backoff + SHORTEST_BACKOFF : LONGEST_BACKOFF;
    earn(self, entry->backoff * __builtin_popcount(self->busy) * site->cost / TRIAL_SHARE);
    return site->registers;
}

INLINE bool serve_hit(call own) {
    /* A copy, which no store to the records can be taken to change. */
    const cell_site site = *own.site;
    const call *self = &own;
    own.site = &site;
    if (!self->entry->has_window || !read_window(self))
        return false;
    remember_last(self);
    self->entry->last_backoff = 0;
    earn(self, __builtin_popcount(self->busy) * (self->site->cost - LOOKUP_COST - QUAD_COST * self->quads / 2));
    return true;
}

#define DEFINE(keys, quads)                                                                                            \
    static __attribute__((noinline)) int32_t miss_##keys##_##quads(                                                    \
        cell_entry *entry, void *records, const cell_site *site, const cell_lanes *lanes, int32_t worked) {                     \
        return serve_miss(&(call){entry, records, site, lanes, busy_registers(lanes), keys, quads}, worked);                                  \
    }                                                                                                                  \
    static int32_t serve_##keys##_##quads(cell_entry *entry, void *records, const cell_site *site, const cell_lanes *lanes,     \
                                          int32_t worked) {                                                            \
        const call own = {entry, records, site, lanes, busy_registers(lanes), keys, quads};                                                   \
        if (!worked && serve_hit(own))                                                 \
            return 0;                                                                                                  \
        return miss_##keys##_##quads(entry, records, site, lanes, worked);                                             \
    }
#define ENTER(keys, quads) runtime->cells[(keys) - 1][(quads) - 1] = serve_##keys##_##quads;
#define EACH_SHAPE(F) F(1, 1) F(1, 2) F(1, 3) F(1, 4) F(2, 1) F(2, 2) F(2, 3) F(2, 4) F(3, 1) F(3, 2) F(3, 3) F(3, 4)

EACH_SHAPE(DEFINE)

void FOR_ISA(runtime_add_cells)(kernel_runtime *runtime) {
    EACH_SHAPE(ENTER)
}
