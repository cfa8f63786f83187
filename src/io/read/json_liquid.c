/* The keys of a ball that set up a liquid: "fixed" and "repeat". */
#include "core/numbers.h"
#include "io/read/json.h"

#include <stdlib.h>

mb_status mb_json_read_fixed(mb_reader *reader) {
    mb_points *points = &reader->points;
    char opener;
    MB_TRY(mb_json_peek(&reader->source, &opener));
    if (opener != 't' && opener != 'f')
        return MB_BAD_FILE(&reader->source, "\"fixed\" must be true or false");
    MB_TRY(mb_json_skip(&reader->source, 0));
    if (opener == 'f') return MB_OK;
    if (!points->fixed) points->fixed = calloc(reader->capacity, sizeof(bool));
    if (!points->fixed) return MB_FAIL_MEMORY(reader->source.error);
    points->fixed[points->count - 1] = true;
    return MB_OK;
}

mb_status mb_json_read_repeat(mb_reader *reader, mb_json_ball *ball) {
    mb_source *source = &reader->source;
    const size_t dims = (size_t)reader->points.dims;
    bool more;
    MB_TRY(mb_json_open_array(source, &more));
    for (size_t axis = 0; more; axis++) {
        MB_TRY(mb_json_next(source, ']', axis, &more));
        if (!more && axis == dims) return MB_OK;
        if (!more || axis == dims) break;
        double count;
        mb_text text;
        MB_TRY(mb_json_number(source, &count, &text));
        if (!text.length || count < 1 || count != floor(count)) break;
        ball->repeat[axis] = (uint64_t)fmin(count, MB_MAX_BALLS + 1);
    }
    return MB_BAD_FILE(source, "\"repeat\" must be %zu whole numbers from 1 up", dims);
}

static void fill_from(void *array, size_t item_size, size_t first, size_t end) {
    char *items = array;
    for (size_t i = first + 1; array && i < end; i++)
        memcpy(items + i * item_size, items + first * item_size, item_size);
}

static void copy_ball(mb_reader *reader, size_t first) {
    mb_points *points = &reader->points;
    fill_from(points->positions, (size_t)points->dims * sizeof(double), first, points->count);
    fill_from(points->radii, sizeof(float), first, points->count);
    fill_from(points->weights, sizeof(float), first, points->count);
    fill_from(points->velocities, 3 * sizeof(float), first, points->count);
    fill_from(points->colors, sizeof(mb_color), first, points->count);
    fill_from(points->shapes, sizeof(mb_shape), first, points->count);
    fill_from(points->groups, sizeof(uint8_t), first, points->count);
    fill_from(points->fixed, sizeof(bool), first, points->count);
    for (size_t i = 0; i < reader->columns.count; i++)
        fill_from(reader->columns.items[i].values, sizeof(double), first, points->count);
}

mb_status mb_json_repeat_ball(mb_reader *reader, const mb_json_ball *ball) {
    mb_points *points = &reader->points;
    const size_t first = points->count - 1, dims = (size_t)points->dims;
    const double spacing = 2.0 * points->radii[first];
    if (isnan(spacing) || points->key_count > ball->first_key)
        return MB_BAD_FILE(&reader->source,
                           "a ball with \"repeat\" needs a radius, and has no keys");
    uint64_t count = 1;
    for (size_t axis = 0; axis < dims; axis++) {
        count *= ball->repeat[axis];
        MB_TRY(mb_check_count(&reader->source, count));
    }
    MB_TRY(mb_collect_extend(reader, count - 1));
    copy_ball(reader, first);
    for (size_t i = 1; i < count; i++)
        for (size_t axis = 0, rest = i; axis < dims; rest /= ball->repeat[axis++]) {
            double *coordinate = &points->positions[(first + i) * dims + axis];
            *coordinate += spacing * (double)(rest % ball->repeat[axis]);
            if (reader->columns.items[axis].kept)
                reader->columns.items[axis].values[first + i] = *coordinate;
        }
    return MB_OK;
}
