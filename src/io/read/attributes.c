/* Keeps the columns that are asked for by name, and hands them out as attributes. */
#include "core/numbers.h"
#include "core/velocity.h"
#include "io/points.h"
#include "io/read/reader.h"

#include <float.h>
#include <jansson.h>
#include <stdlib.h>

/* ---- Keeping ---- */

void mb_keep_attribute(mb_columns *columns, mb_text name, bool strict) {
    const mb_column_set found = mb_columns_find(columns, name);
    for (size_t i = 0; i < found.count; i++) {
        found.items[i]->kept = true;
        found.items[i]->strict |= strict;
    }
}

static bool is_listed(const mb_column *column) {
    return column->role != MB_ROLE_POSITION && !column->hidden;
}

static bool wants_all(const mb_columns *columns) {
    return columns->wanted.attributes && !strcmp(columns->wanted.attributes, "*");
}

/* A particle file's columns "group" and "fixed" may mean anything. Beside all that dump writes they
 * are ours. */
static mb_column *dumped_column(const mb_columns *columns, const char *name) {
    const mb_column_set found = mb_columns_find(columns, mb_text_of(name));
    const bool is_dump = columns->takes_shapes && columns->has[MB_ROLE_RADIUS] &&
                         columns->has[MB_ROLE_WEIGHT] && columns->has[MB_ROLE_VELOCITY] &&
                         columns->has[MB_ROLE_CHANNEL];
    return is_dump && found.count == 1 && !strcmp(found.items[0]->key, name) ? found.items[0]
                                                                             : NULL;
}

const char *mb_grouping_attribute(const mb_columns *columns) {
    if (columns->wanted.group_by) return columns->wanted.group_by;
    return dumped_column(columns, "group") ? "group" : NULL;
}

void mb_keep_wanted(mb_reader *reader) {
    mb_columns *columns = &reader->columns;
    const mb_reader_desc *wanted = &columns->wanted;
    if (wanted->attribute)
        mb_keep_attribute(columns, mb_text_of(wanted->attribute), !wanted->categorical);
    const char *grouping = mb_grouping_attribute(columns);
    if (grouping) mb_keep_attribute(columns, mb_text_of(grouping), false);
    if (dumped_column(columns, "fixed")) mb_keep_attribute(columns, mb_text_of("fixed"), false);
    for (mb_text rest = mb_text_of(wanted->attributes ? wanted->attributes : ""); rest.length;)
        mb_keep_attribute(columns, mb_trim(mb_next_item(&rest, ',')), false);
    for (size_t i = 0; i < columns->count; i++) {
        mb_column *column = &columns->items[i];
        column->kept |= wants_all(columns) && is_listed(column);
        if (column->of_cells && mb_column_is_used(column))
            columns->items[reader->cell_order].kept = true;
    }
}

static mb_status number_name(mb_reader *reader, json_t *names, const char *name, double *value) {
    const json_t *known = json_object_get(names, name);
    const json_int_t number =
        known ? json_integer_value(known) : (json_int_t)json_object_size(names);
    if (!known && json_object_set_new_nocheck(names, name, json_integer(number)))
        return MB_FAIL_MEMORY(reader->source.error);
    *value = (double)number;
    return MB_OK;
}

static mb_status begin_names(mb_reader *reader, mb_column *column) {
    column->names = json_object();
    if (!column->names) return MB_FAIL_MEMORY(reader->source.error);
    for (size_t i = 0; i < reader->points.count; i++) {
        if (isnan(column->values[i])) continue;
        char name[MB_NUMBER_SIZE];
        mb_format_double(name, column->values[i]);
        MB_TRY(number_name(reader, column->names, name, &column->values[i]));
    }
    return MB_OK;
}

mb_status mb_keep_name(mb_reader *reader, const mb_column *column, size_t index, mb_text name) {
    if (!column->names)
        MB_TRY(begin_names(reader, &reader->columns.items[column - reader->columns.items]));
    char copy[MB_NAME_SIZE];
    mb_copy_text(copy, sizeof copy, name);
    return number_name(reader, column->names, copy, &column->values[index]);
}

