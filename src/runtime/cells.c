/* Keeps the results of a cell memo for a window of lattice cells; see kernel.h, and jit/cell_memos.c for the kernel's side.
 *
 * The window is worked out a whole vector of cells at a time, so each cell is hashed once however many pixels lie in
 * it. That pays only if later blocks fall in the same window. So each window has a credit, which a hit raises by the
 * work that it saved, and a new window lowers by the work that it cost. While the credit is too low it backs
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
    SHORTEST_BACKOFF = 1,
    LONGEST_BACKOFF = 64,
    LEAST_PERMUTED = 4, /* registers */
    FARTHEST_CELL = 1 << 21, /* beyond it, adding ROUNDER does not number floats in order */
};

/* The constants of one call. */
typedef struct call {
    cell_exchange *exchange;
    cell_site site; /* a copy, which no store to the records can be taken to change */
    cell_window *window;
    uintptr_t records; /* less the address of the scratch memory */
    int keys, quads;
} call;

/* A key, or a result after the keys. */
INLINE uints *vector_at(const call *self, listed_register reg, int index) {
    return (uints *)((uintptr_t)reg + self->records) + (ptrdiff_t)index * self->site.registers;
}

INLINE uints *last_results(const call *self) {
    return (uints *)(self->window + 1);
}

INLINE uint32_t *table_of(const call *self) {
    return (uint32_t *)(last_results(self) + (ptrdiff_t)self->site.results * self->site.registers);
}

INLINE bool is_float(const call *self, int key) {
    return self->site.float_keys >> key & 1;
}

/* Only the last three of the quads' results have to be asked about at run time. */
INLINE bool has_result(const call *self, int index) {
    return index <= 4 * (self->quads - 1) || index < self->site.results;
}

/* Numbers cells so that neighbours differ by one. -0 gets a number that is in no window. */
INLINE uints cell_numbers(const call *self, int key, uints bits) {
    return is_float(self, key) ? bits_of(from_bits(bits) + ROUNDER) | as_uints(bits == SIGN_BIT) : bits;
}

INLINE int window_cost(const call *self) {
    return CELL_WINDOW(self->keys) / LANES * (self->site.cost + QUAD_COST * self->quads);
}

INLINE void write_results(const call *self, listed_register reg, int group, const uints four[4]) {
    UNROLLED for (int i = 0; i < 4; i++) {
        if (has_result(self, 4 * group + i))
            *vector_at(self, reg, self->keys + 4 * group + i) = four[i];
    }
}

