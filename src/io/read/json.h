/* Walks the outer arrays and objects of a JSON file, and has Jansson decode one member at a time.
 * A tree of the whole file would take a kilobyte a ball. */
#ifndef MB_IO_READ_JSON_H
#define MB_IO_READ_JSON_H

#include "io/read/source.h"

#include <jansson.h>

/* Shows and marks the next byte other than white space; 0 at the end of the file. */
mb_status mb_json_peek(mb_source *source, char *byte);

mb_status mb_json_expect(mb_source *source, char byte);

/* Moves to the next member of the array or object that `closer` ends, or past its end. `index`
 * counts the members so far. */
mb_status mb_json_next(mb_source *source, char closer, size_t index, bool *more);

/* Counts the commas between the members of the array that comes next, and stays where it is. This
 * checks no syntax, is many times faster than decoding, and may stop once past MB_MAX_BALLS. */
mb_status mb_json_count_commas(mb_source *source, uint64_t *count);

/* Decodes and marks the next value, which lies within `depth` arrays or objects. Every number is a
 * real. `text` is the value as it is written. */
mb_status mb_json_value(mb_source *source, int depth, json_t **value, mb_text *text);

#endif
