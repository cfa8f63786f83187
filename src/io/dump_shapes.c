#include "io/dump_shapes.h"

#include "core/posing.h"
#include "io/dump_values.h"
#include "io/points.h"
#include "io/text.h"

static void write_name(mb_output *output, const char *name) {
    mb_output_text(output, ", \"");
    mb_output_text(output, name);
    mb_output_text(output, "\": ");
}

static bool are_equal(const float *a, const float *b, int count) {
    for (int i = 0; i < count; i++)
        if (a[i] != b[i]) return false;
    return true;
}

static void write_unless_plain(mb_output *output, const char *name, const float *values,
                               const float *plain, int count) {
    if (are_equal(values, plain, count)) return;
    write_name(output, name);
    mb_output_text(output, "[");
    mb_dump_floats(output, values, count, ", ");
    mb_output_text(output, "]");
}

/* A rotation is written in degrees where those read back the same. */
static void write_shape(mb_output *output, const mb_shape *shape, int dims) {
    const mb_shape plain = mb_plain_shape();
    write_unless_plain(output, "box", shape->box, plain.box, dims);
    write_unless_plain(output, "scale", shape->scale, plain.scale, dims);
    const double half_angle = atan2((double)shape->rotation[3], (double)shape->rotation[0]);
    const double degrees = round(half_angle * 360 / MB_PI * 1000) / 1000;
    mb_shape turned;
    mb_shape_set_rotation(&turned, &degrees, 1);
    if (degrees == 0 || !are_equal(turned.rotation, shape->rotation, 4)) {
        write_unless_plain(output, "rotation", shape->rotation, plain.rotation, 4);
        return;
    }
    write_name(output, "rotation");
    mb_output_double(output, degrees);
}

static void write_value(mb_output *output, const mb_key *key) {
    if (key->property == MB_PROPERTY_NONE) return;
    write_name(output, mb_property_names[key->property]);
    const double *values = key->values;
    if (key->property == MB_PROPERTY_COLOR) {
        char color[MB_COLOR_TEXT_SIZE];
        mb_format_color(
            color, (mb_color){(uint8_t)values[0], (uint8_t)values[1], (uint8_t)values[2], 255});
        mb_output_text(output, "\"");
        mb_output_text(output, color);
        mb_output_text(output, "\"");
        return;
    }
    const bool listed = key->value_count > 1 || key->property == MB_PROPERTY_POSITION;
    for (size_t i = 0; i < key->value_count; i++) {
        if (listed) mb_output_text(output, i ? ", " : "[");
        mb_output_double(output, values[i]);
    }
    if (listed) mb_output_text(output, "]");
}

/* A point's keys that are yet to be written, for each property. */
typedef struct key_queues {
    const mb_key *next[MB_PROPERTY_COUNT + 1], *ends[MB_PROPERTY_COUNT + 1];
} key_queues;

static const mb_key *find_earliest(const key_queues *queues) {
    const mb_key *earliest = NULL;
    for (size_t i = 0; i < MB_LENGTH(queues->next); i++)
        if (queues->next[i] != queues->ends[i] &&
            (!earliest || queues->next[i]->time < earliest->time))
            earliest = queues->next[i];
    return earliest;
}

static void write_keyframe(mb_output *output, key_queues *queues, const mb_key *first) {
    mb_output_text(output, "\n      {\"time\": ");
    mb_output_double(output, first->time);
    for (size_t i = 0; i < MB_LENGTH(queues->next); i++)
        if (queues->next[i] != queues->ends[i] && queues->next[i]->time == first->time)
            write_value(output, queues->next[i]++);
    if (first->ease != MB_EASE_SMOOTH) {
        mb_output_text(output, ", \"ease\": \"");
        mb_output_text(output, mb_ease_names[first->ease]);
        mb_output_text(output, "\"");
    }
    mb_output_text(output, "}");
}

void mb_write_shape_and_keys(mb_output *output, const mb_points *points, size_t index,
                             const mb_key *keys, size_t key_count) {
    key_queues queues = {0};
    for (size_t i = 0; i < key_count; i++) {
        if (!queues.next[keys[i].property]) queues.next[keys[i].property] = &keys[i];
        queues.ends[keys[i].property] = &keys[i + 1];
    }
    /* Keys that give both ends leave nothing of the shape to say. */
    if (points->shapes && !queues.next[MB_PROPERTY_TO])
        write_shape(output, &points->shapes[index], points->dims);
    const char *before = ", \"keys\": [";
    for (const mb_key *first; (first = find_earliest(&queues)); before = ",") {
        mb_output_text(output, before);
        write_keyframe(output, &queues, first);
    }
    if (key_count) mb_output_text(output, "]");
}
