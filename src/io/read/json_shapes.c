/* A ball's shape and keys. */
#include "core/posing.h"
#include "io/points.h"
#include "io/read/json.h"

#include <stdlib.h>

enum { FRAMED = 1 << MB_PROPERTY_BOX | 1 << MB_PROPERTY_SCALE | 1 << MB_PROPERTY_ROTATION };

static unsigned index_among(const char *name, const char *const *names, unsigned count) {
    unsigned index = 0;
    while (index < count && strcmp(name, names[index]) != 0) index++;
    return index;
}

/* ---- Values ---- */

/* Takes a number or an array of them. `count` is 0 for anything else. */
static mb_status read_numbers(mb_source *source, double values[MB_MAX_DIMS], size_t *count,
                              bool *listed) {
    mb_text text;
    MB_TRY(mb_json_number(source, values, &text));
    *count = text.length > 0;
    *listed = false;
    if (!text.length) MB_TRY(mb_json_open_array(source, listed));
    for (bool more = *listed; more; ++*count) {
        MB_TRY(mb_json_next(source, ']', *count, &more));
        if (!more) return MB_OK;
        if (*count < MB_MAX_DIMS) MB_TRY(mb_json_number(source, &values[*count], &text));
        if (*count == MB_MAX_DIMS || !text.length) break;
    }
    if (*listed) *count = 0;
    return MB_OK;
}

static mb_status check_count(mb_reader *reader, const mb_key *value, bool listed) {
    const char *name = mb_property_names[value->property];
    const size_t count = value->value_count, dims = (size_t)reader->points.dims;
    mb_source *source = &reader->source;
    if (value->property == MB_PROPERTY_RADIUS || value->property == MB_PROPERTY_WEIGHT)
        return count && !listed ? MB_OK : MB_BAD_FILE(source, "\"%s\" must be a number", name);
    if (value->property == MB_PROPERTY_ROTATION && count != (listed ? 4 : 1))
        return MB_BAD_FILE(source, "\"rotation\" must be degrees or a quaternion [w, x, y, z]");
    if (value->property == MB_PROPERTY_ROTATION || (listed && count == dims)) return MB_OK;
    return MB_BAD_FILE(source, "\"%s\" must be an array of %zu numbers here, one for each axis",
                       name, dims);
}

static mb_status read_color(mb_source *source, mb_key *value) {
    mb_color color;
    MB_TRY(mb_json_color(source, &color));
    value->value_count = 3;
    value->values[0] = color.red;
    value->values[1] = color.green;
    value->values[2] = color.blue;
    return MB_OK;
}

/* Notes that the ball has this part of a shape, itself or in a key. */
static mb_status note_shaping(mb_reader *reader, mb_json_ball *ball, mb_property property) {
    ball->shaping |= 1U << property;
    if (ball->shaping & FRAMED && ball->shaping & 1U << MB_PROPERTY_TO)
        return MB_BAD_FILE(&reader->source, "\"to\" makes a capsule by itself, so the ball and its "
                                            "keys can have no \"box\", \"scale\" or \"rotation\"");
    return mb_collect_shapes(reader);
}

static mb_status read_value(mb_reader *reader, mb_json_ball *ball, mb_key *value) {
    mb_source *source = &reader->source;
    if (value->property == MB_PROPERTY_COLOR) return read_color(source, value);
    if (value->property >= MB_PROPERTY_BOX) MB_TRY(note_shaping(reader, ball, value->property));
    bool listed;
    MB_TRY(read_numbers(source, value->values, &value->value_count, &listed));
    MB_TRY(check_count(reader, value, listed));
    const char *fault = mb_property_fault(value->property, value->values, value->value_count);
    if (!fault) return MB_OK;
    return MB_BAD_FILE(source, "\"%s\" %s", mb_property_names[value->property], fault);
}

