/* Sets of octree nodes, as sorted lists of the 64-bit keys of shaders/mesh/keys.glsl. */
#ifndef MB_GEOM_NODE_KEYS_H
#define MB_GEOM_NODE_KEYS_H

#include "core/list.h"
#include "mesh/types.h"

static inline int mb_key_level(uint64_t key) {
    return (int)(key >> KEY_LEVEL_SHIFT);
}

/* It is also the seed that names this brick alone. */
uint64_t mb_brick_key(const int brick[3]);

/* The key's index in a set, or -1. */
int32_t mb_keys_find(const mb_list *keys, uint64_t key);

/* The seed that names the eight nodes around point 0. */
uint64_t mb_seed_around_zero(int level);

/* Fills each level's empty set with the nodes that its seeds name. This and the next two return
 * false when out of memory. `scratch` is a list of keys that they may use. */
bool mb_keys_sow(mb_list sets[KEY_LEVELS], const uint64_t *seeds, size_t count, mb_list *scratch);

bool mb_keys_merge(mb_list *keys, const mb_list *more, mb_list *scratch);

/* Replaces each node with the children that its mask has a bit for; with no masks, with all. */
bool mb_keys_descend(mb_list *keys, const uint32_t *masks, mb_list *scratch);

/* Finds the 2 x 2 x 2 nodes from each sorted key on, for rising indices. It starts zeroed. */
typedef struct mb_key_cursor {
    size_t next[8];
} mb_key_cursor;

/* Sets `found` to their indices, or to -1. */
void mb_keys_find_corners(const mb_list *keys, size_t index, mb_key_cursor *cursor,
                          int32_t found[8]);

#endif
