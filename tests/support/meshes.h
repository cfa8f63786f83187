/* Checks that any mesh must pass. */
#ifndef TESTS_SUPPORT_MESHES_H
#define TESTS_SUPPORT_MESHES_H

#include "support/testing.h"

#include <metaballs/mesh.h>

/* Every directed edge occurs once and so does its reverse, one fan surrounds each vertex, and no
 * triangle has zero area. */
void assert_closed_manifold(const mb_mesh *mesh);

/* Summed over the pieces. */
long mesh_genus(const mb_mesh *mesh);

void vertex_position(const mb_mesh *mesh, size_t vertex, double position[3]);

#endif
