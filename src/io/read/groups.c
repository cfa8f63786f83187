/* Gives points their groups: by name in a scene file, or from an attribute. */
#include "core/numbers.h"
#include "io/points.h"
#include "io/read/reader.h"

#include <stdlib.h>

/* MB_MAX_GROUPS if there is no room for another. */
static size_t number_group(mb_points *points, const char *name) {
    size_t group = 0;
    while (group < points->group_count && strcmp(name, points->group_names[group]) != 0) group++;
    if (group == points->group_count && group < MB_MAX_GROUPS)
        mb_copy_text(points->group_names[points->group_count++], MB_NAME_SIZE, mb_text_of(name));
    return group;
}

mb_status mb_collect_group(mb_reader *reader, const char *name) {
    mb_points *points = &reader->points;
    if (!points->groups && !*name) return MB_OK;
    if (!points->groups) {
        points->groups = calloc(reader->capacity, 1);
        if (!points->groups) return MB_FAIL_MEMORY(reader->source.error);
        if (points->count > 1) number_group(points, "");
    }
    const size_t group = number_group(points, name);
    points->groups[points->count - 1] = (uint8_t)group;
    if (group < MB_MAX_GROUPS) return MB_OK;
    return MB_FAIL_AT(&reader->source, MB_ERROR_LIMIT,
                      "\"%s\" is one more than the limit of %d groups%s", name, MB_MAX_GROUPS,
                      !*name || number_group(points, "") < MB_MAX_GROUPS
                          ? ", of which the balls that name none are one"
                          : "");
}

/* Takes off the quoting that keeps a name text in a table. */
static void unquote(const char *cell, char name[MB_NAME_SIZE]) {
    for (cell += *cell == '\''; *cell; cell++) {
        cell += cell[0] == '"' && cell[1] == '"';
        *name++ = *cell;
    }
    *name = 0;
}

static void name_value(const mb_reader *reader, const mb_attribute *attribute, bool single,
                       double value, char name[MB_NAME_SIZE]) {
    if (isnan(value))
        *name = 0;
    else if (attribute->names && reader->columns.takes_shapes)
        unquote(attribute->names[(size_t)value], name);
    else if (attribute->names)
        mb_copy_text(name, MB_NAME_SIZE, mb_text_of(attribute->names[(size_t)value]));
    else if (single)
        mb_format_float(name, (float)value + 0.0F);
    else
        mb_format_double(name, value + 0.0); /* -0 is 0 */
}

/* Stops at the first point whose group is one too many. */
static size_t group_points(mb_reader *reader, const mb_attribute *attribute, bool single,
                           char name[MB_NAME_SIZE]) {
    mb_points *points = &reader->points;
    double values[MB_MAX_GROUPS];
    for (size_t i = 0; i < points->count; i++) {
        if (mb_is_dropped(reader, i)) continue;
        const double value = attribute->values[i];
        size_t group = 0;
        while (group < points->group_count && values[group] != value) group++;
        if (group == points->group_count) {
            name_value(reader, attribute, single, value, name);
            group = number_group(points, name);
            if (group == MB_MAX_GROUPS) return i;
            values[group] = value;
        }
        points->groups[i] = (uint8_t)group;
    }
    return points->count;
}

static mb_status group_by(mb_reader *reader, const mb_attribute *attribute, bool single) {
    mb_points *points = &reader->points;
    if (attribute->components > 1)
        return MB_BAD_FILE(&reader->source, "'%s' is a vector, and groups need a number or a name",
                           attribute->name);
    if (!points->groups) points->groups = calloc(points->count + 1, 1);
    if (!points->groups) return MB_FAIL_MEMORY(reader->source.error);
    points->group_count = 0;
    char name[MB_NAME_SIZE];
    const size_t stop = group_points(reader, attribute, single, name);
    if (stop == points->count) return MB_OK;
    if (reader->format && reader->format->mark) MB_TRY(reader->format->mark(reader, stop));
    return MB_FAIL_AT(&reader->source, MB_ERROR_LIMIT,
                      "%s '%s' is one more than the limit of %d groups; --select keeps fewer",
                      attribute->name, name, MB_MAX_GROUPS);
}

mb_status mb_assign_groups(mb_reader *reader) {
    const char *name = mb_grouping_attribute(&reader->columns);
    if (!name) return MB_OK;
    mb_attribute attribute;
    bool single;
    mb_status status =
        mb_fetch_attribute(reader, mb_text_of(name), "to group by", &attribute, &single);
    if (status == MB_OK) status = group_by(reader, &attribute, single);
    mb_attribute_free(&attribute);
    return status;
}
