/* What VTK's legacy and XML formats share. Arrays belong to the points, or to cells that are one
 * point each, as some simulators write their grains. */
#ifndef MB_IO_READ_VTK_ARRAYS_H
#define MB_IO_READ_VTK_ARRAYS_H

#include "io/read/reader.h"

typedef struct mb_vtk_array {
    char name[MB_NAME_SIZE];
    mb_type type;
    uint64_t components;
    uint64_t offset; /* of its values */
    enum { MB_OF_POINTS, MB_OF_CELLS, MB_CONNECTIVITY } owner;
    bool color;   /* whatever its name, if it has three components or more */
    size_t first; /* of its columns; SIZE_MAX if it has none */
} mb_vtk_array;

/* Adds the array's columns. The points' arrays must come first, then the connectivity, whose last
 * component is each cell's point. */
mb_status mb_vtk_add_columns(mb_reader *reader, mb_vtk_array *array);

bool mb_vtk_is_used(const mb_reader *reader, const mb_vtk_array *array);

/* Call it once the connectivity of the points from `first` on is read. It sets `other_cells` unless
 * each point has one cell. */
mb_status mb_vtk_check_cells(mb_reader *reader, size_t first);

#endif
