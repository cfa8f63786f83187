/* Meshes many small boxes at once, each on a grid of its own. */
#ifndef MB_PASSES_MESH_PATCHES_H
#define MB_PASSES_MESH_PATCHES_H

#include "geom/sources.h"
#include "passes/mesh/mesher.h"

enum { MB_MAX_PATCH_CELLS = 61 };

typedef struct mb_patch {
    double origin[3], cell; /* a grid point, and the step */
    int low[3], high[3];    /* the box, in cells from there; flat caps close what it cuts */
    uint32_t owner;         /* the caller's */
} mb_patch;

/* The smallest patch around a box, on the grid through `anchor`. False if that is too wide. */
bool mb_patch_around(mb_patch *patch, const mb_box *box, const double *anchor, double cell);

/* The piece has the patch's origin and cell, and its volume. It lasts until the visitor returns. */
typedef mb_status mb_patch_visitor(void *user, const mb_patch *patch, const mb_mesh *piece);

typedef struct mb_patch_job {
    /* Its first four members and `shown` count. The balls give the field and the fill colour. */
    const mb_mesher *like;
    mb_source_tree *tree;
    mb_patch_visitor *visit;
    void *user;
} mb_patch_job;

/* Visits each connected piece in each patch, within the crop box. */
mb_status mb_mesh_patches(const mb_patch_job *job, const mb_patch *patches, size_t count);

#endif
