/* Checks the columns' values and gathers them as points. */
#include "core/numbers.h"
#include "io/read/reader.h"

#include <float.h>
#include <stdlib.h>

/* ---- Memory ---- */

/* On failure the array stays as it was. */
static void *resized(void *array, bool wanted, size_t size, bool *failed) {
    if (!wanted) return NULL;
    void *moved = realloc(array, size);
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
    const bool colored = has[MB_ROLE_CHANNEL] || has[MB_ROLE_COLOR] || points->molecule;
    bool failed = false;
    points->positions =
        resized(points->positions, true, room * (size_t)points->dims * sizeof(double), &failed);
    points->radii = resized(points->radii, has[MB_ROLE_RADIUS] || points->molecule,
                            room * sizeof(float), &failed);
    points->weights = resized(points->weights, has[MB_ROLE_WEIGHT], room * sizeof(float), &failed);
    points->velocities =
        resized(points->velocities, has[MB_ROLE_VELOCITY], room * 3 * sizeof(float), &failed);
    points->colors = resized(points->colors, colored, room * sizeof(mb_color), &failed);
    points->attribute = resized(points->attribute, reader->columns.wanted.attribute,
                                room * sizeof(double), &failed);
    if (failed) return MB_FAIL_MEMORY(reader->source.error);
    reader->capacity = room;
    return MB_OK;
}

/* A file may lack some components of a velocity, and a vector's length is summed up. */
static void add_points(mb_points *points, size_t count) {
    if (points->velocities)
        memset(points->velocities + 3 * points->count, 0, 3 * count * sizeof(float));
    if (points->attribute) memset(points->attribute + points->count, 0, count * sizeof(double));
    points->count += count;
}

/* "speed" and "radius" need no column of that name. */
static mb_status find_attribute(mb_reader *reader) {
    mb_columns *columns = &reader->columns;
    mb_columns_find_attribute(columns);
    if (!columns->wanted.attribute || columns->attribute_count) return MB_OK;
    const mb_text name = mb_text_of(columns->wanted.attribute);
    const bool speed = mb_text_is(name, "speed");
    const mb_role role = speed ? MB_ROLE_VELOCITY : MB_ROLE_RADIUS;
    const bool radius = mb_text_is(name, "radius");
    if (((speed || radius) && columns->has[role]) || (radius && reader->points.molecule))
        return MB_OK;
    reader->source.mark = MB_NOWHERE;
    return MB_BAD_FILE(&reader->source, "no %s '%s' to colour by; the file has %s",
                       speed ? "velocity, and so no" : "attribute", name.start,
                       mb_columns_list(columns).text);
}

mb_status mb_collect_begin(mb_reader *reader, uint64_t count) {
    MB_TRY(mb_columns_assign(&reader->columns, &reader->source));
    MB_TRY(find_attribute(reader));
    reader->points.dims = reader->columns.dims;
    MB_TRY(reserve(reader, count));
    add_points(&reader->points, (size_t)count);
    return MB_OK;
}

mb_status mb_collect_append(mb_reader *reader) {
    _Static_assert((MB_MAX_BALLS & (MB_MAX_BALLS - 1)) == 0, "doubling must meet the limit");
    if (reader->points.count == reader->capacity)
        MB_TRY(reserve(reader, MB_MAX(1024, 2 * reader->capacity)));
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

static inline size_t store_role(mb_reader *reader, const mb_column *column, size_t first,
                                const double *values, size_t count) {
    mb_points *points = &reader->points;
    const size_t dims = (size_t)points->dims;
    const size_t axis = (size_t)column->component;
    switch (column->role) {
    case MB_ROLE_POSITION:
        return store_doubles(points->positions + first * dims + axis, dims, values, count);
    case MB_ROLE_RADIUS:
        return store_floats(points->radii + first, 1, values, count, 0);
    case MB_ROLE_WEIGHT:
        return store_floats(points->weights + first, 1, values, count, -largest_float);
    case MB_ROLE_VELOCITY:
        return store_floats(points->velocities + first * 3 + axis, 3, values, count,
                            -largest_float);
    case MB_ROLE_CHANNEL:
        return store_channel(reader, column, first, values, count);
    default:
        return count;
    }
}

static size_t store_attribute(mb_reader *reader, size_t first, const double *values, size_t count) {
    double *target = reader->points.attribute + first;
    if (reader->columns.attribute_count == 1) return store_doubles(target, 1, values, count);
    size_t i = 0;
    for (; i < count && isfinite(target[i] + values[i] * values[i]); i++)
        target[i] += values[i] * values[i];
    return i;
}

static mb_status refuse_value(mb_reader *reader, const mb_column *column, double value) {
    const char *fault = !isfinite(value)                  ? "is not a finite number"
                        : column->role == MB_ROLE_CHANNEL ? "is outside a colour's range, 0 to 255"
                        : column->role == MB_ROLE_RADIUS && value < 0 ? "is a negative radius"
                                                                      : "is too large";
    char text[MB_NUMBER_SIZE];
    mb_format_double(text, value);
    return MB_BAD_FILE(&reader->source, "%s: %s %s", column->name, text, fault);
}

static inline mb_status collect(mb_reader *reader, const mb_column *column, size_t first,
                                const double *values, size_t count, size_t step) {
    size_t good = store_role(reader, column, first, values, count);
    if (column->attribute) good = store_attribute(reader, first, values, good);
    if (good == count) return MB_OK;
    reader->source.mark += good * step;
    return refuse_value(reader, column, values[good]);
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

mb_status mb_collect_text(mb_reader *reader, const mb_column *column, size_t index, mb_text text) {
    if (!mb_column_is_used(column)) return MB_OK;
    mb_source *source = &reader->source;
    if (!text.length) return MB_BAD_FILE(source, "%s: the value is missing", column->name);
    if (column->role == MB_ROLE_COLOR) {
        if (mb_parse_color(text.start, text.length, &reader->points.colors[index])) return MB_OK;
        return MB_BAD_FILE(source, "%s: '%.*s' is not a colour of the form #rrggbb", column->name,
                           MB_QUOTED(text));
    }
    double value;
    if (!mb_parse_double(text.start, text.length, &value))
        return MB_BAD_FILE(source, "%s: '%.*s' is not a number", column->name, MB_QUOTED(text));
    return collect(reader, column, index, &value, 1, 0);
}

static void finish_attribute(mb_points *points, const mb_columns *columns) {
    const bool speed = mb_text_is(mb_text_of(columns->wanted.attribute), "speed");
    for (size_t i = 0; i < points->count; i++) {
        double *value = &points->attribute[i];
        if (columns->attribute_count) {
            if (columns->attribute_count > 1) *value = sqrt(*value);
        } else if (speed) {
            const float *v = points->velocities + 3 * i;
            *value = sqrt((double)v[0] * v[0] + (double)v[1] * v[1] + (double)v[2] * v[2]);
        } else {
            *value = points->radii[i];
        }
    }
}

static bool is_from_dualsphysics(const mb_columns *columns) {
    for (size_t i = 0; i < columns->count; i++)
        if (mb_text_in(mb_text_of(columns->items[i].key), "idp rhop")) return true;
    return false;
}

void mb_collect_end(mb_reader *reader) {
    mb_points *points = &reader->points;
    if (is_from_dualsphysics(&reader->columns)) points->up = 'z';
    if (points->attribute) finish_attribute(points, &reader->columns);
    /* Normals are fractions, or at most 1. */
    const mb_channels *seen = &reader->channels;
    if (seen->guessed && (seen->fractions || seen->largest <= 1)) {
        free(points->colors);
        points->colors = NULL;
    }
}
