/* Every format is seen as named columns, and this decides what each name means. Component 2 of an
 * array "velocity" is the column "velocity:2". */
#ifndef MB_IO_READ_COLUMNS_H
#define MB_IO_READ_COLUMNS_H

#include "io/read/source.h"

typedef enum mb_role {
    MB_ROLE_NONE,
    MB_ROLE_POSITION,
    MB_ROLE_RADIUS,
    MB_ROLE_WEIGHT,
    MB_ROLE_VELOCITY,
    MB_ROLE_CHANNEL, /* red, green or blue */
    MB_ROLE_COLOR,   /* #rrggbb */
    MB_ROLE_BOX,     /* these three only in a table */
    MB_ROLE_SCALE,
    MB_ROLE_ROTATION,
    MB_ROLE_COUNT
} mb_role;

typedef struct mb_type {
    /* 'i', 'u' or 'f' as in NumPy; 's' for names; 0 for a table's cell, which may hold anything */
    char kind;
    uint16_t size; /* in bytes; 0 where it varies */
} mb_type;

/* How a column's numbers stand for its role. */
typedef enum mb_encoding {
    MB_AS_IS,
    MB_DIAMETER,
    MB_DEGREES,
    MB_HARMONIC /* a Gaussian splat's colour: the coefficient of the first spherical harmonic */
} mb_encoding;

typedef struct mb_column {
    char name[MB_NAME_SIZE];
    char key[MB_NAME_SIZE]; /* the name in lower case, without punctuation or unit */
    mb_type type;
    mb_role role;
    int component;
    mb_encoding encoding;
    bool chosen;          /* the user gave it its key */
    bool extra;           /* the reader adds it, so a list of the file's columns has none for it */
    bool hidden;          /* it serves the reader alone */
    bool of_cells;        /* its values come in the order of VTK's cells; the points' own win */
    bool kept;            /* as an attribute, in `values` */
    bool strict;          /* it is kept, and has names or else a number for every point */
    double *values;       /* NAN where there is none */
    struct json_t *names; /* a hash table from each name to its value; NULL for numbers */
} mb_column;

typedef struct mb_columns {
    mb_reader_desc wanted;
    mb_column *items;
    size_t count, capacity;
    int dims; /* of the roles given */
    bool has[MB_ROLE_COUNT];
    bool takes_shapes; /* the file is a table */
} mb_columns;

static inline bool mb_column_is_used(const mb_column *column) {
    return column->role != MB_ROLE_NONE || column->kept;
}

static inline bool mb_column_is_required(const mb_column *column) {
    return column->role != MB_ROLE_NONE || (column->strict && !column->names);
}

/* A strict column holds names only if its first value is one: later on, it is a slip. */
static inline bool mb_column_takes_name(const mb_column *column, size_t index) {
    return !mb_column_is_required(column) || (column->role == MB_ROLE_NONE && index == 0);
}

static inline bool mb_columns_have_color(const mb_columns *columns) {
    return columns->has[MB_ROLE_CHANNEL] || columns->has[MB_ROLE_COLOR];
}

static inline bool mb_columns_have_shape(const mb_columns *columns) {
    return columns->has[MB_ROLE_BOX] || columns->has[MB_ROLE_SCALE];
}

/* Removes all columns, and frees what they kept. */
void mb_columns_clear(mb_columns *columns);

/* Checks mb_reader_desc.columns, which may be NULL. Errors: MB_ERROR_ARGUMENT. */
mb_status mb_columns_check_option(const char *option, mb_error *error);

/* Whether the user named every column in order, rather than some by a header's names. */
bool mb_columns_are_listed(const mb_columns *columns);

mb_status mb_columns_add(mb_columns *columns, mb_source *source, mb_text name, mb_type type);
mb_status mb_columns_add_array(mb_columns *columns, mb_source *source, mb_text name, mb_type type,
                               uint64_t components);

/* Makes the three columns from `first` on red, green and blue, whatever their names. */
void mb_columns_mark_color(mb_columns *columns, size_t first);

/* Adds columns that have no names: the first `dims` are coordinates, the rest "column4" and on. */
mb_status mb_columns_add_unnamed(mb_columns *columns, mb_source *source, size_t count, size_t dims,
                                 mb_type type);

/* Applies the user's names and gives out the roles, once all columns are added. It fails if there
 * are no coordinates or a role is ambiguous; `dims` then tells whether any were found. */
mb_status mb_columns_assign(mb_columns *columns, mb_source *source);

/* Whether a column of this name could get a role. */
bool mb_name_has_role(mb_text name);

/* The first column with exactly this name, or NULL. */
mb_column *mb_columns_named(const mb_columns *columns, const char *name);

enum { MB_MAX_COMPONENTS = 100 };

/* An attribute's columns: one, or the components of a vector. */
typedef struct mb_column_set {
    mb_column *items[MB_MAX_COMPONENTS];
    size_t count;
} mb_column_set;

/* Finds an attribute by a name as a user spells it. */
mb_column_set mb_columns_find(const mb_columns *columns, mb_text name);

/* The names, for a message. */
typedef struct mb_name_list {
    char text[320];
} mb_name_list;
mb_name_list mb_columns_list(const mb_columns *columns);

#endif
