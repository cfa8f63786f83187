#include "geom/node_keys.h"

#include "core/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS, RECENT_BITS = 16 };

static uint32_t coordinate(uint64_t key, int axis) {
    return (uint32_t)(key >> axis * KEY_BITS) & ((1U << KEY_BITS) - 1);
}

/* What a step of 0 or 1 along each axis adds to a key. */
static uint64_t key_step(uint64_t corner) {
    return (corner & 1) | (corner >> 1 & 1) << KEY_BITS | (corner >> 2) << 2 * KEY_BITS;
}

uint64_t mb_brick_key(const int brick[3]) {
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++)
        key |= (uint64_t)((uint32_t)(brick[axis] + KEY_BIAS) % (1U << KEY_BITS)) << axis * KEY_BITS;
    return key;
}

static int compare_keys(const void *one, const void *other) {
    const uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

int32_t mb_keys_find(const mb_list *keys, uint64_t key) {
    const uint64_t *found = bsearch(&key, keys->items, keys->count, sizeof key, compare_keys);
    return found ? (int32_t)(found - (const uint64_t *)keys->items) : -1;
}

uint64_t mb_seed_around_zero(int level) {
    return (uint64_t)level << KEY_LEVEL_SHIFT | (uint64_t)7 << KEY_SPANS_SHIFT |
           key_step(7) * (KEY_BIAS - 1);
}

/* `recent` has 2^RECENT_BITS keys, by their hash. Dropping most repeats early shortens the sort. */
static bool is_repeat(uint64_t *recent, uint64_t key) {
    uint64_t *slot = &recent[key * 0x9e3779b97f4a7c15U >> (64 - RECENT_BITS)];
    const bool repeats = *slot == key;
    *slot = key;
    return repeats;
}

typedef struct digit {
    int axis, shift;
    uint32_t least; /* of the coordinates */
} digit;

static uint32_t digit_of(uint64_t key, digit which) {
    return ((coordinate(key, which.axis) - which.least) >> which.shift) % DIGIT_VALUES;
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, digit which) {
    uint32_t starts[DIGIT_VALUES + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[digit_of(from[i], which) + 1]++;
    for (int value = 1; value < DIGIT_VALUES; value++) starts[value] += starts[value - 1];
    for (size_t i = 0; i < count; i++) to[starts[digit_of(from[i], which)]++] = from[i];
}

/* Empties a list, and gives it room for so many keys. NULL when out of memory. */
static uint64_t *make_room(mb_list *keys, size_t count) {
    keys->count = 0;
    return mb_list_reserve(keys, count + 1, sizeof(uint64_t)) ? keys->items : NULL;
}

/* A swap would save the copy, but each list is to keep the room that it has grown to. */
static bool copy_keys(mb_list *to, const mb_list *from) {
    if (!make_room(to, from->count)) return false;
    memcpy(to->items, from->items, from->count * sizeof(uint64_t));
    to->count = from->count;
    return true;
}

/* Sorts some keys of one level, and drops repeats. */
static bool sort_keys(mb_list *keys, mb_list *scratch) {
    uint64_t *items = keys->items, *spare = make_room(scratch, keys->count);
    if (!spare) return false;
    uint64_t *from = items, *to = spare;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t least = UINT32_MAX, most = 0;
        for (size_t i = 0; i < keys->count; i++) {
            least = MB_MIN(least, coordinate(from[i], axis));
            most = MB_MAX(most, coordinate(from[i], axis));
        }
        for (int shift = 0; least < most && (most - least) >> shift; shift += DIGIT_BITS) {
            sort_by_digit(from, to, keys->count, (digit){axis, shift, least});
            from = to;
            to = to == spare ? items : spare;
        }
    }
    size_t distinct = 0;
    for (size_t i = 0; i < keys->count; i++)
        if (i == 0 || from[i] != items[distinct - 1]) items[distinct++] = from[i];
    keys->count = distinct;
    return true;
}

static bool sow_seed(mb_list *keys, uint64_t *recent, uint64_t seed) {
    if (!mb_list_reserve(keys, 8, sizeof seed)) return false;
    const uint64_t spans = seed >> KEY_SPANS_SHIFT & 7, first = seed ^ spans << KEY_SPANS_SHIFT;
    for (uint64_t corner = 0; corner < 8; corner++)
        if (!(corner & ~spans) && !is_repeat(recent, first + key_step(corner)))
            ((uint64_t *)keys->items)[keys->count++] = first + key_step(corner);
    return true;
}

bool mb_keys_sow(mb_list sets[KEY_LEVELS], const uint64_t *seeds, size_t count, mb_list *scratch) {
    uint64_t *recent = make_room(scratch, 2 << RECENT_BITS); /* seeds, then nodes */
    bool enough = recent;
    if (enough) memset(recent, 0, sizeof *recent << (RECENT_BITS + 1));
    for (size_t i = 0; enough && i < count; i++)
        if (seeds[i] != EMPTY_SEED && !is_repeat(recent, seeds[i]))
            enough = sow_seed(&sets[mb_key_level(seeds[i])], &recent[1 << RECENT_BITS], seeds[i]);
    for (int level = 0; enough && level < KEY_LEVELS; level++)
        enough = !sets[level].count || sort_keys(&sets[level], scratch);
    return enough;
}

bool mb_keys_merge(mb_list *keys, const mb_list *more, mb_list *scratch) {
    if (!more->count) return true;
    uint64_t *both = make_room(scratch, keys->count + more->count);
    if (!both) return false;
    const uint64_t *ours = keys->items, *theirs = more->items;
    for (size_t i = 0, j = 0; i < keys->count || j < more->count;) {
        const uint64_t one = i < keys->count ? ours[i] : UINT64_MAX;
        const uint64_t other = j < more->count ? theirs[j] : UINT64_MAX;
        both[scratch->count++] = MB_MIN(one, other);
        i += one <= other;
        j += other <= one;
    }
    return copy_keys(keys, scratch);
}

static uint64_t first_child(uint64_t key) {
    uint64_t child = (uint64_t)(mb_key_level(key) - 1) << KEY_LEVEL_SHIFT;
    for (int axis = 0; axis < 3; axis++)
        child |= (uint64_t)(coordinate(key, axis) * 2 - KEY_BIAS) << axis * KEY_BITS;
    return child;
}

typedef struct descent {
    const uint64_t *parents;
    const uint32_t *masks;
    mb_list children;
} descent;

/* Where the parents stop sharing their coordinates from this axis up. */
static size_t end_of_run(const uint64_t *parents, size_t first, size_t end, int axis) {
    size_t next = first;
    while (next < end && !((parents[next] ^ parents[first]) >> axis * KEY_BITS)) next++;
    return next;
}

/* Adds the children on one side along z of a layer of parents, a row at a time. */
static void descend_layer(descent *job, size_t first, size_t end, uint32_t z_corner) {
    uint64_t *children = job->children.items;
    for (size_t row_end = 0; first < end; first = row_end) {
        row_end = end_of_run(job->parents, first, end, 1);
        for (uint32_t corner = z_corner; corner < z_corner + 4; corner += 2) {
            for (size_t i = first; i < row_end; i++) {
                const uint64_t child = first_child(job->parents[i]) + key_step(corner);
                const uint32_t kept = job->masks ? job->masks[i] >> corner : 3;
                if (kept & 1) children[job->children.count++] = child;
                if (kept & 2) children[job->children.count++] = child + 1;
            }
        }
    }
}

/* The children come out in order, so they need no sort. */
bool mb_keys_descend(mb_list *keys, const uint32_t *masks, mb_list *scratch) {
    if (!make_room(scratch, 8 * keys->count)) return false;
    descent job = {keys->items, masks, *scratch};
    for (size_t first = 0, end = 0; first < keys->count; first = end) {
        end = end_of_run(job.parents, first, keys->count, 2);
        descend_layer(&job, first, end, 0);
        descend_layer(&job, first, end, 4);
    }
    return copy_keys(keys, &job.children);
}

void mb_keys_find_corners(const mb_list *keys, size_t index, mb_key_cursor *cursor,
                          int32_t found[8]) {
    const uint64_t *items = keys->items;
    for (uint32_t corner = 0; corner < 8; corner++) {
        const uint64_t wanted = items[index] + key_step(corner);
        size_t next = cursor->next[corner];
        while (next < keys->count && items[next] < wanted) next++;
        found[corner] = next < keys->count && items[next] == wanted ? (int32_t)next : -1;
        cursor->next[corner] = next;
    }
}
