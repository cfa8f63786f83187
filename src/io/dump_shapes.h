/* The parts of dump.c's files that give shapes and keys. */
#ifndef MB_IO_DUMP_SHAPES_H
#define MB_IO_DUMP_SHAPES_H

#include <metaballs/files.h>

/* Each name or number comes after a comma. */
void mb_write_shape_header(mb_output *output, int dims);
void mb_write_shape_cells(mb_output *output, const mb_shape *shape, int dims);

/* Members of point `index`'s object, each after a comma. `keys` are its own. */
void mb_write_shape_and_keys(mb_output *output, const mb_points *points, size_t index,
                             const mb_key *keys, size_t key_count);

#endif
