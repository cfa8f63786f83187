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

/* Whether its positions from zero need doubles. */
static inline bool mb_mesh_is_far(const mb_mesh *mesh) {
    return mesh->precise_positions || mesh->origin[0] != 0 || mesh->origin[1] != 0 ||
           mesh->origin[2] != 0;
}

/* A mesh that a caller has made may list no groups, and is then one. */
static inline size_t mb_mesh_group_count(const mb_mesh *mesh) {
    return mesh->group_count ? mesh->group_count : 1;
}

static inline mb_mesh_group mb_mesh_group_at(const mb_mesh *mesh, size_t index) {
    if (mesh->group_count) return mesh->groups[index];
    return (mb_mesh_group){.vertex_count = mesh->vertex_count,
                           .triangle_count = mesh->triangle_count};
}

#endif
