/* A style as a glTF material. */
#ifndef MB_IO_GLB_MATERIAL_H
#define MB_IO_GLB_MATERIAL_H

#include <jansson.h>
#include <metaballs/mesh.h>

/* Adds a material to `root`, and has `primitive`, which holds the vertices from `first` up to
 * `end`, use it. Returns false for want of memory. */
bool mb_glb_add_material(json_t *root, json_t *primitive, const mb_mesh *mesh, mb_style style,
                         size_t first, size_t end);

#endif
