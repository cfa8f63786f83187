/* Counts the vertices and triangles in the bricks' cubes, and numbers them over the whole mesh:
 * marching cubes (Lorensen and Cline, 1987), with each edge's vertex shared. */
#include "core/numbers.h"
#include "geom/cube_table.h"
#include "geom/node_keys.h"
#include "passes/field/scan.h"
#include "passes/mesh/mesher.h"

#include <string.h>

#include "mesh_cubes.comp.h"

/* Lists the links of the bricks that have cubes with corners on both sides. `numbers` gets each
 * brick's index among those. `transfer` has the bricks' contents. */
static bool link_bricks(const mb_mesher *mesher, int32_t *numbers, mb_list *links) {
    const uint32_t *contents = mesher->transfer.mapped;
    mb_key_cursor cursor = {0};
    for (size_t brick = 0; brick < mesher->bricks.count; brick++) {
        int32_t found[8];
        mb_keys_find_corners(&mesher->bricks, brick, &cursor, found);
        uint32_t has_inside = 0, has_outside = 0;
        for (int i = 0; i < 8; i++) {
            const size_t other = found[i] < 0 ? brick : (size_t)found[i];
            has_inside |= contents[2 * other];
            has_outside |= contents[2 * other + 1];
        }
        const bool crossed = has_inside && has_outside;
        numbers[brick] = crossed ? (int32_t)(links->count / 8) : -1;
        if (!crossed) continue;
        if (!mb_list_reserve(links, 8, sizeof(ivec2))) return false;
        for (int i = 0; i < 8; i++) ((ivec2 *)links->items)[links->count++].x = found[i];
    }
    ivec2 *items = links->items;
    for (size_t i = 0; i < links->count; i++)
        items[i].y = items[i].x < 0 ? -1 : numbers[items[i].x];
    return true;
}

static mb_status upload_links(mb_mesher *mesher) {
    MB_TRY(mb_mesher_download(mesher, &mesher->contents, 0, mesher->bricks.count * sizeof(ivec2)));
    mb_list *numbers = &mesher->words, *links = &mesher->pairs;
    numbers->count = links->count = 0;
    if (!mb_list_reserve(numbers, mesher->bricks.count + 1, sizeof(int32_t)) ||
        !link_bricks(mesher, numbers->items, links))
        return MB_FAIL_MEMORY(mesher->error);
    mesher->crossed_bricks = (uint32_t)(links->count / 8);
    if (!links->count) return MB_OK;
    return mb_mesher_upload(mesher, &mesher->links, links->items, links->count * sizeof(ivec2));
}

void mb_mesher_record_cubes(mb_batch *batch, const mb_mesher *mesher, uint32_t task,
                            CubesPush push) {
    const bool lists = task != TASK_COUNT;
    mb_batch_dispatch(
        batch,
        MB_DISPATCH(mesh_cubes, .TASK = task, .links = &mesher->links, .signs = &mesher->signs,
                    .cube_table = &mesher->cube_table, .brick_keys = &mesher->keys,
                    .vertex_starts = &mesher->vertex_starts,
                    .triangle_starts = &mesher->triangle_starts,
                    .edges_or_vertices = lists ? &mesher->vertex_list : &mesher->edges,
                    .tallies_or_triangles = lists ? &mesher->triangle_list : &mesher->results,
                    .push = push, .groups = mb_divide_up((uint64_t)push.count, GROUP_SIZE)));
}

typedef struct counting {
    mb_mesher *mesher;
    mb_cube_table table;
} counting;

static void record_counts(mb_batch *batch, const void *job) {
    const counting *counts = job;
    mb_mesher *mesher = counts->mesher;
    const uint32_t words = mesher->crossed_bricks * BRICK_WORDS;
    const uint32_t room = (uint32_t)mb_mesher_room(mesher, words);
    const VkDeviceSize tally_bytes = mesher->tallies.count * sizeof(mb_tally);
    mb_batch_reserve(batch, &mesher->cube_table, sizeof counts->table);
    mb_batch_reserve(batch, &mesher->edges, room * sizeof(ivec4));
    mb_batch_reserve(batch, &mesher->vertex_starts, room * sizeof(uint32_t));
    mb_batch_reserve(batch, &mesher->triangle_starts, room * sizeof(uint32_t));
    mb_batch_reserve(batch, &mesher->results, tally_bytes);
    mb_scan_reserve(batch, &mesher->scan, room);
    mb_batch_update(batch, &mesher->cube_table, 0, &counts->table, sizeof counts->table);
    mb_batch_fill(batch, &mesher->results, 0, tally_bytes, 0);
    mb_mesher_record_cubes(batch, mesher, TASK_COUNT, (CubesPush){.count = (int)words});
    mb_scan_record(batch, &mesher->scan, &mesher->vertex_starts, words);
    mb_scan_record(batch, &mesher->scan, &mesher->triangle_starts, words);
}

mb_status mb_mesher_count(mb_mesher *mesher) {
    mesher->tallies.count = 0;
    mesher->triangle_count = 0;
    mesher->vertex_count = 0;
    MB_TRY(upload_links(mesher));
    const size_t count = mb_divide_up(mesher->crossed_bricks, BRICKS_A_TALLY);
    if (count == 0) return MB_OK;
    if (!mb_list_reserve(&mesher->tallies, mb_mesher_room(mesher, count), sizeof(mb_tally)))
        return MB_FAIL_MEMORY(mesher->error);
    mesher->tallies.count = count;
    counting counts = {.mesher = mesher};
    mb_cube_table_fill(&counts.table);
    MB_TRY(mb_gpu_run(mesher->gpu, record_counts, &counts, NULL, mesher->error));
    MB_TRY(mb_mesher_download(mesher, &mesher->results, 0, count * sizeof(mb_tally)));
    const mb_tally *tallies =
        memcpy(mesher->tallies.items, mesher->transfer.mapped, count * sizeof(mb_tally));
    for (size_t i = 0; i < count; i++) {
        mesher->vertex_count += tallies[i].vertices;
        mesher->triangle_count += tallies[i].triangles;
    }
    return MB_OK;
}

mb_status mb_mesher_expect_count(mb_mesher *mesher) {
    return mb_gpu_expect(mesher->gpu, record_counts, &(counting){.mesher = mesher}, mesher->error);
}
