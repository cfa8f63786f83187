/* Sparse marching cubes. Its steps run in the order in which they stand here. The device does all
 * that is per ball, point, cube or vertex; the host keeps the sorted list of bricks. */
#ifndef MB_PASSES_MESH_MESHER_H
#define MB_PASSES_MESH_MESHER_H

#include "core/list.h"
#include "gpu/rounds.h"
#include "mesh/types.h"
#include "passes/field/grid.h"
#include "passes/field/tree.h"

#include <metaballs/mesh.h>

/* About how many triangles a surface has for each square cell of its area. */
enum { MB_TRIANGLE_DENSITY = 3 };

/* Between a vertex and the ends of its edge, in cells. */
#define MB_LEAST_CLEARANCE (1.0F / 1024)

typedef struct mb_tally {
    uint32_t vertices, triangles;
} mb_tally;

/* What a mesher's memory serves after it. */
typedef enum mb_keeping { MB_KEEPS_NOTHING, MB_KEEPS_FOR_GROUPS, MB_KEEPS_FOR_FRAMES } mb_keeping;

/* It starts zeroed but for the first block of members, and perhaps another's memory. */
typedef struct mb_mesher {
    mb_gpu *gpu;
    const mb_balls *balls;
    const mb_mesh_desc *desc;
    mb_error *error;
    bool is_quiet;  /* it shows no progress */
    bool is_island; /* its origin is the grid point nearest to its balls */
    bool is_atlas;  /* of patches */
    int group;      /* the one that it meshes */
    mb_keeping keeping;
    const uint32_t *numbers; /* of its balls among the description's; NULL if they are the same */

    double cell, origin[3];
    /* In cells: how far a ball reaches, the widest side of the box that can hold surface, and the
     * width that the grid's numbers must span. */
    double range, width, side;
    MeshInfo layout;
    bool is_listed;                       /* walks take `lists` in place of the grid */
    uint32_t levels;                      /* a bit for each that has balls */
    bool crowded;                         /* some sum has needed more than one dispatch */
    double stage_start, stage_end, shown; /* shares of the whole work */
    uint32_t crossed_bricks;
    uint64_t vertex_count;
    double triangle_count; /* past the limit, it may be an estimate */

    /* The rest is its memory. */
    mb_sort sort; /* not the scene's, so that it can go before the mesh needs the room */
    mb_grid grid;
    double filed_cell; /* if the grid holds all groups already, its cell; else 0 */
    mb_grid lists;     /* one for each brick, or each tile of an atlas */
    mb_tree tree;      /* for inverse-square */
    mb_rounds rounds;
    mb_buffer info, keys, far_values, signs, contents, rivals, contested;
    mb_buffer cube_table, links, edges, vertex_starts, triangle_starts, scan;
    mb_buffer vertex_list, triangle_list, trims, results;
    mb_buffer ball_values[MB_MAX_ATTRIBUTE_WIDTH / 4], means; /* of attributes, four at a time */
    mb_buffer factors, far_means;                             /* for their far fields */
    mb_buffer transfer;                                       /* the host's */
    mb_list bricks, sown[KEY_LEVELS];                         /* of keys */
    mb_list tallies;      /* of each BRICKS_A_TALLY crossed bricks */
    mb_list words, pairs; /* scratch, of 4 and 8 bytes */
} mb_mesher;

/* Whether it sees other groups too, and ends at their walls. */
static inline bool mb_mesher_has_rivals(const mb_mesher *mesher) {
    return mesher->grid.mixed && !mesher->is_atlas;
}

static inline bool mb_mesher_has_far_field(const mb_mesher *mesher) {
    return mb_is_inverse_square(mesher->balls) && !mesher->is_atlas;
}

/* The grid point that all islands and frames count from. The description must have `centres`. */
void mb_choose_origin(const mb_mesh_desc *desc, double cell, double origin[3]);

/* Places the grid of this step, without the device. Returns false where nothing can be inside. */
bool mb_mesher_plan(mb_mesher *mesher, double cell);

/* Each lists its step's pipelines, so that all are built side by side before the first runs. */
mb_status mb_mesher_expect_bricks(mb_mesher *mesher);
mb_status mb_mesher_expect_lists(mb_mesher *mesher); /* it may set `is_listed` */
mb_status mb_mesher_expect_signs(mb_mesher *mesher);
mb_status mb_mesher_expect_count(mb_mesher *mesher);
mb_status mb_mesher_expect_emit(mb_mesher *mesher);

/* These follow mb_grid_record, and for inverse-square mb_tree_record. If the first finds far too
 * many bricks, it leaves an estimate past MB_MAX_TRIANGLES in `triangle_count`. */
mb_status mb_mesher_find_bricks(mb_mesher *mesher);
mb_status mb_mesher_list_shapes(mb_mesher *mesher);
mb_status mb_mesher_find_signs(mb_mesher *mesher);
mb_status mb_mesher_yield_points(mb_mesher *mesher); /* to the rivals that win them */
mb_status mb_mesher_count(mb_mesher *mesher);

/* Leaves the drops, which have meshes of their own, out of what has been counted. Empties
 * those that its solid would hide. */
mb_status mb_mesher_avoid(mb_mesher *mesher, mb_mesh *drops, size_t count);

