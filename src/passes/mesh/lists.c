/* The grid files a shape by the ball around it, which for a needle or a disc is nearly empty. So
 * each brick looks once through all that the grid offers, and lists the shapes that do reach it.
 * Its points and vertices then visit only those. */
#include "core/numbers.h"
#include "passes/field/scan.h"
#include "passes/mesh/mesher.h"

#include "mesh_lists.comp.h"

/* Past so many entries the lists would take more memory than the mesh. */
enum { MOST_LISTED = 1 << 23 };

/* Stouter ellipsoids fill the balls around them well enough. */
static const double slender = 6;

static bool wants_lists(const mb_mesher *mesher) {
    const mb_traits *traits = &mesher->balls->traits;
    return traits->has_shapes &&
           (traits->has_cores || traits->max_radius > slender * traits->min_thickness);
}

static mb_dispatch list_dispatch(const mb_mesher *mesher, const mb_field_sums *sums) {
    const mb_grid *lists = &mesher->lists;
    const bool fills = sums->push.fills;
    return MB_DISPATCH(mesh_lists, MB_SUM_ON_GRID(mesher, sums), .brick_keys = &mesher->keys,
                       .list_starts = &lists->starts,
                       .listed_places = fills ? &lists->places : &mesher->results,
                       .listed_extras = fills ? &lists->extras : &mesher->results);
}

static mb_field_sums list_sums(const mb_mesher *mesher, bool fills) {
    return (mb_field_sums){
        .dispatch = list_dispatch,
        .saved_texels = 1,
        .push = {.total = (int)mesher->bricks.count, .levels = mesher->levels, .fills = fills}};
}

static void record_scan(mb_batch *batch, const void *job) {
    mb_mesher *mesher = *(mb_mesher *const *)job;
    const uint32_t count = (uint32_t)mesher->bricks.count + 1;
    mb_scan_reserve(batch, &mesher->scan, (uint32_t)mb_mesher_room(mesher, count));
    mb_scan_record(batch, &mesher->scan, &mesher->lists.starts, count);
}

/* In 64 bits, which the scan lacks. */
static mb_status count_entries(mb_mesher *mesher, size_t *total) {
    const size_t count = mesher->bricks.count;
    const mb_field_sums sums = list_sums(mesher, false);
    MB_TRY(mb_mesher_reserve(mesher, &mesher->lists.starts, (count + 4) * sizeof(uint32_t)));
    MB_TRY(mb_mesher_sum(mesher, &sums, 0, 0));
    MB_TRY(mb_mesher_download(mesher, &mesher->lists.starts, 0, count * sizeof(uint32_t)));
    const uint32_t *lengths = mesher->transfer.mapped;
    for (size_t i = 0; i < count && *total <= MOST_LISTED; i++) *total += lengths[i];
    return MB_OK;
}

static void walk_lists(mb_mesher *mesher) {
    mesher->is_listed = mesher->lists.varied = true;
    mesher->lists.mixed = mesher->grid.mixed;
}

mb_status mb_mesher_list_shapes(mb_mesher *mesher) {
    if (!wants_lists(mesher) || !mesher->bricks.count) return MB_OK;
    mb_grid *lists = &mesher->lists;
    size_t total = 0;
    MB_TRY(count_entries(mesher, &total));
    if (!total || total > MB_MIN(MOST_LISTED, mb_binding_limit(mesher->gpu, MB_VEC4))) return MB_OK;
    MB_TRY(mb_gpu_run(mesher->gpu, record_scan, &mesher, NULL, mesher->error));
    MB_TRY(mb_mesher_reserve(mesher, &lists->places, total * sizeof(vec4)));
    MB_TRY(mb_mesher_reserve(mesher, &lists->extras, total * sizeof(vec4)));
    const mb_field_sums sums = list_sums(mesher, true);
    MB_TRY(mb_mesher_sum(mesher, &sums, 0, 0));
    lists->layout = mesher->grid.layout;
    lists->layout.key_mask = (int)mesher->bricks.count - 1;
    walk_lists(mesher);
    mesher->crowded = false;
    return mb_mesher_upload(mesher, &lists->info, &lists->layout, sizeof lists->layout);
}

mb_status mb_mesher_expect_lists(mb_mesher *mesher) {
    if (!wants_lists(mesher)) return MB_OK;
    MB_TRY(mb_mesher_expect_sum(mesher, list_sums(mesher, false)));
    walk_lists(mesher); /* as it nearly always will be, for the later steps' pipelines */
    return MB_OK;
}
