/* A JSON array of points: a scene file's balls, or a bare one. */
#include "core/numbers.h"
#include "io/read/json.h"

#include <stdlib.h>

static const mb_type number_type = {'i', 8}; /* not 'f', which would put channels out of 1 */

typedef enum point_form {
    FORM_ROW,    /* [1, 2] */
    FORM_RECORD, /* {"x": 1, "y": 2}, whose keys are columns */
    FORM_BALL    /* {"position": [1, 2]} */
} point_form;

/* A ball's keys. The columns of FORM_BALL are the coordinates, then the first four of these. */
enum {
    RADIUS,
    WEIGHT,
    COLOR,
    VELOCITY,
    POSITION,
    GROUP,
    KEYS,
    FIXED,
    REPEAT,
    BOX,
    SCALE,
    ROTATION,
    TO,
    BALL_KEYS
};
static const char *const ball_keys[BALL_KEYS] = {
    "radius", "weight", "color", "velocity", "position", "group", "keys",
    "fixed",  "repeat", "box",   "scale",    "rotation", "to"};

typedef struct point_list {
    mb_reader *reader;
    mb_source *source;
    point_form form;
    size_t dims;                /* of rows and balls */
    int depth;                  /* of the arrays and objects around a point's values */
    bool in_any[BALL_KEYS];     /* the keys that some ball has had */
    bool found[MB_MAX_COLUMNS]; /* the keys, or columns, that this point has had */
    size_t members;             /* how many */
    mb_json_ball ball;
} point_list;

/* ---- Values of the last point ---- */

static mb_status read_cell(point_list *list, size_t index) {
    const mb_column *column = &list->reader->columns.items[index];
    const size_t point = list->reader->points.count - 1;
    if (!mb_column_is_used(column)) return mb_json_skip(list->source, list->depth);
    if (column->role == MB_ROLE_COLOR) {
        char color[MB_NAME_SIZE];
        MB_TRY(mb_json_name(list->source, "color must be \"#rrggbb\"", color));
        return mb_collect_text(list->reader, column, point, mb_text_of(color));
    }
    double number;
    mb_text text;
    MB_TRY(mb_json_number(list->source, &number, &text));
    if (text.length) return mb_collect(list->reader, column, point, &number, 1, 0);
    char opener, name[MB_NAME_SIZE];
    MB_TRY(mb_json_peek(list->source, &opener));
    if (opener == '"' && mb_column_takes_name(column, point)) {
        MB_TRY(mb_json_name(list->source, "expected a string", name));
        return mb_keep_name(list->reader, column, point, mb_text_of(name));
    }
    MB_TRY(mb_json_skip(list->source, list->depth)); /* bad syntax has a better message */
    if (!mb_column_is_required(column)) return MB_OK;
    return MB_BAD_FILE(list->source, "%s must be a number", column->name);
}

/* Reads `least` to `most` values into the columns from `first` on. */
static mb_status read_vector(point_list *list, const char *name, size_t first, size_t least,
                             size_t most) {
    bool opened;
    MB_TRY(mb_json_open_array(list->source, &opened));
    for (size_t count = 0; opened; count++) {
        bool more;
        MB_TRY(mb_json_next(list->source, ']', count, &more));
        if (!more && count >= least) return MB_OK;
        if (!more || count == most) break;
        MB_TRY(read_cell(list, first + count));
    }
    return MB_BAD_FILE(list->source, "%s must be an array of %zu numbers here", name, least);
}

static mb_status note_key(point_list *list, size_t index, const char *key) {
    if (list->found[index]) return MB_BAD_FILE(list->source, "the key \"%s\" comes twice", key);
    list->found[index] = true;
    return MB_OK;
}

/* Reads an object, and has `read_member` take the value of each key. */
static mb_status read_object(point_list *list, mb_status (*read_member)(void *, const char *)) {
    memset(list->found, 0, MB_MAX(list->reader->columns.count, BALL_KEYS));
    list->members = 0;
    return mb_json_object(list->source, "a point", read_member, list);
}

/* ---- Balls ---- */

