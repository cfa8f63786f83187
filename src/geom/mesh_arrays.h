/* A mesh's arrays: making room in them, and joining meshes that were made on different grids. */
#ifndef MB_GEOM_MESH_ARRAYS_H
#define MB_GEOM_MESH_ARRAYS_H

#include <metaballs/mesh.h>

/* Resizes the arrays, and leaves the counts alone. False when out of memory. */
bool mb_mesh_make_room(mb_mesh *mesh, size_t vertices, size_t triangles);

/* Of a mesh of floats. False when out of memory, and then there is nothing to free. */
bool mb_mesh_copy(mb_mesh *copy, const mb_mesh *mesh);

/* Around `positions`. */
mb_box mb_mesh_box(const mb_mesh *mesh);

/* A mesh that grows. It starts zeroed but for `mesh` and `crop`. */
typedef struct mb_assembly {
    mb_mesh *mesh;
    const mb_box *crop; /* the parts' caps lie exactly on it; may be NULL */
    size_t vertex_room, triangle_room;
} mb_assembly;

/* Adds a mesh of floats that has its own origin and cell. The whole gets precise positions once its
 * floats cannot hold a part. Errors: MB_ERROR_LIMIT past MB_MAX_TRIANGLES. */
mb_status mb_assembly_add(mb_assembly *whole, const mb_mesh *part, mb_error *error);

#endif
