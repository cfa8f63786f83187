/* Writes meshes. Part of libmetaballs_files, under the rules of files.h. */
#ifndef METABALLS_MESH_FILES_H
#define METABALLS_MESH_FILES_H

#include <metaballs/files.h>
#include <metaballs/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/* None of these commits its output, and each writes an empty mesh too. What a format cannot
 * hold of a name becomes '_'. */

/* Binary little-endian, with normals and sRGB colours. Positions are doubles if the mesh's origin
 * is not zero, or it has precise positions. The attribute "velocity" is vx, vy and vz; a number has
 * its own name, and another vector NAME_x and so on. */
MB_API mb_status mb_write_ply(mb_output *output, const mb_mesh *mesh, mb_error *error);

/* With normals, and sRGB colours after each position. Each group is a named object. */
MB_API mb_status mb_write_obj(mb_output *output, const mb_mesh *mesh, mb_error *error);

/* Binary. It has only floats, so a mesh past MB_FLOAT_CELLS loses detail. */
MB_API mb_status mb_write_stl(mb_output *output, const mb_mesh *mesh, mb_error *error);

/* Binary glTF 2.0, with normals and linear colours. The origin is the node's translation. Pieces
 * that need the precise positions get further nodes. Each group has nodes of its name, and an
 * attribute is _NAME, in capitals. Errors: MB_ERROR_LIMIT past the format's 4 GiB. */
MB_API mb_status mb_write_glb(mb_output *output, const mb_mesh *mesh, mb_error *error);

/* A VTK unstructured grid. Its points have "Normals", "RGB" and the attributes, and its cells the
 * number of their "group". Positions are as in a PLY file. */
MB_API mb_status mb_write_vtu(mb_output *output, const mb_mesh *mesh, mb_error *error);

/* glTF has y up. This turns a mesh about zero, the shortest way, so that `up` points along y: z up
 * takes (x, y, z) to (x, z, -y). An `up` of all zeros leaves it as it is. Attributes of three
 * numbers turn with it. */
MB_API void mb_mesh_turn_y_up(mb_mesh *mesh, const double up[3]);

#ifdef __cplusplus
}
#endif

#endif
