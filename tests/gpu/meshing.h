/* What the tests of meshes share. */
#ifndef TESTS_GPU_MESHING_H
#define TESTS_GPU_MESHING_H

#include "gpu/fixture.h"
#include "reference/field.h"
#include "support/meshes.h"

/* A field and balls for the oracle. */
typedef struct exact {
    mb_field field;
    const mb_ball *balls;
    size_t count;
} exact;

mb_ball ball_at(double x, double y, double z, double radius);
exact plain(const mb_ball *balls, size_t count);
double sphere_volume(double radius);

/* It has been checked to be closed and manifold. */
mb_mesh mesh_of(void **state, exact shape, mb_mesh_desc desc);

/* Frees the mesh. The tolerance is a share of the volume. */
void expect(mb_mesh mesh, size_t pieces, double volume, double tolerance);

/* F less the threshold. */
double excess_at(const exact *shape, const double *point);

/* Checks some hundreds of vertices: each lies within 1/300 of a cell of the surface, and nearly
 * every normal within three degrees of the gradient. */
void assert_on_surface(const mb_mesh *mesh, const exact *shape, double cell);

void assert_same(const mb_mesh *a, const mb_mesh *b);

#endif
