/* Scene files, version 1, and bare JSON arrays of points. */
#include "core/numbers.h"
#include "io/read/json.h"
#include "io/read/reader.h"

#include <float.h>
#include <stdlib.h>

enum { MAX_OPTIONS = 256 };

static const mb_type number_type = {'i', 8}; /* not 'f', which would put channels out of 1 */

typedef enum ball_form {
    FORM_ROW,    /* [1, 2] */
    FORM_RECORD, /* {"x": 1, "y": 2}, whose keys are columns */
    FORM_BALL    /* {"position": [1, 2]} */
} ball_form;

/* The columns of FORM_BALL that follow the coordinates. */
enum { RADIUS, WEIGHT, COLOR, VELOCITY };
static const char *const ball_columns[] = {"radius", "weight", "color", "vx", "vy", "vz"};

typedef struct balls {
    mb_reader *reader;
    ball_form form;
    bool seen[VELOCITY + 1];
} balls;

/* ---- Balls ---- */

static mb_status store(mb_reader *reader, size_t column, const json_t *value) {
    const mb_column *target = &reader->columns.items[column];
    const size_t index = reader->points.count - 1;
    if (!mb_column_is_used(target)) return MB_OK;
    if (target->role == MB_ROLE_COLOR) {
        if (!json_is_string(value))
            return MB_BAD_FILE(&reader->source, "%s must be \"#rrggbb\"", target->name);
        return mb_collect_text(reader, target, index, mb_text_of(json_string_value(value)));
    }
    if (!json_is_number(value))
        return MB_BAD_FILE(&reader->source, "%s must be a number", target->name);
    const double number = json_number_value(value);
    return mb_collect(reader, target, index, &number, 1, 0);
}

static mb_status store_vector(mb_reader *reader, size_t first, const json_t *vector, size_t count,
                              const char *name) {
    if (json_array_size(vector) != count)
        return MB_BAD_FILE(&reader->source, "%s must be an array of %zu numbers here", name, count);
    for (size_t i = 0; i < count; i++) MB_TRY(store(reader, first + i, json_array_get(vector, i)));
    return MB_OK;
}

static mb_status store_velocity(mb_reader *reader, const json_t *vector) {
    const size_t dims = (size_t)reader->points.dims;
    const size_t count = MB_MIN(dims, 3);
    /* Other programs write three components whatever the dimensions. */
    if (count == 2 && json_array_size(vector) == 3)
        return store_vector(reader, dims + VELOCITY, vector, 3, "velocity");
    return store_vector(reader, dims + VELOCITY, vector, count, "velocity");
}

static mb_status store_ball(balls *all, json_t *ball) {
    mb_reader *reader = all->reader;
    mb_points *points = &reader->points;
    const size_t dims = (size_t)points->dims;
    points->radii[points->count - 1] = points->weights[points->count - 1] = NAN;
    if (points->colors) points->colors[points->count - 1] = (mb_color){0};
    if (reader->columns.items[dims + WEIGHT].attribute) points->attribute[points->count - 1] = 1;
    const char *key;
    json_t *value;
    json_object_foreach(ball, key, value) {
        if (!strcmp(key, "position")) continue;
        size_t part = RADIUS;
        while (part < VELOCITY && strcmp(key, ball_columns[part]) != 0) part++;
        if (part == VELOCITY && strcmp(key, "velocity") != 0)
            return MB_BAD_FILE(&reader->source,
                               "unknown key \"%s\" in a ball; the known ones are position, radius, "
                               "weight, color and velocity",
                               key);
        all->seen[part] = true;
        MB_TRY(part == VELOCITY ? store_velocity(reader, value)
                                : store(reader, dims + part, value));
    }
    const json_t *position = json_is_array(ball) ? ball : json_object_get(ball, "position");
    if (!position) return MB_BAD_FILE(&reader->source, "a ball needs a \"position\"");
    return store_vector(reader, 0, position, dims, "a position");
}

static mb_status store_point(balls *all, json_t *point) {
    mb_reader *reader = all->reader;
    const mb_columns *columns = &reader->columns;
    MB_TRY(mb_collect_append(reader));
    if (all->form == FORM_BALL) return store_ball(all, point);
    if (all->form == FORM_ROW) return store_vector(reader, 0, point, columns->count, "a point");
    for (size_t i = 0; i < columns->count; i++)
        MB_TRY(store(reader, i, json_object_get(point, columns->items[i].name)));
    return MB_OK;
}

static mb_status add_ball_columns(mb_reader *reader, size_t dims) {
    MB_TRY(mb_columns_add_unnamed(&reader->columns, &reader->source, dims, dims, number_type));
    for (size_t i = 0; i < MB_LENGTH(ball_columns); i++)
        MB_TRY(mb_columns_add(&reader->columns, &reader->source, mb_text_of(ball_columns[i]),
                              (mb_type){0}));
    reader->columns.wanted.columns = NULL; /* a ball's keys are fixed */
    return MB_OK;
}