/* ---- Fetching ---- */

static mb_status allocate_values(mb_reader *reader, mb_attribute *attribute, size_t components) {
    attribute->components = components;
    attribute->values = calloc(MB_MAX(reader->points.count, 1) * components, sizeof(double));
    return attribute->values ? MB_OK : MB_FAIL_MEMORY(reader->source.error);
}

/* The list and its text are one block. Jansson keeps the order in which the keys came. */
static mb_status copy_names(mb_reader *reader, json_t *names, mb_attribute *attribute) {
    const size_t count = json_object_size(names);
    size_t size = count * sizeof(char *);
    const char *name;
    json_t *number;
    json_object_foreach(names, name, number) size += strlen(name) + 1;
    attribute->names = malloc(size + 1);
    if (!attribute->names) return MB_FAIL_MEMORY(reader->source.error);
    char *room = (char *)(attribute->names + count);
    json_object_foreach(names, name, number) {
        attribute->names[attribute->name_count++] = memcpy(room, name, strlen(name) + 1);
        room += strlen(name) + 1;
    }
    return MB_OK;
}

static mb_status copy_columns(mb_reader *reader, const mb_column_set *set,
                              mb_attribute *attribute) {
    MB_TRY(allocate_values(reader, attribute, set->count));
    if (set->count == 1 && set->items[0]->names)
        MB_TRY(copy_names(reader, set->items[0]->names, attribute));
    for (size_t k = 0; k < set->count; k++) {
        const bool stray_names = set->count > 1 && set->items[k]->names;
        for (size_t i = 0; i < reader->points.count; i++)
            attribute->values[i * set->count + k] = stray_names ? NAN : set->items[k]->values[i];
    }
    return MB_OK;
}

static void keep_lengths(mb_attribute *attribute, size_t count) {
    for (size_t i = 0; i < count; i++) attribute->values[i] = mb_attribute_size(attribute, i);
    attribute->components = 1;
}

/* `floats` is NULL for zeros. */
static mb_status copy_floats(mb_reader *reader, const float *floats, size_t components,
                             mb_attribute *attribute) {
    MB_TRY(allocate_values(reader, attribute, components));
    for (size_t i = 0; floats && i < reader->points.count * components; i++)
        attribute->values[i] = floats[i];
    return MB_OK;
}

static mb_status copy_axis(mb_reader *reader, size_t axis, mb_attribute *attribute) {
    const mb_points *points = &reader->points;
    MB_TRY(allocate_values(reader, attribute, 1));
    for (size_t i = 0; i < points->count; i++)
        attribute->values[i] = points->positions[i * (size_t)points->dims + axis];
    return MB_OK;
}

static mb_status copy_groups(mb_reader *reader, mb_attribute *attribute) {
    const mb_points *points = &reader->points;
    MB_TRY(allocate_values(reader, attribute, 1));
    for (size_t i = 0; i < points->count; i++) attribute->values[i] = points->groups[i];
    attribute->names = malloc(MB_MAX_GROUPS * sizeof(char *) + sizeof points->group_names);
    if (!attribute->names) return MB_FAIL_MEMORY(reader->source.error);
    const char *room = memcpy((void *)(attribute->names + MB_MAX_GROUPS), points->group_names,
                              sizeof points->group_names);
    for (; attribute->name_count < points->group_count; room += MB_NAME_SIZE)
        attribute->names[attribute->name_count++] = room;
    return MB_OK;
}

static const mb_column *axis_named(const mb_columns *columns, mb_text name) {
    if (!mb_text_in(name, "x y z")) return NULL;
    for (size_t i = 0; i < columns->count; i++) {
        const mb_column *column = &columns->items[i];
        if (column->role == MB_ROLE_POSITION && column->component == mb_lower(name.start[0]) - 'x')
            return column;
    }
    return NULL;
}

