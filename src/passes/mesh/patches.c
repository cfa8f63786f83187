/* Patches are laid side by side as the tiles of an atlas, which the mesher takes for one grid. In
 * place of a search, each tile has a list of its balls. */
#include "passes/mesh/patches.h"

#include "geom/boxes.h"
#include "geom/node_keys.h"
#include "geom/pieces.h"

#include <stdlib.h>

/* A tile has a point before its patch and one after, which are outside. */
enum { LEAST_TILE_BITS = 4, MOST_TILE_BITS = 6, TILE_RIM = 3 };
enum { ATLAS_SIDE = 256, ATLAS_BALLS = 1 << 20 };

_Static_assert(MB_MAX_PATCH_CELLS + TILE_RIM == 1 << MOST_TILE_BITS, "a patch fits a tile");

bool mb_patch_around(mb_patch *patch, const mb_box *box, const double *anchor, double cell) {
    *patch = (mb_patch){.cell = cell};
    for (int axis = 0; axis < 3; axis++) {
        const double middle = (box->low[axis] + box->high[axis]) / 2;
        patch->origin[axis] = anchor[axis] + round((middle - anchor[axis]) / cell) * cell;
        const double low = floor((box->low[axis] - patch->origin[axis]) / cell);
        const double high = ceil((box->high[axis] - patch->origin[axis]) / cell);
        if (!(high - low <= MB_MAX_PATCH_CELLS && fabs(low) <= MB_MAX_PATCH_CELLS)) return false;
        patch->low[axis] = (int)low;
        patch->high[axis] = (int)high;
    }
    return true;
}

static int tile_bits_of(const mb_patch *patch) {
    int bits = LEAST_TILE_BITS;
    for (int axis = 0; axis < 3; axis++)
        while (patch->high[axis] - patch->low[axis] + TILE_RIM > 1 << bits) bits++;
    return bits;
}

/* As the grid's extras. */
typedef struct extra {
    float inverse_support, base;
    mb_color color;
    uint32_t tag;
} extra;

enum { TILES, STARTS, PLACES, EXTRAS, CROPS, SEEDS, SOURCES, LISTS };

typedef struct atlas {
    const mb_patch_job *job;
    int tile_bits;
    mb_list lists[LISTS];
} atlas;

static size_t tiles_a_side(const atlas *sheet) {
    return (size_t)ATLAS_SIDE >> sheet->tile_bits;
}

/* Where a patch's origin lies in the atlas. */
static void place_origin(const atlas *sheet, size_t tile, const mb_patch *patch, double *origin) {
    for (int axis = 0; axis < 3; axis++, tile /= tiles_a_side(sheet))
        origin[axis] = (int)(tile % tiles_a_side(sheet) << sheet->tile_bits) + 1 - patch->low[axis];
}

/* From the patch's origin. False where the crop box leaves nothing of it. */
static bool box_of(const mb_patch *patch, const mb_box *crop, mb_box *box) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = patch->low[axis] * patch->cell;
        box->high[axis] = patch->high[axis] * patch->cell;
        if (!crop) continue;
        box->low[axis] = fmax(box->low[axis], crop->low[axis] - patch->origin[axis]);
        box->high[axis] = fmin(box->high[axis], crop->high[axis] - patch->origin[axis]);
        if (box->high[axis] - box->low[axis] < patch->cell / 65) return false;
    }
    return true;
}

static bool add_balls(atlas *sheet, const mb_patch *patch, const double *origin) {
    const mb_list *sources = &sheet->lists[SOURCES];
    mb_list *places = &sheet->lists[PLACES], *extras = &sheet->lists[EXTRAS];
    if (!mb_list_reserve(places, sources->count, sizeof(vec4)) ||
        !mb_list_reserve(extras, sources->count, sizeof(extra)))
        return false;
    for (size_t i = 0; i < sources->count; i++) {
        const mb_source *source = (const mb_source *)sources->items + i;
        const mb_element *element = &source->element;
        float centre[3];
        for (int axis = 0; axis < 3; axis++)
            centre[axis] = (float)(origin[axis] + element->centre[axis] / patch->cell);
        ((vec4 *)places->items)[places->count++] =
            (vec4){centre[0], centre[1], centre[2], element->amplitude};
        ((extra *)extras->items)[extras->count++] =
            (extra){.inverse_support = (float)fmin(patch->cell / element->support, 1e6),
                    .base = fminf(element->base, 1e18F),
                    .color = source->color,
                    .tag = source->number << TAG_LEVEL_BITS};
    }
    return true;
}

