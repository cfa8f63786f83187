/* Checks the columns' values and gathers them as points. */
#include "core/posing.h"
#include "io/points.h"
#include "io/read/reader.h"
#include "system/system.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

/* ---- Memory ---- */

/* On failure the array stays as it was. */
static void *resized(void *array, bool wanted, size_t size, bool *failed) {
    if (!wanted) return NULL;
    void *moved = realloc(array, size);
    mb_ask_for_huge_pages(moved, size);
    *failed |= !moved;
    return moved ? moved : array;
}

mb_status mb_check_count(mb_source *source, uint64_t count) {
    if (count <= MB_MAX_BALLS) return MB_OK;
    return MB_FAIL_AT(source, MB_ERROR_LIMIT, "more than the limit of %d balls", MB_MAX_BALLS);
}

static mb_status reserve(mb_reader *reader, uint64_t count) {
    MB_TRY(mb_check_count(&reader->source, count));
    const size_t room = MB_MAX((size_t)count, 1);
    const bool *has = reader->columns.has;
    mb_points *points = &reader->points;
    const bool colored = mb_columns_have_color(&reader->columns) || points->molecule;
    bool failed = false;
    points->positions =
        resized(points->positions, true, room * (size_t)points->dims * sizeof(double), &failed);
    points->radii = resized(points->radii, has[MB_ROLE_RADIUS] || points->molecule,
                            room * sizeof(float), &failed);
    points->weights = resized(points->weights, has[MB_ROLE_WEIGHT], room * sizeof(float), &failed);
    points->velocities =
        resized(points->velocities, has[MB_ROLE_VELOCITY], room * 3 * sizeof(float), &failed);
    points->colors = resized(points->colors, colored, room * sizeof(mb_color), &failed);
    points->shapes = resized(points->shapes, points->shapes, room * sizeof(mb_shape), &failed);
    points->groups = resized(points->groups, points->groups, room, &failed);
    points->fixed = resized(points->fixed, points->fixed, room * sizeof(bool), &failed);
    for (size_t i = 0; i < reader->columns.count && !failed; i++) {
        mb_column *column = &reader->columns.items[i];
        column->values = resized(column->values, column->kept, room * sizeof(double), &failed);
        for (size_t k = points->count; column->kept && !failed && k < room; k++)
            column->values[k] = NAN;
    }
    if (failed) return MB_FAIL_MEMORY(reader->source.error);
    reader->capacity = room;
    return MB_OK;
}

/* A file may lack some components of a velocity. */
static void add_points(mb_points *points, size_t count) {
    if (points->velocities)
        memset(points->velocities + 3 * points->count, 0, 3 * count * sizeof(float));
    for (size_t i = 0; points->shapes && i < count; i++)
        points->shapes[points->count + i] = mb_plain_shape();
    if (points->fixed) memset(points->fixed + points->count, 0, count * sizeof(bool));
    points->count += count;
}

mb_status mb_collect_shapes(mb_reader *reader) {
    mb_points *points = &reader->points;
    if (points->shapes) return MB_OK;
    if (points->dims != 2 && points->dims != 3)
        return MB_BAD_FILE(&reader->source,
                           "shapes need two or three dimensions, and these balls have %d",
                           points->dims);
    points->shapes = malloc(reader->capacity * sizeof(mb_shape));
    if (!points->shapes) return MB_FAIL_MEMORY(reader->source.error);
    for (size_t i = 0; i < points->count; i++) points->shapes[i] = mb_plain_shape();
    return mb_source_find_line(&reader->source, &points->shape_line);
}

mb_status mb_collect_rotation(mb_reader *reader) {
    mb_shape *shape = &reader->points.shapes[reader->points.count - 1];
    const float *given = shape->rotation;
    const double quaternion[4] = {given[0], given[1], given[2], given[3]};
    const char *fault = mb_property_fault(MB_PROPERTY_ROTATION, quaternion, 4);
    if (fault) return MB_BAD_FILE(&reader->source, "the rotation %s", fault);
    mb_shape_set_rotation(shape, quaternion, 4);
    return MB_OK;
}