static bool is_single(const mb_column *column) {
    return column->type.kind == 'f' && column->type.size <= sizeof(float);
}

static mb_status copy_velocity_part(mb_reader *reader, mb_velocity_part part,
                                    mb_attribute *attribute) {
    const mb_points *points = &reader->points;
    MB_TRY(allocate_values(reader, attribute, 1));
    for (size_t i = 0; points->velocities && i < points->count; i++)
        attribute->values[i] = mb_velocity_measure(&points->velocities[3 * i], part);
    return MB_OK;
}

/* The radius, the weight, the velocity and the group need no column of that name. */
static mb_status derive(mb_reader *reader, mb_text name, const char *purpose,
                        mb_attribute *attribute) {
    const mb_points *points = &reader->points;
    const mb_velocity_part part = mb_velocity_part_named(attribute->name);
    if (part && (reader->columns.has[MB_ROLE_VELOCITY] || reader->columns.wanted.at_rest))
        return mb_text_is(name, "velocity") ? copy_floats(reader, points->velocities, 3, attribute)
                                            : copy_velocity_part(reader, part, attribute);
    if (mb_text_is(name, "radius") && points->radii)
        return copy_floats(reader, points->radii, 1, attribute);
    if (mb_text_is(name, "weight") && points->weights)
        return copy_floats(reader, points->weights, 1, attribute);
    if (mb_text_is(name, "group") && points->groups) return copy_groups(reader, attribute);
    if (!points->count) return allocate_values(reader, attribute, 1); /* it may have no arrays */
    return MB_BAD_FILE(&reader->source, "no %s '%.*s' %s; the file has %s",
                       mb_text_is(name, "speed") ? "velocity, and so no" : "attribute",
                       MB_QUOTED(name), purpose, mb_columns_list(&reader->columns).text);
}

mb_status mb_fetch_attribute(mb_reader *reader, mb_text name, const char *purpose,
                             mb_attribute *attribute, bool *single) {
    *attribute = (mb_attribute){0};
    mb_copy_text(attribute->name, MB_NAME_SIZE, name);
    const mb_column_set found = mb_columns_find(&reader->columns, name);
    const bool placed = found.count == 1 && found.items[0]->role == MB_ROLE_POSITION;
    const mb_column *axis = placed ? found.items[0] : axis_named(&reader->columns, name);
    /* LAMMPS's column xs gives the axis x, but holds it in other units. */
    const bool own_units = placed && axis->kept && !mb_text_in(name, "x y z");
    if (axis && !own_units && (placed || found.count != 1)) {
        *single = is_single(axis);
        return copy_axis(reader, (size_t)axis->component, attribute);
    }
    const bool kept = found.count && found.items[0]->kept;
    *single = !kept || is_single(found.items[0]);
    return kept ? copy_columns(reader, &found, attribute)
                : derive(reader, name, purpose, attribute);
}

double mb_attribute_size(const mb_attribute *attribute, size_t index) {
    const double *vector = attribute->values + index * attribute->components;
    if (attribute->components == 1) return vector[0];
    double sum = 0;
    for (size_t k = 0; k < attribute->components; k++) sum += vector[k] * vector[k];
    return isinf(sum) ? DBL_MAX : sqrt(sum);
}

/* ---- Finishing ---- */

static mb_velocity_part velocity_part_of(const mb_columns *columns, const char *name) {
    const mb_column_set found = mb_columns_find(columns, mb_text_of(name));
    if (!found.count || found.items[0]->role != MB_ROLE_VELOCITY)
        return mb_velocity_part_named(name);
    return found.count > 1 ? MB_VELOCITY_LENGTH
                           : (mb_velocity_part)(MB_VELOCITY_X + found.items[0]->component);
}

