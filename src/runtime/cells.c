/* Keeps the results of a cell memo for a window of lattice cells; see kernel.h, and jit/cell_memos.c for the kernel's
 * side.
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

INLINE uint32_t *table_of(const call *self) {
    return (uint32_t *)(self->window + 1);
}

INLINE bool is_float(const call *self, int key) {
    return self->site.float_keys >> key & 1;
}

/* Only the last three of the quads' results have to be asked about at run time. */
INLINE bool has_result(const call *self, int index) {
    return index <= 4 * (self->quads - 1) || index < self->site.results;
}

/* For a key that is known not to be -0. */
INLINE uints numbers_inside(const call *self, listed_register reg, int key) {
    uints bits = *vector_at(self, reg, key);
    return is_float(self, key) ? bits_of(from_bits(bits) + ROUNDER) : bits;
}

INLINE ints cell_numbers(const call *self, listed_register reg, int key) {
    ints numbers = as_ints(numbers_inside(self, reg, key));
    return is_float(self, key) ? (*vector_at(self, reg, key) == SIGN_BIT ? (ints)INT32_MIN : numbers) : numbers;
}

INLINE int window_cost(const call *self) {
    return CELL_WINDOW(self->keys) / LANES * (self->site.cost + QUAD_COST * self->quads);
}

/* ---- Reading the window ---- */

/* Numbers the cells of a box from its corner, with the first key in the lowest bits. */
typedef struct numbering {
    int shifts[CELL_KEYS];
    uint32_t corner; /* what the corner's numbers add up to */
} numbering;

INLINE numbering number_box(const call *self, const int32_t *low, const int *bits) {
    numbering made = {0};
    UNROLLED for (int key = 0; key < self->keys; key++) {
        made.shifts[key] = key ? made.shifts[key - 1] + bits[key - 1] : 0;
        made.corner += (uint32_t)low[key] << made.shifts[key];
    }
    return made;
}

INLINE numbering number_rows(const call *self) {
    const int bits = CELL_SIDE_BITS(self->keys);
    return number_box(self, self->window->origin, (const int[]){bits, bits, bits});
}

INLINE ints places_in(const call *self, const numbering *box, listed_register reg) {
    uints places = -box->corner;
    UNROLLED for (int key = 0; key < self->keys; key++) {
        places += numbers_inside(self, reg, key) << box->shifts[key];
    }
    return as_ints(places);
}

INLINE void gather_rows(const call *self, ints places, uints *results) {
    lane_array rows = {places * self->quads};
    SPILL(rows);
    UNROLLED for (int group = 0; group < self->quads; group++) {
        gather_quads(table_of(self) + 4 * group, sizeof(quad), &rows, results + 4 * group);
    }
}

INLINE void write_results(const call *self, listed_register reg, const uints *results) {
    UNROLLED for (int i = 0; i < 4 * self->quads; i++) {
        if (has_result(self, i))
            *vector_at(self, reg, self->keys + i) = results[i];
    }
}

INLINE void gather_results(const call *self, const numbering *rows, listed_register reg) {
    uints results[CELL_RESULTS];
    gather_rows(self, places_in(self, rows, reg), results);
    write_results(self, reg, results);
}

/* The box around the wanted registers' cells. */
INLINE cell_box find_box(const call *self) {
    const cell_exchange *exchange = self->exchange;
    cell_box box;
    UNROLLED for (int key = 0; key < self->keys; key++) {
        ints low = INT32_MAX, high = INT32_MIN;
        if (self->site.is_bounded) {
            low = *(const ints *)exchange->bounds[key][0];
            high = *(const ints *)exchange->bounds[key][1];
        }
        for (const listed_register *reg = exchange->first; !self->site.is_bounded && reg < exchange->end; reg++) {
            low = __builtin_elementwise_min(low, cell_numbers(self, *reg, key));
            high = __builtin_elementwise_max(high, cell_numbers(self, *reg, key));
        }
        box.low[key] = __builtin_reduce_min(low);
        box.high[key] = __builtin_reduce_max(high);
    }
    return box;
}

INLINE bool is_in_window(const call *self, const cell_box *box) {
    uint32_t offsets = 0;
    UNROLLED for (int key = 0; key < self->keys; key++) {
        uint32_t origin = (uint32_t)self->window->origin[key];
        offsets |= ((uint32_t)box->low[key] - origin) | ((uint32_t)box->high[key] - origin);
    }
    return offsets >> CELL_SIDE_BITS(self->keys) == 0;
}

/* Notes that the cells of a box all have the results in a lane of `results`. */
INLINE void note_alike(const call *self, const cell_box *box, const uints *results) {
    UNROLLED for (int key = 0; key < self->keys; key++) {
        self->window->alike.low[key] = box->low[key];
        self->window->alike.high[key] = box->high[key];
    }
    UNROLLED for (int i = 0; i < 4 * self->quads; i++) {
        self->window->results_alike[i] = results[i][0];
    }
}

