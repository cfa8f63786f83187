/* VTK's XML formats: .vtu and .vtp, and the indexes .pvtu, .pvtp, .vtm and .pvd that list them. */
#ifndef MB_IO_READ_VTK_XML_H
#define MB_IO_READ_VTK_XML_H

#include "io/read/vtk_arrays.h"

/* An index lists only files of an earlier kind, so none can list itself. */
typedef enum mb_vtk_kind { MB_VTK_DATA, MB_VTK_PIECES, MB_VTK_BLOCKS, MB_VTK_SERIES } mb_vtk_kind;

typedef enum mb_vtk_storage { MB_VTK_ASCII, MB_VTK_BASE64, MB_VTK_RAW } mb_vtk_storage;

typedef struct mb_vtk_encoding {
    bool big_endian;
    uint16_t count_size; /* in bytes, of the counts before binary values */
    enum { MB_UNPACKED, MB_ZLIB, MB_LZ4 } packing;
} mb_vtk_encoding;

typedef struct mb_xml_array {
    mb_vtk_array array; /* `offset` is MB_NOWHERE if it has no values */
    mb_vtk_storage storage;
    bool appended, is_points;
    size_t piece;
    uint64_t tuples; /* that its piece has */
} mb_xml_array;

typedef struct mb_vtk_link {
    char *path;
    double time;
    size_t order;
} mb_vtk_link;

/* Where things are in a file. Arrays are in the order of their pieces. */
typedef struct mb_vtk_layout {
    mb_vtk_kind kind;
    mb_vtk_encoding encoding;
    mb_xml_array *arrays;
    mb_vtk_link *links;
    size_t array_count, link_count;
} mb_vtk_layout;

enum { MB_MAX_VTK_PARTS = 1 << 18 }; /* arrays or links in a file, and files in a frame */

enum { MB_BEST_RATIO = 1032 }; /* that zlib can reach; LZ4's is less */

/* ---- vtk_layout.c ---- */

/* With `series_only`, any other file gives just its kind. The caller frees it, even on failure. */
mb_status mb_vtk_read_layout(mb_source *source, bool series_only, mb_vtk_layout *layout);
void mb_vtk_layout_free(mb_vtk_layout *layout);

/* ---- vtk_binary.c ---- */

/* Decodes and unpacks the `size` bytes of an array. It allocates them once the file's own counts
 * agree. The caller frees them, even on failure. */
mb_status mb_vtk_read_binary(mb_source *source, mb_vtk_encoding encoding, const mb_xml_array *array,
                             size_t size, char **bytes);

#endif