/* The first point sets the form and the dimensions. It is NULL if there is none. */
static mb_status begin_points(balls *all, json_t *first) {
    mb_reader *reader = all->reader;
    const json_t *position = json_is_array(first) ? first : json_object_get(first, "position");
    const size_t dims = json_array_size(position);
    if (first && !dims && (position || !json_is_object(first)))
        return MB_BAD_FILE(&reader->source, "a position must be an array of numbers, as in [1, 2]");
    if (reader->is_scene || !first || (position && position != first)) {
        all->form = FORM_BALL;
        MB_TRY(add_ball_columns(reader, dims ? dims : 2));
    } else if (position) {
        all->form = FORM_ROW;
        MB_TRY(mb_columns_add_unnamed(&reader->columns, &reader->source, dims, dims, number_type));
    } else {
        all->form = FORM_RECORD;
        for (void *at = json_object_iter(first); at; at = json_object_iter_next(first, at))
            MB_TRY(mb_columns_add(&reader->columns, &reader->source,
                                  mb_text_of(json_object_iter_key(at)), (mb_type){0}));
    }
    return mb_collect_begin(reader, 0);
}

static void *kept_if(bool seen, void *array) {
    if (!seen) free(array);
    return seen ? array : NULL;
}

static mb_status end_points(balls *all) {
    mb_points *points = &all->reader->points;
    if (!points->count) MB_TRY(begin_points(all, NULL));
    if (all->form != FORM_BALL) return MB_OK;
    points->radii = kept_if(all->seen[RADIUS], points->radii);
    points->weights = kept_if(all->seen[WEIGHT], points->weights);
    points->colors = kept_if(all->seen[COLOR], points->colors);
    points->velocities = kept_if(all->seen[VELOCITY] || points->attribute, points->velocities);
    return MB_OK;
}

static mb_status read_points(balls *all) {
    mb_source *source = &all->reader->source;
    uint64_t commas;
    MB_TRY(mb_json_count_commas(source, &commas));
    MB_TRY(mb_check_count(source, commas + 1));
    MB_TRY(mb_json_expect(source, '['));
    for (size_t index = 0;; index++) {
        bool more;
        MB_TRY(mb_json_next(source, ']', index, &more));
        if (!more) return MB_OK;
        json_t *point;
        mb_text text;
        MB_TRY(mb_json_value(source, 1 + all->reader->is_scene, &point, &text));
        mb_status status = index ? MB_OK : begin_points(all, point);
        if (status == MB_OK) status = store_point(all, point);
        json_decref(point);
        MB_TRY(status);
    }
}

/* ---- Options ---- */

static mb_status read_table(mb_reader *reader, const json_t *samples) {
    const size_t count = json_array_size(samples);
    if (count > MB_MAX_TABLE)
        return MB_FAIL_AT(&reader->source, MB_ERROR_LIMIT,
                          "\"table\" has more than the limit of %d samples", MB_MAX_TABLE);
    float *table = malloc((count + 1) * sizeof *table);
    if (!table) return MB_FAIL_MEMORY(reader->source.error);
    reader->scene.table = table;
    reader->scene.table_count = count;
    bool good = count > 0;
    for (size_t i = 0; good && i < count; i++) {
        const json_t *sample = json_array_get(samples, i);
        good = json_is_number(sample) && fabs(json_number_value(sample)) <= FLT_MAX;
        if (good) table[i] = (float)json_number_value(sample);
    }
    return good ? MB_OK : MB_BAD_FILE(&reader->source, "\"table\" must be an array of numbers");
}

/* The bytes that the command line would need for one value; `start` is NULL if it has no such. */
static mb_text spell(const json_t *value, char number[MB_NUMBER_SIZE]) {
    if (json_is_string(value)) return mb_text_of(json_string_value(value));
    if (!json_is_number(value)) return (mb_text){NULL, 0};
    return (mb_text){number, mb_format_double(number, json_number_value(value))};
}

/* Arrays of arrays are flattened, so that bounds may be written as two corners. With `text` NULL it
 * only measures. */
static bool join(const json_t *value, char separator, char *text, size_t *length) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (i && text) text[*length] = separator;
        *length += i > 0;
        if (!join(json_array_get(value, i), separator, text, length)) return false;
    }
    if (json_is_array(value)) return true;
    char number[MB_NUMBER_SIZE];
    const mb_text item = spell(value, number);
    if (item.start && text) memcpy(text + *length, item.start, item.length);
    *length += item.length;
    return item.start;
}