mb_status mb_json_read_shape(mb_reader *reader, mb_json_ball *ball, const char *name) {
    mb_key value = {.property = index_among(name, mb_property_names, MB_PROPERTY_COUNT)};
    MB_TRY(read_value(reader, ball, &value));
    mb_shape *shape = &reader->points.shapes[reader->points.count - 1];
    for (size_t i = 0; i < value.value_count; i++) {
        if (value.property == MB_PROPERTY_BOX) shape->box[i] = (float)value.values[i];
        if (value.property == MB_PROPERTY_SCALE) shape->scale[i] = (float)value.values[i];
        if (value.property == MB_PROPERTY_TO) ball->to[i] = value.values[i];
    }
    if (value.property == MB_PROPERTY_ROTATION)
        mb_shape_set_rotation(shape, value.values, value.value_count);
    ball->has_to |= value.property == MB_PROPERTY_TO;
    return MB_OK;
}

/* ---- Keys ---- */

static mb_status add_key(mb_reader *reader, const mb_key *key) {
    mb_points *points = &reader->points;
    if (points->key_count == MB_MAX_KEYS)
        return MB_FAIL_AT(&reader->source, MB_ERROR_LIMIT,
                          "the keys hold more than the limit of %d values", MB_MAX_KEYS);
    /* The room doubles whenever the count is a power of two. */
    if ((points->key_count & (points->key_count - 1)) == 0) {
        mb_key *keys = realloc(points->keys, MB_MAX(2 * points->key_count, 1) * sizeof *keys);
        if (!keys) return MB_FAIL_MEMORY(reader->source.error);
        points->keys = keys;
    }
    points->keys[points->key_count++] = *key;
    return MB_OK;
}

enum { TIME = MB_PROPERTY_COUNT, EASE, UNKNOWN };

typedef struct keyframe {
    mb_reader *reader;
    mb_json_ball *ball;
    double time; /* until the key gives its own, that of the one before */
    mb_ease ease;
    unsigned found;
} keyframe;

static mb_status read_time(mb_source *source, keyframe *frame) {
    const double before = frame->time;
    mb_text text;
    MB_TRY(mb_json_number(source, &frame->time, &text));
    if (!text.length || !(fabs(frame->time) <= MB_MAX_NUMBER))
        return MB_BAD_FILE(source, "\"time\" must be a number of seconds");
    if (frame->time > before) return MB_OK;
    return MB_BAD_FILE(source, "the keys are out of order: \"time\" must rise, and %.*s follows %g",
                       MB_QUOTED(text), before);
}

static mb_status read_ease(mb_source *source, keyframe *frame) {
    static const char complaint[] = "\"ease\" must be \"smooth\", \"linear\" or \"spline\"";
    char name[MB_NAME_SIZE];
    MB_TRY(mb_json_name(source, complaint, name));
    frame->ease = index_among(name, mb_ease_names, MB_EASE_COUNT);
    if (frame->ease < MB_EASE_COUNT) return MB_OK;
    return MB_BAD_FILE(source, "%s, not \"%s\"", complaint, name);
}

static mb_status read_key_member(void *user, const char *name) {
    keyframe *frame = user;
    mb_reader *reader = frame->reader;
    unsigned part = index_among(name, mb_property_names, MB_PROPERTY_COUNT);
    if (part == MB_PROPERTY_COUNT) part += index_among(name, (const char *[]){"time", "ease"}, 2);
    if (part == UNKNOWN)
        return MB_BAD_FILE(&reader->source,
                           "unknown key \"%s\" among a ball's keys; the known ones are time, ease, "
                           "position, radius, weight, color, box, scale, rotation and to",
                           name);
    if (frame->found & 1U << part)
        return MB_BAD_FILE(&reader->source, "the key \"%s\" comes twice", name);
    frame->found |= 1U << part;
    if (part == TIME) return read_time(&reader->source, frame);
    if (part == EASE) return read_ease(&reader->source, frame);
    mb_key key = {.point = reader->points.count - 1, .property = part};
    MB_TRY(read_value(reader, frame->ball, &key));
    return add_key(reader, &key);
}

