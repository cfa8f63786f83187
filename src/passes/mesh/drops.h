/* Meshes the drops that are too small for the grid, each on a finer grid of its own. */
#ifndef MB_PASSES_MESH_DROPS_H
#define MB_PASSES_MESH_DROPS_H

#include "geom/roster.h"
#include "passes/mesh/mesher.h"

typedef struct mb_drops {
    mb_list meshes;   /* of mb_mesh, each with its own origin and cell */
    bool *holds_ball; /* for each ball; NULL where none is small */
} mb_drops;

/* Whether, by their traits, any of the balls could be too small for this cell. */
bool mb_may_have_drops(const mb_balls *balls, double cell);

/* `like` is as in mb_patch_job, and its cell is the grid's. The roster has all its balls.
 * The drops are coarser where they would take more than `spare_triangles`. */
mb_status mb_drops_find(mb_drops *drops, const mb_mesher *like, const mb_roster *roster,
                        double spare_triangles);

void mb_drops_free(mb_drops *drops);

#endif
