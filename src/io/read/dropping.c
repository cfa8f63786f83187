/* Takes out of the gathered points what is not to be handed on. */
#include "io/read/reader.h"

#include <stdlib.h>

/* Moves the items of the points that stay to the front, and counts them. */
static size_t compact(const mb_reader *reader, void *array, size_t size) {
    size_t kept = 0;
    for (size_t i = 0; array && i < reader->points.count; i++)
        if (!reader->dropped[i])
            memmove((char *)array + kept++ * size, (char *)array + i * size, size);
    return kept;
}

static void compact_keys(mb_reader *reader) {
    mb_points *points = &reader->points;
    size_t kept = 0, passed = 0, gone = 0;
    for (size_t i = 0; i < points->key_count; i++) {
        mb_key key = points->keys[i];
        while (passed < key.point) gone += reader->dropped[passed++];
        if (reader->dropped[key.point]) continue;
        key.point -= gone;
        points->keys[kept++] = key;
    }
    points->key_count = kept;
}

static void remove_dropped(mb_reader *reader) {
    mb_points *points = &reader->points;
    compact_keys(reader);
    compact(reader, points->shapes, sizeof(mb_shape));
    compact(reader, points->groups, sizeof(uint8_t));
    compact(reader, points->fixed, sizeof(bool));
    compact(reader, points->radii, sizeof(float));
    compact(reader, points->weights, sizeof(float));
    compact(reader, points->velocities, 3 * sizeof(float));
    compact(reader, points->colors, sizeof(mb_color));
    compact(reader, points->attribute, sizeof(double));
    for (size_t i = 0; i < points->attribute_count; i++)
        compact(reader, points->attributes[i].values,
                points->attributes[i].components * sizeof(double));
    points->count = compact(reader, points->positions, (size_t)points->dims * sizeof(double));
}

static bool is_plain(const mb_shape *shape) {
    bool plain = true;
    for (int i = 0; i < 3; i++)
        plain &= shape->box[i] == 0 && shape->scale[i] == 1 && shape->rotation[1 + i] == 0;
    return plain;
}

/* A file that only spells out the defaults has balls, which any kernel takes. */
static void drop_plain_shapes(mb_points *points) {
    for (size_t i = 0; i < points->key_count; i++)
        if (points->keys[i].property >= MB_PROPERTY_BOX &&
            points->keys[i].property != MB_PROPERTY_NONE)
            return;
    for (size_t i = 0; i < points->count; i++)
        if (!is_plain(&points->shapes[i])) return;
    free(points->shapes);
    points->shapes = NULL;
}

void mb_compact_points(mb_reader *reader) {
    if (reader->dropped) remove_dropped(reader);
    if (reader->points.shapes) drop_plain_shapes(&reader->points);
}