INLINE bool are_alike(const call *self, const uints *results) {
    uints differences = 0;
    UNROLLED for (int i = 0; i < 4 * self->quads; i++) {
        differences |= results[i] ^ results[i][0];
    }
    return !any(differences != 0);
}

/* Most blocks lie in a box of no more cells than a register has lanes. Then one register of results is gathered for
 * those cells, and the block's are permutations of it. `bits` is how many each key needs. */
INLINE cell_answer read_small_box(const call *self, const cell_box *box, const int *bits) {
    const numbering lanes = number_box(self, box->low, bits), rows = number_rows(self);
    uints places = -rows.corner, results[CELL_RESULTS];
    UNROLLED for (int key = 0; key < self->keys; key++) {
        ints number = box->low[key] + (lane_numbers() >> lanes.shifts[key] & ((1 << bits[key]) - 1));
        places += as_uints(__builtin_elementwise_min(number, (ints)box->high[key])) << rows.shifts[key];
    }
    gather_rows(self, as_ints(places), results);
    if (self->site.is_bounded && are_alike(self, results)) {
        note_alike(self, box, results);
        return CELL_ALIKE;
    }
    for (const listed_register *next = self->exchange->first, *end = self->exchange->end; next < end; next++) {
        listed_register reg = *next;
        ints chosen = places_in(self, &lanes, reg);
        uints own[CELL_RESULTS];
        UNROLLED for (int i = 0; i < 4 * self->quads; i++) {
            own[i] = permute(results[i], chosen);
        }
        write_results(self, reg, own);
    }
    return CELL_DONE;
}

/* Serves all the wanted registers, whose box lies in the window. */
INLINE cell_answer read_box(const call *self, const cell_box *box) {
    int bits[CELL_KEYS], all_bits = 0;
    UNROLLED for (int key = 0; key < self->keys; key++) {
        all_bits += bits[key] = 31 - __builtin_clz(2 * (uint32_t)(box->high[key] - box->low[key]) + 1);
    }
    if (1 << all_bits <= LANES)
        return read_small_box(self, box, bits);
    const numbering rows = number_rows(self);
    for (const listed_register *reg = self->exchange->first, *end = self->exchange->end; reg < end; reg++)
        gather_results(self, &rows, *reg);
    return CELL_DONE;
}

/* Serves the wanted registers that lie in the window. The others are still wanted. */
INLINE void read_some(const call *self) {
    cell_exchange *exchange = self->exchange;
    const numbering rows = number_rows(self);
    listed_register *left = exchange->missed;
    for (const listed_register *reg = exchange->first, *end = exchange->end; reg < end; reg++) {
        uints offsets = 0;
        UNROLLED for (int key = 0; key < self->keys; key++) {
            offsets |= as_uints(cell_numbers(self, *reg, key)) - (uint32_t)self->window->origin[key];
        }
        if (any(offsets >> CELL_SIDE_BITS(self->keys) != 0))
            *left++ = *reg;
        else
            gather_results(self, &rows, *reg);
    }
    exchange->first = exchange->missed;
    exchange->end = left;
}

/* ---- Filling the window ---- */

/* Centres the window on a box, unless that is too large for it to serve other blocks too. */
INLINE bool place_window(const call *self, const cell_box *box) {
    const int side = 1 << CELL_SIDE_BITS(self->keys);
    int32_t origin[CELL_KEYS];
    UNROLLED for (int key = 0; key < self->keys; key++) {
        int64_t lowest = box->low[key], extent = box->high[key] - lowest + 1,
                zero = is_float(self, key) ? ROUNDER_BITS : 0;
        if (extent > side / 2 || lowest < zero - FARTHEST_CELL || lowest > zero + FARTHEST_CELL)
            return false;
        origin[key] = (int32_t)(lowest - (side - extent) / 2);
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
            uints cell = (row >> key * bits & ((1U << bits) - 1)) + (uint32_t)self.window->origin[key];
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
    exchange->wanted_first = exchange->first;
    exchange->wanted_end = exchange->end;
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
        exchange->first = exchange->wanted_first;
        exchange->end = exchange->wanted_end;
    } else if (stale & CELL_STALE_RECORDS) {
        exchange->first = exchange->all;
        exchange->end = exchange->all + self->site.registers;
    }
    /* The credit of a stale window is kept, since one is likely to pay as well here as it did there. */
    if (stale & CELL_STALE_WINDOW) {
        window->is_filled = false;
        window->alike.low[0] = INT32_MAX;
        window->alike.high[0] = INT32_MIN;
    }
    window->is_filled |= is_new;
    exchange->records = exchange->all[0] + self->records;
    if (window->backoff) {
        window->backoff--;
        return CELL_WORK;
    }
    const cell_box box = find_box(self);
    const int wanted = (int)(exchange->end - exchange->first);
    const int saving = self->site.cost - LOOKUP_COST - QUAD_COST * self->quads / 2;
    if (window->is_filled && is_in_window(self, &box)) {
        earn(self, wanted * saving);
        window->last_backoff = 0;
        return read_box(self, &box);
    }
    if (window->is_filled)
        read_some(self);
    int unserved = (int)(exchange->end - exchange->first), served = wanted - unserved;
    earn(self, served * saving);
    if (served >= unserved)
        window->last_backoff = 0;
    else if (window->credit >= -MOST_DEBT * window_cost(self) && place_window(self, &box))
        return start_window(self);
    else
        back_off(self, unserved);
    return unserved ? CELL_WORK : CELL_DONE;
}

