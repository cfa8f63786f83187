/* Writes meshes. Part of libmetaballs_files, under the rules of files.h. */
#ifndef METABALLS_MESH_FILES_H
#define METABALLS_MESH_FILES_H

#include <metaballs/files.h>
#include <metaballs/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/* None of these commits its output, and each writes an empty mesh too. */

/* Binary little-endian, with normals and sRGB colours. Positions are doubles if the mesh's origin
 * is not zero, or it has precise positions. */
MB_API mb_status mb_write_ply(mb_output *output, const mb_mesh *mesh, mb_error *error);

/* With normals, and sRGB colours after each position. */
MB_API mb_status mb_write_obj(mb_output *output, const mb_mesh *mesh, mb_error *error);

/* Binary. It has only floats, so a mesh past MB_FLOAT_CELLS loses detail. */
MB_API mb_status mb_write_stl(mb_output *output, const mb_mesh *mesh, mb_error *error);

/* Binary glTF 2.0, with normals and linear colours. The origin is the node's translation. Pieces
 * that need the precise positions get further nodes.
 * Errors: MB_ERROR_LIMIT past the format's 4 GiB. */
MB_API mb_status mb_write_glb(mb_output *output, const mb_mesh *mesh, mb_error *error);

/* glTF has y up. This turns a mesh about zero, the shortest way, so that `up` points along y: z up
 * takes (x, y, z) to (x, z, -y). An `up` of all zeros leaves it as it is. */
MB_API void mb_mesh_turn_y_up(mb_mesh *mesh, const double up[3]);

#ifdef __cplusplus
}
#endif

#endif
