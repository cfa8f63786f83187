/* Sets of octree nodes, as sorted lists of the 64-bit keys of shaders/mesh/keys.glsl. */
#ifndef MB_GEOM_NODE_KEYS_H
#define MB_GEOM_NODE_KEYS_H

#include "core/list.h"
#include "mesh/types.h"

/* What a step of 0 or 1 along each axis adds to a key. */
static inline uint64_t mb_key_step(uint64_t corner) {
    return (corner & 1) | (corner >> 1 & 1) << KEY_BITS | (corner >> 2) << 2 * KEY_BITS;
}

static inline int mb_key_level(uint64_t key) {
    return (int)(key >> 3 * KEY_BITS);
}

/* The lowest of a node's eight children. */
uint64_t mb_key_first_child(uint64_t key);

/* Adds those of the 2 x 2 x 2 nodes from `key` on that `corners` has a bit for. These functions
 * return false when out of memory. */
bool mb_keys_add_corners(mb_list *keys, uint64_t key, uint32_t corners);

/* Adds a long list with many repeats, and drops most of those. */
bool mb_keys_add_many(mb_list *keys, const uint64_t *more, size_t count);

/* Sorts the keys and drops repeats. */
bool mb_keys_sort(mb_list *keys);

/* Finds the 2 x 2 x 2 nodes from each sorted key on, for rising indices. It starts zeroed. */
typedef struct mb_key_cursor {
    size_t next[8];
} mb_key_cursor;

/* Sets `found` to their indices, or to -1. */
void mb_keys_find_corners(const mb_list *keys, size_t index, mb_key_cursor *cursor,
                          int32_t found[8]);

#endif