mb_status mb_collect_begin(mb_reader *reader, uint64_t count) {
    MB_TRY(mb_columns_assign(&reader->columns, &reader->source));
    mb_keep_selected(reader);
    mb_keep_wanted(reader);
    reader->points.dims = reader->columns.dims;
    MB_TRY(reserve(reader, count));
    add_points(&reader->points, (size_t)count);
    return mb_columns_have_shape(&reader->columns) ? mb_collect_shapes(reader) : MB_OK;
}

mb_status mb_collect_extend(mb_reader *reader, uint64_t count) {
    MB_TRY(mb_check_count(&reader->source, count));
    const size_t needed = reader->points.count + (size_t)count;
    if (needed > reader->capacity)
        MB_TRY(reserve(reader, MB_MAX(needed, MB_MIN(2 * reader->capacity, MB_MAX_BALLS))));
    add_points(&reader->points, (size_t)count);
    return MB_OK;
}

mb_status mb_collect_append(mb_reader *reader) {
    if (reader->points.count == reader->capacity) return mb_collect_extend(reader, 1);
    add_points(&reader->points, 1);
    return MB_OK;
}

/* ---- Values. Each store returns how many were good. ---- */

static size_t store_doubles(double *target, size_t stride, const double *values, size_t count) {
    size_t i = 0;
    for (; i < count && isfinite(values[i]); i++) target[i * stride] = values[i];
    return i;
}

/* The shortest text of FLT_MAX is a little above it. */
static const double largest_float = FLT_MAX * (1 + DBL_EPSILON * (1 << 26));

static size_t store_floats(float *target, size_t stride, const double *values, size_t count,
                           double lowest) {
    size_t i = 0;
    for (; i < count && values[i] >= lowest && values[i] <= largest_float; i++)
        target[i * stride] = (float)values[i];
    return i;
}

static size_t store_channel(mb_reader *reader, const mb_column *column, size_t first,
                            const double *values, size_t count) {
    mb_channels seen = reader->channels;
    seen.wide = column->type.kind == 'u' && column->type.size == 2;
    seen.fractions |= column->type.kind == 'f';
    const double scale = 255 / seen.full;
    size_t i = 0;
    for (; i < count; i++) {
        double value = values[i];
        if (!(value >= 0 && value <= (seen.wide ? 65535 : 255))) {
            if (!seen.guessed) break;
            seen.fractions = true;
            value = 0;
        }
        seen.largest = MB_MAX(seen.largest, value);
        seen.fractions |= value != (int)value;
        uint8_t *color = (uint8_t *)&reader->points.colors[first + i];
        color[column->component] = (uint8_t)MB_MIN(value * scale + 0.5, 255);
        color[3] = 255;
    }
    reader->channels = seen;
    return i;
}

static size_t store_harmonic(mb_color *colors, int channel, const double *values, size_t count) {
    const double first_harmonic = 0.5 / sqrt(MB_PI);
    size_t i = 0;
    for (; i < count && isfinite(values[i]); i++) {
        const double level = MB_CLAMP(0.5 + first_harmonic * values[i], 0, 1);
        ((uint8_t *)&colors[i])[channel] = (uint8_t)(255 * level + 0.5);
        colors[i].alpha = 255;
    }
    return i;
}

static size_t store_radii(float *radii, mb_encoding encoding, const double *values, size_t count) {
    const size_t good = store_floats(radii, 1, values, count, 0);
    for (size_t i = 0; encoding == MB_DIAMETER && i < good; i++) radii[i] /= 2;
    return good;
}

static const char *shape_fault(const mb_column *column, double value) {
    const mb_property property = MB_PROPERTY_BOX + (column->role - MB_ROLE_BOX);
    return mb_property_fault(property, &value, 1);
}

static size_t store_shapes(mb_shape *shapes, const mb_column *column, const double *values,
                           size_t count) {
    size_t i = 0;
    for (; i < count && !shape_fault(column, values[i]); i++) {
        float *const parts[] = {shapes[i].box, shapes[i].scale, shapes[i].rotation};
        if (column->encoding == MB_DEGREES)
            mb_shape_set_rotation(&shapes[i], &values[i], 1);
        else
            parts[column->role - MB_ROLE_BOX][column->component] = (float)values[i];
    }
    return i;
}

