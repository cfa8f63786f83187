/* The connected pieces of a mesh, by union-find. */
#ifndef MB_GEOM_PIECES_H
#define MB_GEOM_PIECES_H

#include <metaballs/mesh.h>

/* Drops the pieces that enclose less than `min_volume`, and sets the mesh's piece count and volume.
 * A cavity is smaller than the piece around it, so none is left without one. */
mb_status mb_mesh_sift(mb_mesh *mesh, double min_volume, mb_error *error);

#endif
