/* Decides which points are left out: by the user's conditions, and by what the file says of them.
 */
#include "core/numbers.h"
#include "io/points.h"
#include "io/read/molecule.h"

#include <stdlib.h>

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNEQUAL = LESS | GREATER };

typedef struct condition {
    mb_text whole, name, values;
    int relation; /* 0 if it has none */
} condition;

static condition next_condition(mb_text *rest) {
    static const struct {
        const char *sign;
        int relation;
    } signs[] = {{"==", EQUAL}, {"!=", UNEQUAL}, {"<=", LESS | EQUAL}, {">=", GREATER | EQUAL},
                 {"=", EQUAL},  {"<", LESS},     {">", GREATER}};
    const mb_text whole = mb_trim(mb_next_item(rest, ';'));
    for (size_t at = 0; at < whole.length; at++)
        for (size_t i = 0; i < MB_LENGTH(signs); i++)
            if (mb_starts_with(mb_text_from(whole, at), signs[i].sign))
                return (condition){whole, mb_trim(mb_text_part(whole, 0, at)),
                                   mb_trim(mb_text_from(whole, at + strlen(signs[i].sign))),
                                   signs[i].relation};
    return (condition){.whole = whole, .name = {"", 0}};
}

static mb_text conditions_of(const mb_reader *reader) {
    return mb_text_of(reader->columns.wanted.select ? reader->columns.wanted.select : "");
}

void mb_keep_selected(mb_reader *reader) {
    if (reader->columns.wanted.without_water && reader->points.molecule)
        mb_keep_attribute(&reader->columns, mb_text_of("resname"), false);
    for (mb_text rest = conditions_of(reader); rest.length;)
        mb_keep_attribute(&reader->columns, next_condition(&rest).name, false);
}

static mb_status allow_drops(mb_reader *reader) {
    if (reader->dropped) return MB_OK;
    reader->dropped = calloc(MB_MAX(reader->points.count, 1), sizeof(bool));
    if (!reader->dropped) return MB_FAIL_MEMORY(reader->source.error);
    reader->dropped_count = reader->points.count;
    return MB_OK;
}

/* Returns whether it was still there. */
static bool drop(mb_reader *reader, size_t index) {
    const bool fresh = !reader->dropped[index];
    reader->dropped[index] = true;
    return fresh;
}

mb_status mb_drop_no_returns(mb_reader *reader) {
    MB_TRY(allow_drops(reader));
    mb_points *points = &reader->points;
    const size_t dims = (size_t)points->dims;
    for (size_t i = 0; i < points->count; i++) {
        size_t axis = 0;
        while (axis < dims && isnan(points->positions[i * dims + axis])) axis++;
        if (axis == dims) points->no_returns += drop(reader, i);
    }
    return MB_OK;
}

/* ---- Conditions ---- */

static mb_status refuse(mb_reader *reader, const condition *test, const char *fault) {
    return MB_FAIL_AT(&reader->source, MB_ERROR_ARGUMENT, "--select '%.*s' %s; the file has %s",
                      MB_QUOTED(test->whole), fault, mb_columns_list(&reader->columns).text);
}

static mb_status match_number(mb_reader *reader, const condition *test, mb_text value,
                              const mb_attribute *attribute, bool single, bool *matches) {
    double limit;
    if (!mb_parse_double(value.start, value.length, &limit))
        return refuse(reader, test, "needs numbers, since that attribute holds numbers");
    const int relation = test->relation == UNEQUAL ? EQUAL : test->relation;
    /* A float's 0.1 is not the double's. */
    if (single) limit = mb_round_to_float(limit);
    for (size_t i = 0; i < reader->points.count; i++) {
        double size = mb_attribute_size(attribute, i);
        if (single) size = mb_round_to_float(size);
        matches[i] |= (relation & ((size < limit) * LESS | (size == limit) * EQUAL |
                                   (size > limit) * GREATER)) != 0;
    }
    return MB_OK;
}

/* Letter case counts only where the very name occurs: large molecules have chains A and a. */
static mb_status match_name(mb_reader *reader, const condition *test, mb_text value,
                            const mb_attribute *attribute, bool *matches) {
    if (test->relation != EQUAL && test->relation != UNEQUAL)
        return refuse(reader, test, "needs = or !=, since that attribute holds names");
    bool exact = false;
    for (size_t k = 0; k < attribute->name_count; k++)
        exact |= mb_text_equals(value, mb_text_of(attribute->names[k]));
    for (size_t i = 0; i < reader->points.count; i++) {
        if (isnan(attribute->values[i])) continue;
        const char *name = attribute->names[(size_t)attribute->values[i]];
        matches[i] |= exact ? mb_text_equals(value, mb_text_of(name)) : mb_text_is(value, name);
    }
    return MB_OK;
}

static mb_status drop_mismatches(mb_reader *reader, const condition *test, mb_attribute *attribute,
                                 bool *matches) {
    bool single;
    MB_TRY(mb_fetch_attribute(reader, test->name, "to select by", attribute, &single));
    for (mb_text rest = test->values; rest.length && reader->points.count;) {
        const mb_text value = mb_trim(mb_next_item(&rest, ','));
        MB_TRY(attribute->names ? match_name(reader, test, value, attribute, matches)
                                : match_number(reader, test, value, attribute, single, matches));
    }
    for (size_t i = 0; i < reader->points.count; i++)
        if (matches[i] == (test->relation == UNEQUAL)) reader->points.unselected += drop(reader, i);
    return MB_OK;
}

