/* A ball's shape and keys in a scene file. */
#ifndef MB_IO_DUMP_SHAPES_H
#define MB_IO_DUMP_SHAPES_H

#include <metaballs/files.h>

/* Members of point `index`'s object, each after a comma. `keys` are its own. */
void mb_write_shape_and_keys(mb_output *output, const mb_points *points, size_t index,
                             const mb_key *keys, size_t key_count);

#endif
