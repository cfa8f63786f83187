/* Meshes a scene on one grid: puts the mesher's steps in order, and coarsens or refuses a mesh that
 * would be too large. */
#ifndef MB_ENGINE_MESH_GRID_H
#define MB_ENGINE_MESH_GRID_H

#include "core/clock.h"
#include "engine/work.h"
#include "passes/mesh/mesher.h"

typedef struct mb_meshing {
    mb_scene *scene;
    mb_mesher mesher;
    bool divides_weights;
    struct timespec start;
    mb_timing timing;
} mb_meshing;

/* The description must have `centres`. Its cell and budget do not count. Of `like`, which has
 * it, the error, the group and `shown` count too. */
mb_meshing mb_meshing_begin(mb_scene *scene, const mb_mesher *like, mb_keeping keeping);

/* Frees the mesher's memory, or leaves it with the scene for the next. */
void mb_meshing_end(mb_meshing *job);

/* Ends the stage of this name. The next one brings the work up to the share `next_end`. */
void mb_meshing_end_stage(mb_meshing *job, const char *name, double next_end);

/* Counts the triangles. With a budget above 0, the mesher's cell grows until they fit. */
mb_status mb_meshing_count(mb_meshing *job, double cell, double budget);

/* Adds what was counted, except for the drops, which are a list of meshes. The mesh is of floats,
 * and either empty or from the same origin. */
mb_status mb_meshing_emit(mb_meshing *job, const mb_list *drops, uint32_t slab_triangles,
                          mb_mesh *mesh);

#endif
