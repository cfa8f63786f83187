/* Splits a row of a table into fields. Quoting follows RFC 4180. A CSV library would not do: real
 * particle files separate with runs of spaces, and hold raw bytes that break the RFC's rules. */
#ifndef MB_IO_READ_FIELDS_H
#define MB_IO_READ_FIELDS_H

#include "io/read/columns.h"

typedef struct mb_fields {
    mb_text items[MB_MAX_COLUMNS + 1]; /* trimmed, and without their quotes */
    size_t count;                      /* one past the limit stands for any more */
    size_t filled;                     /* the count without the empty fields at the end */
    size_t length;                     /* of the row in bytes, with its newline */
    bool lone_quote;                   /* a field starts with a quote that may be all of it */
} mb_fields;

/* Splits the first row of `text`. The separator ' ' stands for any run of spaces and tabs.
 *
 * ParaView writes an array of bytes as they are, so a cell can be a bare quote, separator or
 * newline. Given `raw`, such a byte is taken for the whole field in each column that is not used.
 */
void mb_split_fields(mb_fields *fields, mb_text text, char separator, char newline,
                     const mb_columns *raw);

#endif