/* As patches.glsl reads it. */
static bool add_crop(atlas *sheet, const mb_patch *patch, const double *origin, mb_box box) {
    mb_list *crops = &sheet->lists[CROPS];
    if (!mb_list_reserve(crops, PATCH_TEXELS, sizeof(vec4))) return false;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = origin[axis] + box.low[axis] / patch->cell;
        box.high[axis] = origin[axis] + box.high[axis] / patch->cell;
    }
    MeshInfo crop = {.clearance = MB_LEAST_CLEARANCE};
    mb_place_crop(&crop, &box, 1, (const double[3]){0});
    crop.cap_high.w = crop.clearance;
    vec4 *texels = (vec4 *)crops->items + crops->count;
    texels[0] = (vec4){(float)crop.first.x, (float)crop.first.y, (float)crop.first.z, 0};
    texels[1] = (vec4){(float)crop.last.x, (float)crop.last.y, (float)crop.last.z, 0};
    texels[2] = crop.first_place;
    texels[3] = crop.last_place;
    texels[4] = crop.cap_low;
    texels[5] = crop.cap_high;
    crops->count += PATCH_TEXELS;
    return true;
}

static bool add_bricks(atlas *sheet, const mb_patch *patch, const double *origin) {
    int first[3], last[3], brick[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = ((int)origin[axis] + patch->low[axis]) / BRICK_SIDE;
        last[axis] = ((int)origin[axis] + patch->high[axis] + 2) / BRICK_SIDE;
        last[axis] = MB_MIN(last[axis], first[axis] + (1 << sheet->tile_bits) / BRICK_SIDE - 1);
    }
    mb_list *seeds = &sheet->lists[SEEDS];
    for (brick[2] = first[2]; brick[2] <= last[2]; brick[2]++)
        for (brick[1] = first[1]; brick[1] <= last[1]; brick[1]++)
            for (brick[0] = first[0]; brick[0] <= last[0]; brick[0]++)
                if (!mb_list_push(seeds, &(uint64_t){mb_brick_key(brick)}, sizeof(uint64_t)))
                    return false;
    return true;
}

static bool add_tile(atlas *sheet, const mb_patch *patch) {
    mb_list *lists = sheet->lists;
    mb_box box;
    if (!box_of(patch, sheet->job->like->desc->crop, &box)) return true;
    double origin[3];
    place_origin(sheet, lists[TILES].count, patch, origin);
    const uint32_t start = (uint32_t)lists[PLACES].count;
    return mb_list_push(&lists[TILES], patch, sizeof *patch) &&
           mb_list_push(&lists[STARTS], &start, sizeof start) &&
           mb_sources_list(sheet->job->tree, patch->origin, &box, &lists[SOURCES]) &&
           add_balls(sheet, patch, origin) && add_crop(sheet, patch, origin, box) &&
           add_bricks(sheet, patch, origin);
}

static mb_status upload_list(mb_mesher *mesher, mb_buffer *buffer, const mb_list *list,
                             size_t size) {
    return mb_mesher_upload(mesher, buffer, list->items, list->count * size);
}

/* Stands in for the mesher's plan, its filing of the balls and its search for bricks. */
static mb_status upload_atlas(atlas *sheet, mb_mesher *mesher) {
    mb_list *lists = sheet->lists;
    const uint32_t filed = (uint32_t)lists[PLACES].count;
    bool enough =
        mb_keys_sow(mesher->sown, lists[SEEDS].items, lists[SEEDS].count, &mesher->pairs) &&
        mb_keys_merge(&mesher->bricks, &mesher->sown[0], &mesher->pairs) &&
        mb_list_push(&lists[STARTS], &filed, sizeof filed);
    for (size_t i = 0; enough && i < lists[CROPS].count; i++)
        enough = mb_list_push(&lists[PLACES], (const vec4 *)lists[CROPS].items + i, sizeof(vec4));
    if (!enough) return MB_FAIL_MEMORY(mesher->error);
    mb_grid *grid = &mesher->lists;
    const int side = (int)tiles_a_side(sheet);
    grid->varied = true;
    grid->layout = (GridInfo){.key_steps = {1, side, side * side, sheet->tile_bits},
                              .key_mask = (int)lists[TILES].count - 1};
    mesher->layout = (MeshInfo){
        .fill_color = mb_group_color(&mesher->balls->traits, sheet->job->like->group), .cell = 1};
    MB_TRY(mb_mesher_upload(mesher, &grid->info, &grid->layout, sizeof grid->layout));
    MB_TRY(mb_mesher_upload(mesher, &mesher->info, &mesher->layout, sizeof mesher->layout));
    MB_TRY(upload_list(mesher, &grid->starts, &lists[STARTS], sizeof(uint32_t)));
    MB_TRY(upload_list(mesher, &grid->places, &lists[PLACES], sizeof(vec4)));
    MB_TRY(upload_list(mesher, &grid->extras, &lists[EXTRAS], sizeof(extra)));
    return upload_list(mesher, &mesher->keys, &mesher->bricks, sizeof(uint64_t));
}