static mb_status read_key(keyframe *frame) {
    mb_points *points = &frame->reader->points;
    mb_source *source = &frame->reader->source;
    const size_t first = points->key_count;
    frame->found = 0;
    frame->ease = MB_EASE_SMOOTH;
    MB_TRY(mb_json_object(source, "each of the \"keys\"", read_key_member, frame));
    if (!(frame->found & 1U << TIME)) return MB_BAD_FILE(source, "a key needs a \"time\"");
    /* A key that moves nothing still makes the animation last. */
    if (points->key_count == first)
        MB_TRY(add_key(frame->reader,
                       &(mb_key){.point = points->count - 1, .property = MB_PROPERTY_NONE}));
    for (mb_key *key = points->keys + first; key < points->keys + points->key_count; key++) {
        key->time = frame->time;
        key->ease = frame->ease;
    }
    return MB_OK;
}

mb_status mb_json_read_keys(mb_reader *reader, mb_json_ball *ball) {
    bool more;
    MB_TRY(mb_json_open_array(&reader->source, &more));
    if (!more) return MB_BAD_FILE(&reader->source, "\"keys\" must be an array");
    keyframe frame = {reader, ball, .time = -INFINITY};
    for (size_t index = 0;; index++) {
        MB_TRY(mb_json_next(&reader->source, ']', index, &more));
        if (!more) return MB_OK;
        MB_TRY(read_key(&frame));
    }
}

/* ---- The whole ball ---- */

static const mb_key *find_key(const mb_points *points, size_t first, mb_property property) {
    for (size_t i = first; i < points->key_count; i++)
        if (points->keys[i].property == property) return &points->keys[i];
    return NULL;
}

/* Where keys move one end of a capsule, the other gets a key that holds it. */
static mb_status hold_other_end(mb_reader *reader, const mb_json_ball *ball,
                                const double *position) {
    const mb_key *start = find_key(&reader->points, ball->first_key, MB_PROPERTY_POSITION);
    const mb_key *end = find_key(&reader->points, ball->first_key, MB_PROPERTY_TO);
    if (!start == !end) return MB_OK;
    mb_key held = start ? *start : *end;
    held.property = start ? MB_PROPERTY_TO : MB_PROPERTY_POSITION;
    memcpy(held.values, start ? ball->to : position, held.value_count * sizeof(double));
    return add_key(reader, &held);
}

static int compare_keys(const void *first, const void *second) {
    const mb_key *a = first, *b = second;
    if (a->property != b->property) return a->property < b->property ? -1 : 1;
    return (a->time > b->time) - (a->time < b->time);
}

/* Degrees among quaternions become quaternions. */
static void unify_rotations(mb_key *keys, size_t count) {
    bool quaternions = false;
    for (const mb_key *key = keys; key < keys + count; key++)
        quaternions |= key->property == MB_PROPERTY_ROTATION && key->value_count == 4;
    for (mb_key *key = keys; key < keys + count && quaternions; key++) {
        if (key->property != MB_PROPERTY_ROTATION || key->value_count == 4) continue;
        mb_quaternion_of_degrees(key->values[0], key->values);
        key->value_count = 4;
    }
}

mb_status mb_json_finish_ball(mb_reader *reader, const mb_json_ball *ball) {
    mb_points *points = &reader->points;
    double *position = &points->positions[(points->count - 1) * (size_t)points->dims];
    if (ball->shaping & 1U << MB_PROPERTY_TO) MB_TRY(hold_other_end(reader, ball, position));
    if (ball->has_to)
        points->shapes[points->count - 1] = mb_capsule_between(position, ball->to, points->dims);
    const size_t count = points->key_count - ball->first_key;
    if (count == 0) return MB_OK;
    qsort(points->keys + ball->first_key, count, sizeof(mb_key), compare_keys);
    unify_rotations(points->keys + ball->first_key, count);
    return MB_OK;
}