/* Puts the description's attributes on the device, in `ball_values`. */
mb_status mb_mesher_load_attributes(mb_mesher *mesher);

/* Adds to the arrays of a mesh of floats, a slab of about so many triangles at a time. */
mb_status mb_mesher_emit(mb_mesher *mesher, uint32_t slab_triangles, mb_mesh *mesh);

/* `to` must have no memory, and `from` is left with none. */
void mb_mesher_move_memory(mb_mesher *to, mb_mesher *from);
void mb_mesher_release(mb_gpu *gpu, mb_mesher *mesher);

/* Memory that is kept grows in steps, so that a mesh that changes a little needs no more. */
size_t mb_room_to_keep(size_t size);

/* ---- What the steps share ---- */

/* `caps` is the crop box as vertices are given, and `base` as in the layout. */
void mb_place_crop(MeshInfo *layout, const mb_box *caps, double cell, const double *base);

/* A shader that includes field.glsl, run once for each item. */
typedef struct mb_field_sums {
    /* Its inputs. It adds to MB_SUM_ON_GRID or MB_SUM_ON_TREE. */
    mb_dispatch (*dispatch)(const mb_mesher *mesher, const struct mb_field_sums *sums);
    uint32_t saved_texels;   /* an item, between rounds; 0 if it always finishes in one */
    bool is_long;            /* for every item */
    bool contests;           /* against the push's rival */
    const mb_buffer *values; /* that mesh_attributes.comp reads, or mesh_far.comp writes */
    const mb_buffer *blocks; /* for a shader that includes blocks.glsl */
    WalkPush push;
} mb_field_sums;

#define MB_SUM_FOR_MESH(mesher, sums)                                                              \
    .KERNEL = (mesher)->balls->falloff.kernel, .CONTESTS = (sums)->contests,                       \
    .RESUMES = (mesher)->crowded && (sums)->saved_texels, MB_BALL_INPUTS((mesher)->balls),         \
    .mesh_block = &(mesher)->info, .round_requests = &(mesher)->rounds.requests,                   \
    .push = (sums)->push, .groups = mb_divide_up((uint64_t)(sums)->push.count, GROUP_SIZE)
#define MB_SUM_ON_GRID(mesher, sums)                                                               \
    MB_SUM_FOR_MESH(mesher, sums),                                                                 \
        .LISTED = (mesher)->is_listed, MB_SHAPE_INPUTS((mesher)->balls),                           \
        MB_GRID_WALK_INPUTS((mesher)->is_listed ? &(mesher)->lists : &(mesher)->grid)
#define MB_SUM_ON_TREE(mesher, sums)                                                               \
    MB_SUM_FOR_MESH(mesher, sums), MB_GRID_INPUTS(&(mesher)->grid),                                \
        MB_TREE_INPUTS(&(mesher)->tree), .GROUPED = (mesher)->grid.mixed

/* Takes as many dispatches as the watchdog and the loop cap need. For the progress, `done` of the
 * stage came before, and this is a further `share`. */
mb_status mb_mesher_sum(mb_mesher *mesher, const mb_field_sums *sums, double done, double share);
mb_status mb_mesher_expect_sum(mb_mesher *mesher, mb_field_sums sums);

/* What one far field takes, for all bricks. */
VkDeviceSize mb_mesher_far_bytes(const mb_mesher *mesher);

/* Sums a group's balls in the tree into one of the far fields in `to`. The progress is as above. */
mb_status mb_mesher_sum_far(mb_mesher *mesher, int group, const mb_buffer *to, int field,
                            double done, double share);

/* `transfer` has a mask of rivals for each of `count` things. For each rival, this lists its things
 * in `contested`, and runs the sums as a contest, so many times a thing. */
mb_status mb_mesher_contest(mb_mesher *mesher, size_t count, int times, mb_field_sums sums);

/* Gives the attributes' means to the slab of `count` vertices in `results`, which go into the mesh
 * from `first` on. */
mb_status mb_mesher_carry_attributes(mb_mesher *mesher, size_t first, size_t count, mb_mesh *mesh);
size_t mb_attribute_width(const mb_mesh_desc *desc);

/* Runs mesh_cubes.comp for one of its tasks. */
void mb_mesher_record_cubes(mb_batch *batch, const mb_mesher *mesher, uint32_t task,
                            CubesPush push);

size_t mb_mesher_room(const mb_mesher *mesher, size_t size);
mb_status mb_mesher_reserve(mb_mesher *mesher, mb_buffer *buffer, VkDeviceSize size);
mb_status mb_mesher_copy(mb_mesher *mesher, const mb_buffer *from, const mb_buffer *to,
                         VkBufferCopy range);
mb_status mb_mesher_upload(mb_mesher *mesher, mb_buffer *buffer, const void *bytes, size_t size);

/* An upload in two steps, for bytes that are made in `transfer`. */
mb_status mb_mesher_reserve_transfer(mb_mesher *mesher, size_t size);
mb_status mb_mesher_send(mb_mesher *mesher, mb_buffer *buffer, size_t size);

/* Leaves the bytes in `transfer`. */
mb_status mb_mesher_download(mb_mesher *mesher, const mb_buffer *buffer, size_t offset,
                             size_t size);

#endif
