/* Walks a JSON file in order, and has Jansson decode its strings and literals. A tree of the whole
 * file would take a kilobyte a ball, and even one tree a ball takes four times as long. */
#ifndef MB_IO_READ_JSON_H
#define MB_IO_READ_JSON_H

#include "io/read/reader.h"

#include <jansson.h>

/* Shows and marks the next byte other than white space; 0 at the end of the file. */
mb_status mb_json_peek(mb_source *source, char *byte);

mb_status mb_json_expect(mb_source *source, char byte);

/* Enters the array that comes next. Any other value is passed over, which finds bad syntax. */
mb_status mb_json_open_array(mb_source *source, bool *opened);

/* Moves to the next member of the array or object that `closer` ends, or past its end. `index`
 * counts the members so far. */
mb_status mb_json_next(mb_source *source, char closer, size_t index, bool *more);

/* Counts the commas between the members of the array that comes next, and stays where it is. This
 * checks no syntax, is many times faster than decoding, and may stop once past MB_MAX_BALLS. */
mb_status mb_json_count_commas(mb_source *source, uint64_t *count);

/* Fails if an array or object within `depth` others is past MB_MAX_NESTING. */
mb_status mb_json_check_depth(mb_source *source, int depth);

/* Each of the following takes and marks the next value. */

/* Any value, within `depth` arrays or objects. */
mb_status mb_json_skip(mb_source *source, int depth);

/* A string, true, false or null. `text` is how it is written. */
mb_status mb_json_literal(mb_source *source, json_t **value, mb_text *text);

/* Takes nothing, and leaves `text` empty, unless a number comes next. It may be infinite. */
mb_status mb_json_number(mb_source *source, double *value, mb_text *text);

/* A string, cut short as a column's name is. Any other value is refused with `complaint`. */
mb_status mb_json_name(mb_source *source, const char *complaint, char name[MB_NAME_SIZE]);

/* A member's name and the colon after it. */
mb_status mb_json_key(mb_source *source, char key[MB_NAME_SIZE]);

/* A string "#rrggbb". */
mb_status mb_json_color(mb_source *source, mb_color *color);

/* An object, which is called `what` if it is none. `read_member` takes the value of each key. */
mb_status mb_json_object(mb_source *source, const char *what,
                         mb_status (*read_member)(void *user, const char *key), void *user);

/* The name of a group: a string or a number. */
mb_status mb_json_group_name(mb_source *source, char name[MB_NAME_SIZE]);

/* ---- json_shapes.c: parts of the last point ---- */

typedef struct mb_json_ball {
    size_t first_key;
    unsigned shaping; /* a bit for each mb_property of a shape that it or its keys give */
    bool has_to;
    double to[3];
    uint64_t repeat[MB_MAX_DIMS];
} mb_json_ball;

/* The value of "box", "scale", "rotation" or "to". */
mb_status mb_json_read_shape(mb_reader *reader, mb_json_ball *ball, const char *name);
mb_status mb_json_read_keys(mb_reader *reader, mb_json_ball *ball);
mb_status mb_json_finish_ball(mb_reader *reader, const mb_json_ball *ball);

/* ---- json_liquid.c: likewise ---- */

mb_status mb_json_read_fixed(mb_reader *reader);
mb_status mb_json_read_repeat(mb_reader *reader, mb_json_ball *ball);

/* Makes the finished ball the low corner of a block of its like, a diameter apart. */
mb_status mb_json_repeat_ball(mb_reader *reader, const mb_json_ball *ball);

/* ---- json_points.c ---- */

/* Reads the array of points that comes next. */
mb_status mb_json_read_points(mb_reader *reader);

/* For a scene that has no such array. */
mb_status mb_json_no_points(mb_reader *reader);

#endif