/* Gives each lane's place in the window, with a byte for each key. Returns a vector that is 0 in the lanes inside. */
INLINE uints find_places(const call *self, const uint32_t *origin, listed_register reg, uints *places) {
    uints outside = 0;
    *places = 0;
    UNROLLED for (int key = 0; key < self->keys; key++) {
        uints offset = cell_numbers(self, key, *vector_at(self, reg, key)) - origin[key];
        outside |= offset;
        *places |= offset << 8 * key;
    }
    return outside & ~0U << CELL_SIDE_BITS(self->keys);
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

INLINE void gather_results(const call *self, listed_register reg, uints places) {
    lane_array rows = {rows_of(self, places)};
    SPILL(rows);
    UNROLLED for (int group = 0; group < self->quads; group++) {
        uints four[4];
        gather_quads(table_of(self) + 4 * group, sizeof(quad), &rows, four);
        write_results(self, reg, group, four);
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

INLINE uint32_t lowest_corner(uints corner) {
    corner = lower_corner(corner, SHUFFLE(corner, corner, EACH_QUAD(PAIRS_SWAPPED)));
    corner = lower_corner(corner, SHUFFLE(corner, corner, EACH_QUAD(HALVES_SWAPPED)));
    corner = lower_corner(corner, SHUFFLE(corner, corner, EACH_QUAD(NEXT_QUAD)));
    return lower_corner(corner, SHUFFLE(corner, corner, EACH_QUAD(NEXT_BUT_ONE_QUAD)))[0];
}

/* Most blocks lie in a box of no more cells than a register has lanes. Then one register of results is gathered for
 * those cells, and the block's are permutations of it. */
INLINE bool permute_results(const call *self, const listed_register *list, int count, const uints *places) {
    uints low = ~0U, flipped_high = ~0U;
    for (int i = 0; i < count; i++) {
        low = lower_corner(low, places[i]);
        flipped_high = lower_corner(flipped_high, ~places[i]);
    }
    const uint32_t corner = lowest_corner(low), reach = ~lowest_corner(flipped_high) - corner;
    int shifts[CELL_KEYS], bits = 0; /* a lane's number has the first key's place in the box in its lowest bits */
    uints box = corner;
    UNROLLED for (int key = 0; key < self->keys; key++) {
        int own_bits = 31 - __builtin_clz(2 * (reach >> 8 * key & 0xff) + 1);
        shifts[key] = 8 * key - bits;
        box += (as_uints(lane_numbers()) >> bits & ((1U << own_bits) - 1)) << 8 * key;
        bits += own_bits;
    }
    if (1 << bits > LANES)
        return false;
    lane_array rows = {rows_of(self, box)};
    SPILL(rows);
    uints results[CELL_RESULTS];
    UNROLLED for (int group = 0; group < self->quads; group++) {
        gather_quads(table_of(self) + 4 * group, sizeof(quad), &rows, results + 4 * group);
    }
    for (int i = 0; i < count; i++) {
        listed_register reg = list[i];
        uints steps = places[i] - corner, lanes = steps;
        UNROLLED for (int key = 1; key < self->keys; key++) {
            lanes |= (key > 1 ? steps & 0xff0000 : steps) >> shifts[key];
        }
        UNROLLED for (int result = 0; result < 4 * self->quads; result++) {
            if (has_result(self, result))
                *vector_at(self, reg, self->keys + result) =
                    bits_of(X86(permvarsf)(from_bits(results[result]), as_ints(lanes)));
        }
    }
    return true;
}
#endif

/* Makes the cell of a register's last lane the window's last cell. */
INLINE void remember_last(const call *self, listed_register reg) {
    self->window->has_last = true;
    UNROLLED for (int key = 0; key < self->keys; key++) {
        self->window->last[key] = (*vector_at(self, reg, key))[LANES - 1];
    }
    UNROLLED for (int i = 0; i < 4 * self->quads; i++) {
        if (has_result(self, i))
            last_results(self)[(ptrdiff_t)i * self->site.registers] = (*vector_at(self, reg, self->keys + i))[LANES - 1];
    }
}

/* Serves the wanted registers that lie in the window. The others are still wanted. */
INLINE void read_window(const call *self) {
    cell_exchange *exchange = self->exchange;
    const listed_register *list = exchange->first;
    const int count = (int)(exchange->end - list);
    const uint32_t origin[] = {self->window->origin[0], self->window->origin[1], self->window->origin[2]};
    uints places[KERNEL_MOST_REGISTERS], outside[KERNEL_MOST_REGISTERS], any_outside = 0;
    for (int i = 0; i < count; i++)
        any_outside |= outside[i] = find_places(self, origin, list[i], &places[i]);
    listed_register *left = exchange->first = exchange->missed, served = list[count - 1];
    if (any(any_outside != 0)) {
        served = NULL;
        for (int i = 0; i < count; i++) {
            if (any(outside[i] != 0))
                *left++ = list[i];
            else
                gather_results(self, served = list[i], places[i]);
        }
    }
#if LANES > 4
    else if (count < LEAST_PERMUTED || !permute_results(self, list, count, places))
#else
    else
#endif
        for (int i = 0; i < count; i++)
            gather_results(self, list[i], places[i]);
    exchange->end = left;
    if (served && self->site.has_last)
        remember_last(self, served);
}

/* Centres the window on the missed cells, unless they are too far apart for it to serve other blocks too. */
INLINE bool place_window(const call *self) {
    const int side = 1 << CELL_SIDE_BITS(self->keys);
    uint32_t origin[CELL_KEYS];
    UNROLLED for (int key = 0; key < self->keys; key++) {
        uint32_t zero = is_float(self, key) ? ROUNDER_BITS : 0;
        ints low = INT32_MAX;
        ints high = INT32_MIN;
        for (const listed_register *reg = self->exchange->first; reg < self->exchange->end; reg++) {
            ints cell = as_ints(cell_numbers(self, key, *vector_at(self, *reg, key)) - zero);
            low = __builtin_elementwise_min(low, cell);
            high = __builtin_elementwise_max(high, cell);
        }
        int64_t lowest = __builtin_reduce_min(low);
        int64_t extent = __builtin_reduce_max(high) - lowest + 1;
        if (extent > side / 2 || lowest < -FARTHEST_CELL || lowest > FARTHEST_CELL)
            return false;
        origin[key] = zero + (uint32_t)(lowest - (side - extent) / 2);
    }
    __builtin_memcpy(self->window->origin, origin, self->keys * sizeof origin[0]);
    return true;
}

/* The same call, on the records that a window is filled through. */
INLINE call for_filling(const call *self) {
    call filling = *self;
    filling.records = (uintptr_t)(self->exchange + 1) - (uintptr_t)self->exchange->all[0];
    return filling;
}

/* Asks for the window's next cells. */
INLINE cell_answer list_cells(call self) {
    const int bits = CELL_SIDE_BITS(self.keys);
    cell_exchange *exchange = self.exchange;
    for (int i = 0; i < self.site.registers; i++, exchange->cells_listed += LANES) {
        uints row = as_uints(lane_numbers() + exchange->cells_listed);
        UNROLLED for (int key = 0; key < self.keys; key++) {
            uints cell = (row >> key * bits & ((1U << bits) - 1)) + self.window->origin[key];
            *vector_at(&self, exchange->all[i], key) = is_float(&self, key) ? bits_of(from_bits(cell) - ROUNDER) : cell;
        }
    }
    exchange->records = exchange + 1;
    exchange->first = exchange->all;
    exchange->end = exchange->all + self.site.registers;
    return CELL_WORK_AND_ASK_AGAIN;
}

/* Puts the results for the cells that were last listed into the table. */
INLINE void keep_cells(call self) {
    int row = self.exchange->cells_listed - self.site.registers * LANES;
    for (int i = 0; i < self.site.registers; i++, row += LANES) {
        for (int group = 0; group < self.quads; group++) {
            uints four[4];
            unsigned char *places[LANES];
            UNROLLED for (int k = 0; k < 4; k++) {
                int result = 4 * group + k < self.site.results ? 4 * group + k : 0;
                four[k] = *vector_at(&self, self.exchange->all[i], self.keys + result);
            }
            UNROLLED for (int lane = 0; lane < LANES; lane++) {
                places[lane] = (unsigned char *)(table_of(&self) + 4 * ((row + lane) * self.quads + group));
            }
            scatter_quads(four, places);
        }
    }
}

INLINE void earn(const call *self, int amount) {
    int credit = self->window->credit + amount;
    self->window->credit = credit < MOST_CREDIT * window_cost(self) ? credit : MOST_CREDIT * window_cost(self);
}

INLINE cell_answer start_window(const call *self) {
    cell_exchange *exchange = self->exchange;
    int count = (int)(exchange->end - exchange->first);
    __builtin_memmove(exchange->missed, exchange->first, count * sizeof *exchange->missed);
    exchange->missed_end = exchange->missed + count;
    self->window->credit -= window_cost(self);
    return list_cells(for_filling(self));
}

INLINE void back_off(const call *self, int unserved) {
    cell_window *window = self->window;
    window->backoff = window->last_backoff =
        window->last_backoff < LONGEST_BACKOFF / 2 ? 2 * window->last_backoff + SHORTEST_BACKOFF : LONGEST_BACKOFF;
    earn(self, window->backoff * unserved * self->site.cost / TRIAL_SHARE);
}

INLINE cell_answer serve(const call *self, int32_t stale) {
    cell_exchange *exchange = self->exchange;
    cell_window *window = self->window;
    bool is_new = exchange->cells_listed;
    if (is_new) {
        keep_cells(for_filling(self));
        if (exchange->cells_listed < CELL_WINDOW(self->keys))
            return list_cells(for_filling(self));
        exchange->cells_listed = 0;
        exchange->first = exchange->missed;
        exchange->end = exchange->missed_end;
    } else if (stale & CELL_STALE_RECORDS) {
        exchange->first = exchange->all;
        exchange->end = exchange->all + self->site.registers;
    }
    /* The credit of a stale window is kept, since one is likely to pay as well here as it did there. */
    window->is_filled = is_new || (window->is_filled && !(stale & CELL_STALE_WINDOW));
    window->has_last &= !(stale & CELL_STALE_WINDOW);
    exchange->records = exchange->all[0] + self->records;
    if (window->backoff) {
        window->backoff--;
        return CELL_WORK;
    }
    int wanted = (int)(exchange->end - exchange->first);
    if (window->is_filled)
        read_window(self);
    int unserved = (int)(exchange->end - exchange->first), served = wanted - unserved;
    earn(self, served * (self->site.cost - LOOKUP_COST - QUAD_COST * self->quads / 2));
    if (served >= unserved)
        window->last_backoff = 0;
    else if (window->credit >= -MOST_DEBT * window_cost(self) && place_window(self))
        return start_window(self);
    else
        back_off(self, unserved);
    return unserved ? CELL_WORK : CELL_DONE;
}

#define DEFINE(keys, quads) \
    static cell_answer serve_##keys##_##quads(cell_exchange *exchange, const cell_site *site, cell_window *window, void *records, int32_t stale) { \
        return serve(&(call){exchange, *site, window, (uintptr_t)records - (uintptr_t)exchange->all[0], keys, quads}, stale); \
    }
#define ENTER(keys, quads) runtime->cells[(keys) - 1][(quads) - 1] = serve_##keys##_##quads;
#define EACH_SHAPE(F) F(1, 1) F(1, 2) F(1, 3) F(1, 4) F(2, 1) F(2, 2) F(2, 3) F(2, 4) F(3, 1) F(3, 2) F(3, 3) F(3, 4)

EACH_SHAPE(DEFINE)

void FOR_ISA(runtime_add_cells)(kernel_runtime *runtime) {
    EACH_SHAPE(ENTER)
}
