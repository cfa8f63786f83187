/* What the readers of all formats share. Each names its columns, then stores their values; the
 * functions here check the values and turn them into points. */
#ifndef MB_IO_READ_READER_H
#define MB_IO_READ_READER_H

#include "io/read/columns.h"

typedef struct mb_format {
    const char *name;
    /* Reads the frame that starts at the source's offset, and stops at its end. */
    mb_status (*read)(mb_reader *reader);
    /* Passes over a frame, or finds that none is left. NULL if frames do not follow each other. */
    mb_status (*skip)(mb_reader *reader, bool *found);
    /* Optional: reads what all frames share. It stops at the first frame, or, with no `skip`, sets
     * their count; `read` then goes by `frames.current`. */
    mb_status (*open)(mb_reader *reader);
    void (*close)(void *shared); /* frees what `open` left in the reader, if anything */
    /* Optional: marks where a point of the frame that was just read stands, for a message. */
    mb_status (*mark)(mb_reader *reader, size_t point);
} mb_format;

extern const mb_format mb_format_table, mb_format_cloud, mb_format_scans, mb_format_json,
    mb_format_vtk, mb_format_ply, mb_format_npy, mb_format_pdb, mb_format_assembly, mb_format_pqr,
    mb_format_atoms, mb_format_triples, mb_format_vtk_xml, mb_format_bgeo, mb_format_lammps,
    mb_format_cif, mb_format_gro;

/* Goes by the file's first bytes and its extension. */
mb_status mb_choose_format(mb_source *source, const mb_format **format);

/* Files give channels out of 1, 255 or 65535, and only the values tell which. */
typedef struct mb_channels {
    double full; /* that is being assumed */
    double largest;
    bool fractions, wide; /* were seen; `wide` is a 16-bit type */
    bool guessed;         /* the columns have no names, and may be something else */
} mb_channels;

enum { MB_CHECKPOINTS = 256 };

/* Where every `stride`-th frame starts, and the frame after the last one read. */
typedef struct mb_frames {
    size_t count, stride, current, next;
    uint64_t starts[MB_CHECKPOINTS], next_start;
} mb_frames;

struct mb_reader {
    mb_source source;
    const mb_format *format;
    mb_frames frames;
    mb_columns columns;
    mb_points points; /* of the frame being read */
    size_t capacity;
    mb_channels channels;
    bool has_nan;         /* in a column that needs numbers */
    bool *dropped;        /* for each point, whether it is left out; NULL until one is */
    size_t dropped_count; /* of its entries */
    bool other_cells;     /* VTK's cells proved not to be one for each point */
    size_t cell_order;    /* the column that gives each cell's point */
    void *shared;         /* by the frames: from `format->open` */
    mb_name_list names;
    bool preloaded; /* `points` holds the frame, because opening had to read it */
    bool is_scene;
    mb_scene_options scene;
    char strings[]; /* the copies of the name and of `columns.wanted` */
};

static inline bool mb_is_dropped(const mb_reader *reader, size_t index) {
    return index < reader->dropped_count && reader->dropped[index];
}

/* ---- collect.c ---- */

/* Fails past MB_MAX_BALLS. Collecting does too; slow formats ask sooner. */
mb_status mb_check_count(mb_source *source, uint64_t count);

/* Gives the columns their roles, and allocates `count` points. For a molecule, set that flag of
 * `points` first. */
mb_status mb_collect_begin(mb_reader *reader, uint64_t count);

/* Adds a point, where the count is not known beforehand. */
mb_status mb_collect_append(mb_reader *reader);

/* Adds `count` points, where they come in parts. */
mb_status mb_collect_extend(mb_reader *reader, uint64_t count);

/* Gives the points shapes, unless they have them. Those that are not set are plain. */
mb_status mb_collect_shapes(mb_reader *reader);

/* Checks the last point's rotation once all its columns are stored, and gives it unit length. */
mb_status mb_collect_rotation(mb_reader *reader);

/* Stores a column's values for the points from `first` on. Value i stands at the source's mark plus
 * i * `step`, for the message about a bad one. */
mb_status mb_collect(mb_reader *reader, const mb_column *column, size_t first, const double *values,
                     size_t count, size_t step);

/* Stores the last point from a number for each column. */
mb_status mb_collect_row(mb_reader *reader, const double *values);

/* Stores one value from its text, if the column is used. */
mb_status mb_collect_text(mb_reader *reader, const mb_column *column, size_t index, mb_text text);

/* Takes the line of atom `index` of `count`, or fails because the file is cut off. */
mb_status mb_next_atom_line(mb_source *source, uint64_t index, uint64_t count, mb_text *line);

/* Stores a point from the words of a line, one for each column before `width`. `rest` is left with
 * the words after those. */
mb_status mb_collect_words(mb_reader *reader, size_t width, size_t index, mb_text *rest);

/* ---- attributes.c ---- */

/* Has an attribute's columns kept, if the file has them. */
void mb_keep_attribute(mb_columns *columns, mb_text name, bool strict);

/* The attribute whose values are groups, or NULL. */
const char *mb_grouping_attribute(const mb_columns *columns);

/* Has the columns kept of all that the reader is to load. It comes last, since it sees what cells
 * need. */
void mb_keep_wanted(mb_reader *reader);

/* Stores a name in a kept column. Any numbers that it holds become names too. */
mb_status mb_keep_name(mb_reader *reader, const mb_column *column, size_t index, mb_text name);

/* Copies an attribute out of the kept columns or the points. `purpose` is for the message if there
 * is none. `single` tells whether the numbers are floats. The caller frees it, even on failure. */
mb_status mb_fetch_attribute(mb_reader *reader, mb_text name, const char *purpose,
                             mb_attribute *attribute, bool *single);

/* The number, or the vector's length. */
double mb_attribute_size(const mb_attribute *attribute, size_t index);

/* Gives the points the attributes that were asked for, and removes the dropped points. */
mb_status mb_finish_points(mb_reader *reader);

/* ---- dropping.c ---- */

/* Removes the dropped points, and the shapes if all that stay are plain balls. */
void mb_compact_points(mb_reader *reader);

/* ---- groups.c ---- */

/* Puts the last point in a group, or for "" among those that name none. */
mb_status mb_collect_group(mb_reader *reader, const char *name);

/* Makes the groups of mb_grouping_attribute, if there is one, among the points that stay. */
mb_status mb_assign_groups(mb_reader *reader);

/* ---- select.c ---- */

#define MB_GHOST_FLAGS "vtkGhostType"

/* Has the columns kept that the conditions name. */
void mb_keep_selected(mb_reader *reader);

/* Marks the points that are left out. */
mb_status mb_drop_no_returns(mb_reader *reader);
mb_status mb_drop_unwanted(mb_reader *reader);

/* ---- records.c: `count` records, each of `width` columns from `first` on ---- */

typedef struct mb_records {
    size_t first, width;
    uint64_t count;
    bool big_endian;
    size_t gap; /* bytes from the end of a record to the next */
} mb_records;

double mb_decode(const char *bytes, mb_type type, bool big_endian);

/* Reads binary records into the points from `index` on. */
mb_status mb_read_records(mb_reader *reader, mb_records records, size_t index);

/* The same from memory, where messages point to the source's mark. */
mb_status mb_collect_records(mb_reader *reader, mb_records records, size_t index,
                             const char *bytes);

/* ---- scene.c ---- */

void mb_scene_options_free(mb_scene_options *scene);

#endif