static mb_status apply(mb_reader *reader, const condition *test) {
    const bool takes_list = test->relation == EQUAL || test->relation == UNEQUAL;
    if (!test->name.length || !test->values.length ||
        (!takes_list && memchr(test->values.start, ',', test->values.length)))
        return refuse(reader, test, "is no condition such as 'NAME=A,B' or 'NAME<1.5'");
    MB_TRY(allow_drops(reader));
    bool *matches = calloc(MB_MAX(reader->points.count, 1), sizeof(bool));
    if (!matches) return MB_FAIL_MEMORY(reader->source.error);
    mb_attribute attribute;
    const mb_status status = drop_mismatches(reader, test, &attribute, matches);
    mb_attribute_free(&attribute);
    free(matches);
    return status;
}

/* ---- Water and ghosts ---- */

/* Counts the water that is still there, and drops it if asked. */
static size_t pass_water(mb_reader *reader, const mb_attribute *residues, bool dropping) {
    size_t count = 0;
    bool water = false;
    for (size_t i = 0; i < reader->points.count; i++) {
        const double residue = residues->values[i];
        if (!i || residue != residues->values[i - 1])
            water = !isnan(residue) && mb_is_water(mb_text_of(residues->names[(size_t)residue]));
        if (water) count += dropping ? drop(reader, i) : !reader->dropped[i];
    }
    return count;
}

static mb_status drop_water(mb_reader *reader) {
    mb_points *points = &reader->points;
    if (!mb_columns_named(&reader->columns, "resname")) return MB_OK;
    MB_TRY(allow_drops(reader));
    size_t left = 0;
    for (size_t i = 0; i < points->count; i++) left += !reader->dropped[i];
    mb_attribute residues;
    bool single;
    const mb_status status =
        mb_fetch_attribute(reader, mb_text_of("resname"), "for water", &residues, &single);
    if (status == MB_OK && residues.names && pass_water(reader, &residues, false) < left)
        points->water = pass_water(reader, &residues, true);
    mb_attribute_free(&residues);
    return status;
}

/* A parallel simulator's pieces may repeat their neighbours' points, and flag those. */
static mb_status drop_ghosts(mb_reader *reader) {
    const mb_column *flags = mb_columns_named(&reader->columns, MB_GHOST_FLAGS);
    if (!flags || !flags->kept) return MB_OK;
    MB_TRY(allow_drops(reader));
    for (size_t i = 0; i < reader->points.count; i++)
        if (fmod(flags->values[i], 2) == 1) drop(reader, i);
    return MB_OK;
}

mb_status mb_drop_unwanted(mb_reader *reader) {
    const mb_reader_desc *wanted = &reader->columns.wanted;
    MB_TRY(drop_ghosts(reader));
    bool dry = wanted->without_water && reader->points.molecule;
    for (mb_text rest = conditions_of(reader); rest.length;) {
        const condition test = next_condition(&rest);
        const bool all = mb_text_is(test.whole, "all");
        if (all || (test.relation == EQUAL && mb_text_is(test.name, "resname"))) dry = false;
        if (!all) MB_TRY(apply(reader, &test));
    }
    return dry ? drop_water(reader) : MB_OK;
}

/* ---- A caller's own points ---- */

static mb_status select_points(mb_reader *reader) {
    mb_columns *columns = &reader->columns;
    const mb_points *points = &reader->points;
    const size_t dims = (size_t)points->dims;
    MB_TRY(mb_columns_add_unnamed(columns, &reader->source, dims, dims, (mb_type){0}));
    MB_TRY(mb_columns_assign(columns, &reader->source));
    columns->has[MB_ROLE_VELOCITY] = points->velocities;
    const char *const names[] = {points->radii ? "radius" : NULL, points->weights ? "weight" : NULL,
                                 points->velocities ? "speed" : NULL};
    for (size_t i = 0; i < MB_LENGTH(names); i++)
        if (names[i])
            MB_TRY(mb_columns_add(columns, &reader->source, mb_text_of(names[i]), (mb_type){0}));
    MB_TRY(mb_drop_unwanted(reader));
    MB_TRY(mb_assign_groups(reader));
    return mb_finish_points(reader);
}

static mb_status rework(mb_points *points, mb_reader_desc wanted, mb_error *error) {
    MB_TRY(mb_points_check(points, error));
    mb_reader reader = {.source = {.name = "the balls", .error = error, .mark = MB_NOWHERE},
                        .columns.wanted = wanted,
                        .points = *points};
    const mb_status status = select_points(&reader);
    if (status == MB_OK || wanted.group_by) *points = reader.points;
    free(reader.columns.items);
    free(reader.dropped);
    return status;
}

mb_status mb_points_select(mb_points *points, const char *select, mb_error *error) {
    return rework(points, (mb_reader_desc){.select = select}, error);
}

mb_status mb_points_group(mb_points *points, const char *attribute, mb_error *error) {
    MB_REQUIRE(error, attribute);
    return rework(points, (mb_reader_desc){.group_by = attribute}, error);
}