static mb_status read_position(point_list *list) {
    return read_vector(list, "a position", 0, list->dims, list->dims);
}

static mb_status read_group(point_list *list) {
    char name[MB_NAME_SIZE];
    MB_TRY(mb_json_group_name(list->source, name));
    return mb_collect_group(list->reader, name);
}

static mb_status read_ball_member(void *user, const char *key) {
    point_list *list = user;
    size_t part = 0;
    while (part < BALL_KEYS && strcmp(key, ball_keys[part]) != 0) part++;
    if (part == BALL_KEYS)
        return MB_BAD_FILE(
            list->source,
            "unknown key \"%s\" in a ball; the known ones are position, radius, "
            "weight, color, velocity, box, scale, rotation, to, group, keys, fixed and repeat",
            key);
    MB_TRY(note_key(list, part, key));
    list->in_any[part] = true;
    const size_t dims = list->dims;
    if (part == POSITION) return read_position(list);
    if (part == GROUP) return read_group(list);
    if (part == KEYS) return mb_json_read_keys(list->reader, &list->ball);
    if (part == FIXED) return mb_json_read_fixed(list->reader);
    if (part == REPEAT) return mb_json_read_repeat(list->reader, &list->ball);
    if (part >= BOX) return mb_json_read_shape(list->reader, &list->ball, key);
    if (part != VELOCITY) return read_cell(list, dims + part);
    /* Other programs write three components whatever the dimensions. */
    return read_vector(list, key, dims + part, MB_MIN(dims, 3), dims == 1 ? 1 : 3);
}

static mb_status read_ball(point_list *list) {
    mb_points *points = &list->reader->points;
    const size_t last = points->count - 1;
    points->radii[last] = points->weights[last] = NAN;
    if (points->colors) points->colors[last] = (mb_color){0};
    const mb_column *weight = &list->reader->columns.items[list->dims + WEIGHT];
    if (weight->kept) weight->values[last] = 1;
    char opener;
    MB_TRY(mb_json_peek(list->source, &opener));
    if (opener != '{') {
        MB_TRY(read_position(list));
        return mb_collect_group(list->reader, "");
    }
    list->ball = (mb_json_ball){.first_key = points->key_count};
    MB_TRY(read_object(list, read_ball_member));
    if (!list->found[POSITION]) return MB_BAD_FILE(list->source, "a ball needs a \"position\"");
    if (!list->found[GROUP]) MB_TRY(mb_collect_group(list->reader, ""));
    MB_TRY(mb_json_finish_ball(list->reader, &list->ball));
    return list->found[REPEAT] ? mb_json_repeat_ball(list->reader, &list->ball) : MB_OK;
}

static mb_status add_ball_columns(mb_reader *reader, size_t dims) {
    static const char *const names[] = {"radius", "weight", "color", "vx", "vy", "vz"};
    reader->columns.count = 0;
    MB_TRY(mb_columns_add_unnamed(&reader->columns, &reader->source, dims, dims, number_type));
    for (size_t i = 0; i < MB_LENGTH(names); i++)
        MB_TRY(
            mb_columns_add(&reader->columns, &reader->source, mb_text_of(names[i]), (mb_type){0}));
    reader->columns.wanted.columns = NULL; /* a ball's keys are fixed */
    return MB_OK;
}

static void *kept_if(bool wanted, void *array) {
    if (!wanted) free(array);
    return wanted ? array : NULL;
}

static void drop_unused_arrays(mb_points *points, const bool in_any[BALL_KEYS]) {
    points->radii = kept_if(in_any[RADIUS], points->radii);
    points->weights = kept_if(in_any[WEIGHT], points->weights);
    points->colors = kept_if(in_any[COLOR], points->colors);
    points->velocities = kept_if(in_any[VELOCITY], points->velocities);
}

/* ---- Records ---- */