static inline size_t store_role(mb_reader *reader, const mb_column *column, size_t first,
                                const double *values, size_t count) {
    mb_points *points = &reader->points;
    const size_t dims = (size_t)points->dims;
    const size_t axis = (size_t)column->component;
    switch (column->role) {
    case MB_ROLE_POSITION:
        return store_doubles(points->positions + first * dims + axis, dims, values, count);
    case MB_ROLE_RADIUS:
        return store_radii(points->radii + first, column->encoding, values, count);
    case MB_ROLE_WEIGHT:
        return store_floats(points->weights + first, 1, values, count, -largest_float);
    case MB_ROLE_VELOCITY:
        return store_floats(points->velocities + first * 3 + axis, 3, values, count,
                            -largest_float);
    case MB_ROLE_CHANNEL:
        if (column->encoding == MB_HARMONIC)
            return store_harmonic(points->colors + first, column->component, values, count);
        return store_channel(reader, column, first, values, count);
    case MB_ROLE_BOX:
    case MB_ROLE_SCALE:
    case MB_ROLE_ROTATION:
        return store_shapes(points->shapes + first, column, values, count);
    default:
        return count;
    }
}

static inline size_t store(mb_reader *reader, const mb_column *column, size_t first,
                           const double *values, size_t count) {
    const size_t good = store_role(reader, column, first, values, count);
    if (!column->kept) return good;
    if (column->strict) return store_doubles(column->values + first, 1, values, good);
    for (size_t i = 0; i < good; i++)
        column->values[first + i] = isfinite(values[i]) ? values[i] : NAN;
    return good;
}

static mb_status refuse_value(mb_reader *reader, const mb_column *column, double value) {
    const char *fault = !isfinite(value)                  ? "is not a finite number"
                        : column->role >= MB_ROLE_BOX     ? shape_fault(column, value)
                        : column->role == MB_ROLE_CHANNEL ? "is outside a colour's range, 0 to 255"
                        : column->role == MB_ROLE_RADIUS && value < 0 ? "is a negative radius"
                                                                      : "is too large";
    char text[MB_NUMBER_SIZE];
    mb_format_double(text, value);
    return MB_BAD_FILE(&reader->source, "%s: %s %s", column->name, text, fault);
}

/* A scanner's "no return" has NAN for every coordinate. That shows only once all columns are read,
 * so any NAN passes at first, and a second reading refuses those of other points. */
static mb_status store_bad_value(mb_reader *reader, const mb_column *column, size_t index,
                                 double value) {
    mb_points *points = &reader->points;
    if (!isnan(value) || (reader->dropped && !mb_is_dropped(reader, index)))
        return refuse_value(reader, column, value);
    reader->has_nan = true;
    (void)store(reader, column, index, &(double){0}, 1);
    if (column->role == MB_ROLE_POSITION)
        points->positions[index * (size_t)points->dims + (size_t)column->component] = NAN;
    return MB_OK;
}

static size_t point_of(const mb_reader *reader, const mb_column *column, size_t index) {
    if (!column->of_cells) return index;
    return (size_t)reader->columns.items[reader->cell_order].values[index];
}

static mb_status collect_singly(mb_reader *reader, const mb_column *column, size_t first,
                                const double *values, size_t count, size_t step) {
    for (size_t i = 0; i < count; i++, reader->source.mark += step) {
        const size_t index = point_of(reader, column, first + i);
        if (!store(reader, column, index, &values[i], 1))
            MB_TRY(store_bad_value(reader, column, index, values[i]));
        if (!column->names) continue;
        char name[MB_NUMBER_SIZE];
        mb_format_double(name, values[i]);
        MB_TRY(mb_keep_name(reader, column, index, mb_text_of(name)));
    }
    return MB_OK;
}

static inline mb_status collect(mb_reader *reader, const mb_column *column, size_t first,
                                const double *values, size_t count, size_t step) {
    const bool plain = !column->of_cells && !column->names;
    const size_t good = plain ? store(reader, column, first, values, count) : 0;
    if (good == count) return MB_OK;
    reader->source.mark += good * step;
    return collect_singly(reader, column, first + good, values + good, count - good, step);
}

