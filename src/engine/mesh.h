#ifndef MB_ENGINE_MESH_H
#define MB_ENGINE_MESH_H

#include <metaballs/mesh.h>

/* To two significant digits, by `floor` or `ceil`. */
double mb_round_cell(double cell, double (*direction)(double));

/* The next cell to try, after one that gave `excess` times too many triangles. */
double mb_coarser_cell(double cell, double excess);

/* As mb_scene_mesh, but in slabs of about so many triangles. The mesh does not depend on that. */
mb_status mb_scene_mesh_in_slabs(mb_scene *scene, const mb_mesh_desc *desc, uint32_t slab_triangles,
                                 mb_mesh *mesh, mb_error *error);

#endif