static mb_status fetch_attribute_to_map(mb_reader *reader) {
    mb_points *points = &reader->points;
    mb_attribute found;
    bool single;
    const mb_status status = mb_fetch_attribute(
        reader, mb_text_of(reader->columns.wanted.attribute), "to colour by", &found, &single);
    points->attribute = found.values;
    points->attribute_names = found.names;
    points->attribute_name_count = found.name_count;
    MB_TRY(status);
    keep_lengths(&found, points->count);
    points->velocity_part = velocity_part_of(&reader->columns, reader->columns.wanted.attribute);
    for (size_t i = 0; i < points->count; i++)
        if (isnan(points->attribute[i]))
            points->attribute[i] = found.names ? -1 : 0; /* it has none */
    return MB_OK;
}

/* The columns "Vel:0", "Vel:1" and so on are the one attribute "Vel". */
static mb_column_set take_array(const mb_columns *columns, size_t first, mb_text *name) {
    mb_column_set set = {{&columns->items[first]}, 1};
    *name = mb_text_of(set.items[0]->name);
    if (name->length < 3 || strcmp(name->start + name->length - 2, ":0") != 0) return set;
    for (; first + set.count < columns->count && set.count < MB_MAX_COMPONENTS; set.count++) {
        char next[MB_NAME_SIZE + 24];
        (void)snprintf(next, sizeof next, "%.*s:%zu", (int)name->length - 2, name->start,
                       set.count);
        mb_column *column = &columns->items[first + set.count];
        if (strcmp(column->name, next) != 0 || !column->kept) break;
        set.items[set.count] = column;
    }
    if (set.count > 1) name->length -= 2;
    return set;
}

static mb_status fetch_all(mb_reader *reader) {
    mb_points *points = &reader->points;
    for (size_t i = 0; i < reader->columns.count; i++) {
        if (!is_listed(&reader->columns.items[i])) continue;
        mb_text name;
        const mb_column_set set = take_array(&reader->columns, i, &name);
        mb_attribute *attribute = &points->attributes[points->attribute_count++];
        mb_copy_text(attribute->name, MB_NAME_SIZE, name);
        MB_TRY(copy_columns(reader, &set, attribute));
        i += set.count - 1;
    }
    return MB_OK;
}

static mb_status fetch_attributes(mb_reader *reader) {
    mb_points *points = &reader->points;
    mb_text rest = mb_text_of(reader->columns.wanted.attributes);
    points->attributes = calloc(MB_MAX(reader->columns.count, rest.length), sizeof(mb_attribute));
    if (!points->attributes) return MB_FAIL_MEMORY(reader->source.error);
    if (wants_all(&reader->columns)) return fetch_all(reader);
    for (bool single; rest.length;)
        MB_TRY(mb_fetch_attribute(reader, mb_trim(mb_next_item(&rest, ',')), "to load",
                                  &points->attributes[points->attribute_count++], &single));
    return MB_OK;
}

static mb_status fetch_obstacles(mb_reader *reader) {
    mb_points *points = &reader->points;
    const mb_column *column = dumped_column(&reader->columns, "fixed");
    for (size_t i = 0; column && !column->names && i < points->count; i++) {
        if (column->values[i] != 1) continue;
        if (!points->fixed) points->fixed = calloc(points->count, sizeof(bool));
        if (!points->fixed) return MB_FAIL_MEMORY(reader->source.error);
        points->fixed[i] = true;
    }
    return MB_OK;
}

static void find_range(mb_attribute *attribute, size_t count) {
    attribute->low = attribute->high = NAN;
    for (size_t i = 0; i < count; i++) {
        const double size = mb_attribute_size(attribute, i);
        attribute->low = fmin(attribute->low, size);
        attribute->high = fmax(attribute->high, size);
    }
}

mb_status mb_finish_points(mb_reader *reader) {
    mb_points *points = &reader->points;
    if (reader->columns.wanted.attribute) MB_TRY(fetch_attribute_to_map(reader));
    if (reader->columns.wanted.attributes) MB_TRY(fetch_attributes(reader));
    MB_TRY(fetch_obstacles(reader));
    mb_compact_points(reader);
    for (size_t i = 0; i < points->attribute_count; i++)
        find_range(&points->attributes[i], points->count);
    return MB_OK;
}