mb_status mb_collect(mb_reader *reader, const mb_column *column, size_t first, const double *values,
                     size_t count, size_t step) {
    return collect(reader, column, first, values, count, step);
}

mb_status mb_collect_row(mb_reader *reader, const double *values) {
    for (size_t i = 0; i < reader->columns.count; i++)
        MB_TRY(
            collect(reader, &reader->columns.items[i], reader->points.count - 1, &values[i], 1, 0));
    return MB_OK;
}

/* Na is sodium, and so is NA among names. */
static bool is_missing(const mb_column *column, mb_text text) {
    if (!text.length) return true;
    return !column->names && mb_text_in(text, "NA N/A #N/A null") &&
           !mb_text_equals(text, mb_text_of("Na"));
}

/* Text in a column that need not hold numbers. ParaView writes an array of bytes as they are. */
static mb_status collect_other(mb_reader *reader, const mb_column *column, size_t index,
                               mb_text text) {
    if (text.length == 1 && (uint8_t)text.start[0] < ' ')
        return collect(reader, column, index, &(double){text.start[0]}, 1, 0);
    if (is_missing(column, text)) return MB_OK;
    return mb_keep_name(reader, column, point_of(reader, column, index), text);
}

mb_status mb_collect_text(mb_reader *reader, const mb_column *column, size_t index, mb_text text) {
    if (!mb_column_is_used(column)) return MB_OK;
    if (column->type.kind == 's' && !column->role)
        return mb_keep_name(reader, column, point_of(reader, column, index), text);
    double value;
    if (column->role != MB_ROLE_COLOR && mb_parse_double(text.start, text.length, &value))
        return collect(reader, column, index, &value, 1, 0);
    if (is_missing(column, text) ? !mb_column_is_required(column)
                                 : mb_column_takes_name(column, index))
        return collect_other(reader, column, index, text);
    mb_source *source = &reader->source;
    if (!text.length) return MB_BAD_FILE(source, "%s: the value is missing", column->name);
    if (column->role != MB_ROLE_COLOR)
        return MB_BAD_FILE(source, "%s: '%.*s' is not a number", column->name, MB_QUOTED(text));
    if (mb_parse_color(text.start, text.length, &reader->points.colors[index]))
        return column->kept ? mb_keep_name(reader, column, index, text) : MB_OK;
    return MB_BAD_FILE(source, "%s: '%.*s' is not a colour of the form #rrggbb", column->name,
                       MB_QUOTED(text));
}

mb_status mb_next_atom_line(mb_source *source, uint64_t index, uint64_t count, mb_text *line) {
    MB_TRY(mb_source_filled_line(source, line));
    if (line->start) return MB_OK;
    return MB_BAD_FILE(source, "the file is cut off after %" PRIu64 " of %" PRIu64 " atoms", index,
                       count);
}

/* Takes a word that is all one number, in one pass over its bytes. */
static inline bool take_number(mb_text *rest, double *value) {
    while (rest->length && rest->start[0] == ' ') *rest = mb_text_from(*rest, 1);
    const char *mark;
    const size_t length = mb_scan_decimal(*rest, '.', value, &mark);
    if (!length || (length < rest->length && !mb_is_space(rest->start[length]))) return false;
    *rest = mb_text_from(*rest, length);
    return true;
}

mb_status mb_collect_words(mb_reader *reader, size_t width, size_t index, mb_text *rest) {
    for (size_t i = 0; i < width; i++) {
        const mb_column *column = &reader->columns.items[i];
        double value;
        if (column->role && column->role != MB_ROLE_COLOR && take_number(rest, &value)) {
            MB_TRY(collect(reader, column, index, &value, 1, 0));
            continue;
        }
        const mb_text word = mb_next_word(rest);
        if (!word.length)
            return MB_BAD_FILE(&reader->source, "the atom has %zu values, but needs %zu", i, width);
        MB_TRY(mb_collect_text(reader, column, index, word));
    }
    return MB_OK;
}
