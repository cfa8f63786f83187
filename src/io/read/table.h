/* Text tables: CSV and its relatives. */
#ifndef MB_IO_READ_TABLE_H
#define MB_IO_READ_TABLE_H

#include "io/read/fields.h"
#include "io/read/reader.h"

/* What a table's numbers have shown of one decimal mark. */
typedef struct mb_mark_use {
    bool certain;
    bool padded; /* a doubtful number ends in 0, which a decimal beside whole numbers would not */
    uint64_t doubt; /* the first row where it might separate thousands, as in 1,234 */
} mb_mark_use;

typedef struct mb_table {
    mb_reader *reader;
    bool cloud;   /* with no header, the first three of any number of columns are coordinates */
    bool counted; /* a count of rows may stand among them */
    char separator;
    mb_mark_use comma, point;
    size_t most_rows; /* to read */
    bool wholes;      /* a coordinate other than 0 had no mark */
    mb_fields fields;
    double values[MB_MAX_COLUMNS]; /* of a plain row */
} mb_table;

/* Passes the title and the header, adds the columns and sets the separator. */
mb_status mb_table_read_head(mb_table *table);

/* Names the columns of a cloud's colours, by the rows that come next. */
mb_status mb_table_guess_color(mb_table *table);

/* Whether a line is a remark. Data may start with "#" too, as a colour does. */
static inline bool mb_is_remark(mb_text line) {
    return line.length && line.start[0] == '#' && (line.length == 1 || mb_is_space(line.start[1]));
}

#endif
