/* Reads a mesh's vertices, for both libraries. */
#ifndef MB_CORE_VERTICES_H
#define MB_CORE_VERTICES_H

#include <metaballs/mesh.h>

/* From zero, as precisely as the mesh has it. */
static inline void mb_vertex_position(const mb_mesh *mesh, size_t vertex, double position[3]) {
    for (size_t axis = 0, i = 3 * vertex; axis < 3; axis++, i++)
        position[axis] = mesh->precise_positions ? mesh->precise_positions[i]
                                                 : mesh->origin[axis] + mesh->positions[i];
}

#endif
