/* A mesh's arrays: making room in them, and joining meshes that were made on different grids. */
#ifndef MB_GEOM_MESH_ARRAYS_H
#define MB_GEOM_MESH_ARRAYS_H

#include <metaballs/mesh.h>

/* Resizes the arrays, and leaves the counts alone. False when out of memory. */
bool mb_mesh_make_room(mb_mesh *mesh, size_t vertices, size_t triangles);

/* Makes room for so many more, with some to spare if it has any already or `will_change`.
 * Errors: MB_ERROR_LIMIT past MB_MAX_TRIANGLES. */
mb_status mb_mesh_grow(mb_mesh *mesh, size_t vertices, size_t triangles, bool will_change,
                       mb_error *error);

/* Keeps the arrays. */
void mb_mesh_empty(mb_mesh *mesh);

/* With all that it carries. Both meshes have the same arrays, and may be one. */
void mb_mesh_copy_vertices(mb_mesh *to, size_t place, const mb_mesh *from, size_t first,
                           size_t count);

/* Of a mesh of floats. False when out of memory, and then there is nothing to free. */
bool mb_mesh_copy(mb_mesh *copy, const mb_mesh *mesh);

/* Around `positions`. */
mb_box mb_mesh_box(const mb_mesh *mesh);

/* A mesh that grows. */
typedef struct mb_assembly {
    mb_mesh *mesh;
    const mb_box *crop; /* the parts' caps lie exactly on it; may be NULL */
} mb_assembly;

/* Adds a mesh of floats that has its own origin and cell. The whole gets precise positions once its
 * floats cannot hold a part. Errors: MB_ERROR_LIMIT past MB_MAX_TRIANGLES. */
mb_status mb_assembly_add(mb_assembly *whole, const mb_mesh *part, mb_error *error);

#endif
