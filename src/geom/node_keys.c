#include "geom/node_keys.h"

#include <stdlib.h>

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS, RECENT_BITS = 16 };

uint64_t mb_key_first_child(uint64_t key) {
    uint64_t child = (uint64_t)(mb_key_level(key) - 1) << 3 * KEY_BITS;
    for (int shift = 0; shift < 3 * KEY_BITS; shift += KEY_BITS)
        child |= ((key >> shift & ((1U << KEY_BITS) - 1)) * 2 - KEY_BIAS) << shift;
    return child;
}

bool mb_keys_add_corners(mb_list *keys, uint64_t key, uint32_t corners) {
    if (!mb_list_reserve(keys, 8, sizeof key)) return false;
    uint64_t *items = keys->items;
    for (uint32_t corner = 0; corner < 8; corner++)
        if (corners >> corner & 1) items[keys->count++] = key + mb_key_step(corner);
    return true;
}

bool mb_keys_add_many(mb_list *keys, const uint64_t *more, size_t count) {
    uint64_t *recent = calloc(1 << RECENT_BITS, sizeof *recent);
    const bool enough = recent && mb_list_reserve(keys, count + 1, sizeof *more);
    uint64_t *items = keys->items;
    for (size_t i = 0; enough && i < count; i++) {
        uint64_t *slot = &recent[more[i] * 0x9e3779b97f4a7c15U >> (64 - RECENT_BITS)];
        if (*slot != more[i]) items[keys->count++] = *slot = more[i];
    }
    free(recent);
    return enough;
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, int shift) {
    uint32_t starts[DIGIT_VALUES + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[(from[i] >> shift) % DIGIT_VALUES + 1]++;
    for (int digit = 1; digit < DIGIT_VALUES; digit++) starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++) to[starts[(from[i] >> shift) % DIGIT_VALUES]++] = from[i];
}

bool mb_keys_sort(mb_list *keys) {
    if (keys->count == 0) return true;
    uint64_t *items = keys->items;
    uint64_t *spare = calloc(keys->count, sizeof *spare);
    if (!spare) return false;
    for (int shift = 0; shift < 64; shift += 2 * DIGIT_BITS) {
        sort_by_digit(items, spare, keys->count, shift);
        sort_by_digit(spare, items, keys->count, shift + DIGIT_BITS);
    }
    free(spare);
    size_t distinct = 1;
    for (size_t i = 1; i < keys->count; i++)
        if (items[i] != items[distinct - 1]) items[distinct++] = items[i];
    keys->count = distinct;
    return true;
}

void mb_keys_find_corners(const mb_list *keys, size_t index, mb_key_cursor *cursor,
                          int32_t found[8]) {
    const uint64_t *items = keys->items;
    for (uint32_t corner = 0; corner < 8; corner++) {
        const uint64_t wanted = items[index] + mb_key_step(corner);
        size_t next = cursor->next[corner];
        while (next < keys->count && items[next] < wanted) next++;
        found[corner] = next < keys->count && items[next] == wanted ? (int32_t)next : -1;
        cursor->next[corner] = next;
    }
}
