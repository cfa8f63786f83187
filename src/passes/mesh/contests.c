/* Where groups overlap, a point belongs to the one whose F is greatest. A group is first meshed as
 * if it were alone. Then each rival contests the bricks and the vertices where it may win. */
#include "passes/mesh/mesher.h"

#include <string.h>

/* Lists the things that have this rival in `pairs`, as their second numbers. */
static void pick(mb_mesher *mesher, size_t count, int rival) {
    const uint32_t *masks = mesher->words.items;
    ivec2 *picked = mesher->pairs.items;
    mesher->pairs.count = 0;
    for (size_t i = 0; i < count; i++)
        if (masks[i] >> rival & 1) picked[mesher->pairs.count++] = (ivec2){0, (int)i};
}

mb_status mb_mesher_contest(mb_mesher *mesher, size_t count, int times, mb_field_sums sums) {
    const size_t word = sizeof(uint32_t);
    mesher->words.count = mesher->pairs.count = 0;
    if (!mb_list_reserve(&mesher->words, count + 1, word) ||
        !mb_list_reserve(&mesher->pairs, count + 1, sizeof(ivec2)))
        return MB_FAIL_MEMORY(mesher->error);
    memcpy(mesher->words.items, mesher->transfer.mapped, count * word);
    sums.contests = true;
    for (int rival = 0; rival <= (int)mesher->balls->traits.last_group; rival++) {
        pick(mesher, count, rival);
        if (!mesher->pairs.count) continue;
        MB_TRY(mb_mesher_upload(mesher, &mesher->contested, mesher->pairs.items,
                                mesher->pairs.count * sizeof(ivec2)));
        sums.push.rival = rival;
        sums.push.total = times * (int)mesher->pairs.count;
        MB_TRY(mb_mesher_sum(mesher, &sums, 0, 0));
    }
    return MB_OK;
}