static mb_status mesh_atlas(atlas *sheet, mb_mesher *mesher, mb_mesh *mesh) {
    MB_TRY(upload_atlas(sheet, mesher));
    MB_TRY(mb_mesher_expect_signs(mesher));
    MB_TRY(mb_mesher_expect_emit(mesher));
    MB_TRY(mb_mesher_find_signs(mesher));
    MB_TRY(mb_mesher_count(mesher));
    MB_TRY(mb_mesher_load_attributes(mesher));
    return mb_mesher_emit(mesher, mesher->gpu->tuning.mesh.slab, mesh);
}

/* Takes a piece from the atlas back to its patch. */
static mb_status hand_over(void *user, mb_mesh *piece) {
    const atlas *sheet = user;
    size_t tile = 0;
    for (int axis = 3; axis-- > 0;)
        tile = tile * tiles_a_side(sheet) + ((size_t)piece->positions[axis] >> sheet->tile_bits);
    const mb_patch *patch = (const mb_patch *)sheet->lists[TILES].items + tile;
    double origin[3];
    place_origin(sheet, tile, patch, origin);
    for (size_t i = 0; i < 3 * piece->vertex_count; i++)
        piece->positions[i] = (float)((piece->positions[i] - origin[i % 3]) * patch->cell);
    for (int axis = 0; axis < 3; axis++) piece->origin[axis] = patch->origin[axis];
    piece->cell = patch->cell;
    piece->volume *= cubed(patch->cell);
    return sheet->job->visit(sheet->job->user, patch, piece);
}

/* Meshes the tiles so far, and empties the atlas. */
static mb_status flush(atlas *sheet) {
    const mb_mesher *like = sheet->job->like;
    mb_balls balls = *like->balls;
    balls.looks = balls.given_looks; /* bound but not read, and the densities may not exist */
    mb_mesher mesher = {
        like->gpu,         &balls,           like->desc,          like->error, .is_atlas = true,
        .is_listed = true, .is_quiet = true, .shown = like->shown};
    mb_mesh mesh = {.attribute_width = mb_attribute_width(like->desc)};
    mb_status status = sheet->lists[PLACES].count ? mesh_atlas(sheet, &mesher, &mesh) : MB_OK;
    mb_mesher_release(like->gpu, &mesher);
    if (status == MB_OK) status = mb_mesh_split(&mesh, hand_over, sheet, like->error);
    mb_mesh_free(&mesh);
    for (int i = 0; i < LISTS; i++) sheet->lists[i].count = 0;
    return status;
}

static mb_status mesh_tiles(atlas *sheet, const mb_patch *patches, size_t count) {
    const size_t side = tiles_a_side(sheet);
    for (const mb_patch *patch = patches; patch < patches + count; patch++) {
        if (tile_bits_of(patch) != sheet->tile_bits) continue;
        if (!add_tile(sheet, patch)) return MB_FAIL_MEMORY(sheet->job->like->error);
        if (sheet->lists[TILES].count == side * side * side ||
            sheet->lists[PLACES].count > ATLAS_BALLS)
            MB_TRY(flush(sheet));
    }
    return flush(sheet);
}

mb_status mb_mesh_patches(const mb_patch_job *job, const mb_patch *patches, size_t count) {
    atlas sheet = {.job = job, .tile_bits = LEAST_TILE_BITS};
    mb_status status = MB_OK;
    for (; count && status == MB_OK && sheet.tile_bits <= MOST_TILE_BITS; sheet.tile_bits++)
        status = mesh_tiles(&sheet, patches, count);
    for (int i = 0; i < LISTS; i++) free(sheet.lists[i].items);
    return status;
}
