/* Closes the gaps that dropped vertices and triangles leave in a mesh's arrays. */
#ifndef MB_GEOM_COMPACT_H
#define MB_GEOM_COMPACT_H

#include <metaballs/mesh.h>

#define MB_DROPPED UINT32_MAX

/* Drops each vertex whose mark is MB_DROPPED, and the triangles that start at one; no other may use
 * one. The rest keep their order and their groups. The marks become the vertices' new numbers. */
void mb_mesh_drop_vertices(mb_mesh *mesh, uint32_t *marks);

/* Drops only those triangles. */
void mb_mesh_drop_triangles(mb_mesh *mesh, const uint32_t *marks);

#endif