/* Nearly all keys are floats, and the loops are shorter where that is known. */
INLINE cell_answer serve_any(call self, int32_t stale) {
    const int32_t all_floats = (1 << self.keys) - 1;
    if (self.site.float_keys != all_floats)
        return serve(&self, stale);
    self.site.float_keys = all_floats;
    return serve(&self, stale);
}

/* ---- Grids ---- */

/* A bit for each vector that differs from the one before. */
INLINE uint32_t find_changes(const uints *vectors, int count) {
    uint32_t changes = 0;
    for (int i = count - 1; i > 0; i--)
        changes = 2 * (changes + any(vectors[i] != vectors[i - 1]));
    return changes;
}

/* For the columns of registers, or for the rows. `distinct` has a bit for each that stands for itself. */
INLINE void write_stand_ins(uints *stand_ins, int count, uint32_t distinct, int64_t step) {
    for (int i = 0; i < count; i++)
        *(int64_t *)(stand_ins + i) = (31 - __builtin_clz(distinct & ((2U << i) - 1))) * step;
}

INLINE void list_grid(cell_exchange *exchange, const cell_site site, uints *records, uints *stand_ins, int keys) {
    const uints *vectors[CELL_KEYS];
    uint32_t distinct_columns = 1, distinct_rows = 1;
    UNROLLED for (int key = 0; key < keys; key++) {
        vectors[key] = exchange->grid_keys[key];
        if (site.row_keys >> key & 1)
            distinct_rows |= find_changes(vectors[key], site.rows);
        else
            distinct_columns |= find_changes(vectors[key], site.columns);
    }
    write_stand_ins(stand_ins, site.columns, distinct_columns, sizeof(uints));
    write_stand_ins(stand_ins + site.columns, site.rows, distinct_rows, site.columns * (int64_t)sizeof(uints));
    listed_register first = exchange->all[0], *listed = exchange->first = exchange->missed;
    for (uint32_t rows = distinct_rows; rows; rows &= rows - 1)
        for (uint32_t columns = distinct_columns; columns; columns &= columns - 1) {
            size_t row = __builtin_ctz(rows), column = __builtin_ctz(columns), reg = row * site.columns + column;
            UNROLLED for (int key = 0; key < keys; key++) {
                records[(size_t)key * site.registers + reg] = vectors[key][site.row_keys >> key & 1 ? row : column];
            }
            *listed++ = first + reg * sizeof(uints);
        }
    exchange->end = listed;
}

#define DEFINE_GRID(keys)                                                                                              \
    static void list_grid_##keys(cell_exchange *exchange, const cell_site *site, void *records, void *stand_ins) {     \
        list_grid(exchange, *site, records, stand_ins, keys);                                                          \
    }
DEFINE_GRID(1)
DEFINE_GRID(2)
DEFINE_GRID(3)

#define DEFINE(keys, quads)                                                                                            \
    static cell_answer serve_##keys##_##quads(cell_exchange *exchange, const cell_site *site, cell_window *window,     \
                                              void *records, int32_t stale) {                                          \
        return serve_any(                                                                                              \
            (call){exchange, *site, window, (uintptr_t)records - (uintptr_t)exchange->all[0], keys, quads}, stale);    \
    }
#define ENTER(keys, quads) runtime->cells[(keys) - 1][(quads) - 1] = serve_##keys##_##quads;
#define EACH_SHAPE(F) F(1, 1) F(1, 2) F(1, 3) F(1, 4) F(2, 1) F(2, 2) F(2, 3) F(2, 4) F(3, 1) F(3, 2) F(3, 3) F(3, 4)

EACH_SHAPE(DEFINE)

void FOR_ISA(runtime_add_cells)(kernel_runtime *runtime) {
    EACH_SHAPE(ENTER)
    runtime->grids[0] = list_grid_1;
    runtime->grids[1] = list_grid_2;
    runtime->grids[2] = list_grid_3;
}