/* The search starts at the key's own place, since records mostly keep one order. */
static mb_status read_record_member(void *user, const char *key) {
    point_list *list = user;
    const size_t index = list->members++;
    const mb_columns *columns = &list->reader->columns;
    for (size_t i = 0; i < columns->count; i++) {
        const size_t column = (index + i) % columns->count;
        if (strcmp(key, columns->items[column].name) != 0) continue;
        MB_TRY(note_key(list, column, key));
        return read_cell(list, column);
    }
    if (!mb_name_has_role(mb_text_of(key))) return mb_json_skip(list->source, list->depth);
    return MB_BAD_FILE(list->source, "this point has \"%s\", but the first has not", key);
}

static mb_status read_record(point_list *list) {
    const mb_columns *columns = &list->reader->columns;
    MB_TRY(read_object(list, read_record_member));
    for (size_t i = 0; i < columns->count; i++)
        if (!list->found[i] && mb_column_is_required(&columns->items[i]))
            return MB_BAD_FILE(list->source, "%s: the value is missing", columns->items[i].name);
    return MB_OK;
}

/* ---- The array ---- */

static mb_status count_coordinates(point_list *list, size_t *dims) {
    bool opened;
    MB_TRY(mb_json_open_array(list->source, &opened));
    for (*dims = 0; opened; ++*dims) {
        bool more;
        MB_TRY(mb_json_next(list->source, ']', *dims, &more));
        if (!more) break;
        MB_TRY(mb_json_skip(list->source, list->depth));
    }
    if (*dims) return MB_OK;
    return MB_BAD_FILE(list->source, "a position must be an array of numbers, as in [1, 2]");
}

/* Each key is a column, unless a position shows that the object is a ball. */
static mb_status survey_member(void *user, const char *key) {
    point_list *list = user;
    if (!strcmp(key, "position")) {
        list->form = FORM_BALL;
        return count_coordinates(list, &list->dims);
    }
    MB_TRY(mb_columns_add(&list->reader->columns, list->source, mb_text_of(key), (mb_type){0}));
    return mb_json_skip(list->source, list->depth);
}

/* Looks ahead at the first point, which sets the form and the dimensions. */
static mb_status begin_points(point_list *list) {
    mb_reader *reader = list->reader;
    char opener;
    MB_TRY(mb_json_peek(list->source, &opener));
    const uint64_t start = mb_source_offset(list->source);
    list->form = reader->is_scene ? FORM_BALL : opener == '{' ? FORM_RECORD : FORM_ROW;
    MB_TRY(opener == '{' ? read_object(list, survey_member) : count_coordinates(list, &list->dims));
    list->source->mark = start;
    if (list->form == FORM_BALL) MB_TRY(add_ball_columns(reader, list->dims));
    if (list->form == FORM_ROW)
        MB_TRY(mb_columns_add_unnamed(&reader->columns, list->source, list->dims, list->dims,
                                      number_type));
    MB_TRY(mb_collect_begin(reader, 0));
    return mb_source_seek(list->source, start);
}

static mb_status read_point(point_list *list) {
    MB_TRY(mb_collect_append(list->reader));
    if (list->form == FORM_ROW) return read_vector(list, "a point", 0, list->dims, list->dims);
    return list->form == FORM_BALL ? read_ball(list) : read_record(list);
}

mb_status mb_json_no_points(mb_reader *reader) {
    MB_TRY(add_ball_columns(reader, 2));
    MB_TRY(mb_collect_begin(reader, 0));
    drop_unused_arrays(&reader->points, (const bool[BALL_KEYS]){false});
    return MB_OK;
}

mb_status mb_json_read_points(mb_reader *reader) {
    point_list list = {reader, &reader->source, .dims = 2, .depth = 2 + reader->is_scene};
    uint64_t commas;
    MB_TRY(mb_json_count_commas(list.source, &commas));
    MB_TRY(mb_check_count(list.source, commas + 1));
    MB_TRY(mb_json_expect(list.source, '['));
    for (size_t index = 0;; index++) {
        bool more;
        MB_TRY(mb_json_next(list.source, ']', index, &more));
        if (!more) break;
        if (!index) MB_TRY(begin_points(&list));
        MB_TRY(read_point(&list));
    }
    if (!reader->points.count) return mb_json_no_points(reader);
    if (list.form == FORM_BALL) drop_unused_arrays(&reader->points, list.in_any);
    return MB_OK;
}
