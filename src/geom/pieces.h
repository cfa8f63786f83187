/* The connected pieces of a mesh. */
#ifndef MB_GEOM_PIECES_H
#define MB_GEOM_PIECES_H

#include "core/list.h"

#include <metaballs/mesh.h>

/* Gives each vertex the root of its piece, which is the piece's first vertex. The caller frees the
 * array. NULL when out of memory. */
uint32_t *mb_mesh_find_roots(const mb_mesh *mesh);

/* The volumes under which pieces go. */
typedef struct mb_piece_limits {
    /* A cavity is smaller than the piece around it, so none is left without one. */
    double min_volume;
    /* Of solid pieces, among each group's vertices up to its `drops`. */
    double crumb_volume;
    size_t drops[MB_MAX_GROUPS];
} mb_piece_limits;

/* Drops small pieces, and sets the mesh's piece count and volume. */
mb_status mb_mesh_sift(mb_mesh *mesh, double min_volume, mb_error *error);

/* The same, in the memory of a list of 8-byte items. */
mb_status mb_mesh_sift_in(mb_list *scratch, mb_mesh *mesh, const mb_piece_limits *limits,
                          mb_error *error);

/* The piece has its volume, and is the visitor's to change until it returns. */
typedef mb_status mb_piece_visitor(void *user, mb_mesh *piece);

/* Visits each piece of a mesh of floats as a mesh of its own. */
mb_status mb_mesh_split(const mb_mesh *mesh, mb_piece_visitor *visit, void *user, mb_error *error);

/* Whether a point, given from the mesh's origin, is inside a mesh of floats. */
bool mb_mesh_encloses(const mb_mesh *mesh, const double point[3]);

#endif