/* A lone number keeps its spelling, since a double cannot hold every seed. */
static mb_status add_option(mb_reader *reader, const char *key, const json_t *value,
                            mb_text written) {
    const bool verbatim = json_is_number(value) || json_is_boolean(value);
    const char separator = strcmp(key, "size") == 0 ? 'x' : ',';
    size_t length = verbatim ? written.length : 0;
    if (!verbatim && !join(value, separator, NULL, &length))
        return MB_BAD_FILE(&reader->source,
                           "the key \"%s\" is unknown, or its value is not a number, a string, "
                           "true, false or an array of numbers",
                           key);
    mb_scene_options *scene = &reader->scene;
    mb_option *options = realloc((void *)scene->options, (scene->count + 1) * sizeof *options);
    if (!options) return MB_FAIL_MEMORY(reader->source.error);
    scene->options = options;
    const size_t key_size = strlen(key) + 1;
    char *strings = calloc(key_size + length + 1, 1);
    if (!strings) return MB_FAIL_MEMORY(reader->source.error);
    char *text = strings + key_size;
    options[scene->count++] = (mb_option){memcpy(strings, key, key_size), text};
    length = 0;
    if (verbatim)
        memcpy(text, written.start, written.length);
    else
        (void)join(value, separator, text, &length);
    return MB_OK;
}

void mb_scene_options_free(mb_scene_options *scene) {
    for (size_t i = 0; i < scene->count; i++) free((void *)scene->options[i].key);
    free((void *)scene->options);
    free((void *)scene->table);
}

/* ---- The file ---- */

static mb_status use_value(mb_reader *reader, const char *key, const json_t *value, mb_text text) {
    if (!strcmp(key, "version")) {
        if (json_number_value(value) == 1) return MB_OK;
        return MB_BAD_FILE(&reader->source, "the scene's version is %.*s; only version 1 is known",
                           MB_QUOTED(text));
    }
    /* The options are kept from the first reading, on opening: the caller may hold them. */
    if (!reader->preloaded) return MB_OK;
    return strcmp(key, "table") ? add_option(reader, key, value, text) : read_table(reader, value);
}

/* `keys` is the set of those seen so far. */
static mb_status read_member(balls *all, json_t *keys, const char *key) {
    mb_source *source = &all->reader->source;
    if (!key) return MB_BAD_FILE(source, "bad JSON: expected a key in quotes");
    if (json_object_get(keys, key)) return MB_BAD_FILE(source, "the key \"%s\" comes twice", key);
    if (json_object_size(keys) == MAX_OPTIONS)
        return MB_FAIL_AT(source, MB_ERROR_LIMIT, "more than the limit of %d keys", MAX_OPTIONS);
    if (json_object_set_new(keys, key, json_null())) return MB_FAIL_MEMORY(source->error);
    MB_TRY(mb_json_expect(source, ':'));
    if (!strcmp(key, "balls")) {
        char first;
        MB_TRY(mb_json_peek(source, &first));
        if (first != '[') return MB_BAD_FILE(source, "\"balls\" must be an array");
        return read_points(all);
    }
    json_t *value;
    mb_text text;
    MB_TRY(mb_json_value(source, 1, &value, &text));
    const mb_status status = use_value(all->reader, key, value, text);
    json_decref(value);
    return status;
}

static mb_status read_members(balls *all, json_t *keys) {
    mb_source *source = &all->reader->source;
    MB_TRY(mb_json_expect(source, '{'));
    for (;;) {
        bool more;
        MB_TRY(mb_json_next(source, '}', json_object_size(keys), &more));
        if (!more) break;
        json_t *key;
        mb_text text;
        MB_TRY(mb_json_value(source, 1, &key, &text));
        const mb_status status = read_member(all, keys, json_string_value(key));
        json_decref(key);
        MB_TRY(status);
    }
    if (json_object_get(keys, "version")) return MB_OK;
    source->mark = MB_NOWHERE;
    return MB_BAD_FILE(source, "a scene file needs \"version\": 1");
}

static mb_status read_scene(balls *all) {
    json_t *keys = json_object();
    if (!keys) return MB_FAIL_MEMORY(all->reader->source.error);
    const mb_status status = read_members(all, keys);
    json_decref(keys);
    return status;
}

static mb_status read_json(mb_reader *reader) {
    balls all = {.reader = reader};
    char byte;
    MB_TRY(mb_json_peek(&reader->source, &byte));
    if (byte != '{' && byte != '[')
        return MB_BAD_FILE(&reader->source, "expected a JSON scene or an array of points");
    reader->is_scene = byte == '{';
    MB_TRY(reader->is_scene ? read_scene(&all) : read_points(&all));
    MB_TRY(mb_json_peek(&reader->source, &byte));
    if (byte) return MB_BAD_FILE(&reader->source, "bad JSON: more follows the end");
    return end_points(&all);
}

const mb_format mb_format_json = {.read = read_json};
