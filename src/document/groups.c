#include "document/groups.h"

#include "core/error.h"
#include "core/numbers.h"
#include "document/palette.h"
#include "system/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const mb_group *mb_group_described(const document_settings *settings, const char *name) {
    for (size_t i = 0; i < settings->group_count; i++)
        if (!strcmp(settings->groups[i].name, name)) return &settings->groups[i];
    return NULL;
}

/* ---- Names and colours ---- */

static bool is_taken(const group_table *table, size_t asking, const char *name) {
    for (size_t i = 0; i < table->count; i++)
        if (i != asking &&
            (!strcmp(table->labels[i], name) || !strcmp(table->groups[i].name, name)))
            return true;
    return false;
}

/* The file's name without its folder and extension, and with a number if another group has it. */
static void name_after_file(group_table *table, size_t index, const char *path) {
    const char *stem = mb_file_name(path);
    int length = (int)strlen(stem);
    if (length > 3 && !strcmp(stem + length - 3, ".gz")) length -= 3;
    int dot = length - 1;
    while (dot > 0 && stem[dot] != '.') dot--;
    length = MB_MIN(dot > 0 ? dot : length, MB_NAME_SIZE - 8);
    while (length > 0 && (stem[length] & 0xc0) == 0x80) length--; /* within a letter of UTF-8 */
    char *name = table->groups[index].name;
    (void)snprintf(name, MB_NAME_SIZE, "%.*s", length, stem);
    for (int number = 2; is_taken(table, index, name); number++)
        (void)snprintf(name, MB_NAME_SIZE, "%.*s_%d", length, stem, number);
}

bool mb_group_is_added(const group_table *table, size_t index) {
    return index >= table->first_added && index < table->first_added + table->added_count;
}

static void describe_group(group_table *table, size_t index) {
    const document_settings *settings = table->settings;
    mb_group *group = &table->groups[index];
    const bool from_file = settings->input_count > 0 && strcmp(settings->inputs[0], "-") != 0;
    if (mb_group_is_added(table, index))
        name_after_file(table, index, settings->with.paths[index - table->first_added]);
    else if (!*table->labels[index])
        name_after_file(table, index, from_file ? settings->inputs[0] : "balls");
    else
        memcpy(group->name, table->labels[index], MB_NAME_SIZE);
    const mb_group *described = mb_group_described(settings, group->name);
    if (described) *group = *described;
}

static int distance_to_chosen(const group_table *table, mb_color color) {
    int least = 3 * 255;
    for (const mb_group *group = table->groups; group < table->groups + table->count; group++) {
        const mb_color other = group->color;
        const int distance = abs(color.red - other.red) + abs(color.green - other.green) +
                             abs(color.blue - other.blue);
        if (other.alpha) least = MB_MIN(least, distance);
    }
    return least;
}

/* The first that is unlike every other group's, or else the least alike. */
static mb_color choose_color(const group_table *table) {
    enum { UNLIKE = 100 };
    mb_color best = mb_distinct_color(0);
    for (size_t i = 1; i < MB_MAX_GROUPS; i++) {
        const mb_color color = mb_distinct_color(i);
        if (MB_MIN(distance_to_chosen(table, color), UNLIKE) > distance_to_chosen(table, best))
            best = color;
    }
    return best;
}

static void dress_from(group_table *table, size_t first) {
    for (size_t i = first; i < table->count; i++) describe_group(table, i);
    for (size_t i = first; i < table->count; i++)
        if (!table->groups[i].color.alpha) table->groups[i].color = choose_color(table);
}

void mb_groups_make_neutral(group_table *table, size_t index) {
    const mb_group *described = mb_group_described(table->settings, table->groups[index].name);
    if (!described || !described->color.alpha)
        table->groups[index].color = (mb_color){0xb4, 0xb0, 0xaa, 0xff};
}

/* ---- Numbers ---- */

static size_t find_label(const group_table *table, const char *label) {
    size_t index = 0;
    while (index < table->count &&
           (mb_group_is_added(table, index) || strcmp(table->labels[index], label) != 0))
        index++;
    return index;
}

static size_t count_labels(const mb_points *points) {
    return points->groups ? points->group_count : points->count > 0;
}

static const char *label_of(const mb_points *points, size_t group) {
    return points->groups ? points->group_names[group] : "";
}

mb_status mb_groups_meet(group_table *table, const mb_points *points, const char *file,
                         mb_error *error) {
    const size_t known = table->count;
    for (size_t i = 0; i < count_labels(points); i++) {
        const char *label = label_of(points, i);
        if (find_label(table, label) < table->count) continue;
        if (table->count == MB_MAX_GROUPS)
            return MB_FAIL(error, MB_ERROR_LIMIT,
                           "%s: '%s' is one more than the limit of %d groups in all frames", file,
                           label, MB_MAX_GROUPS);
        (void)snprintf(table->labels[table->count++], MB_NAME_SIZE, "%s", label);
    }
    if (table->settled) dress_from(table, known);
    return MB_OK;
}

static int compare_labels(const void *a, const void *b) {
    return mb_compare_natural(a, b);
}

mb_status mb_groups_settle(group_table *table, mb_error *error) {
    const document_settings *settings = table->settings;
    const file_list *with = &settings->with;
    if (table->count + with->count > MB_MAX_GROUPS)
        return MB_FAIL(error, MB_ERROR_LIMIT,
                       "%s: as a group of its own it is one more than the limit of %d groups",
                       with->paths[MB_MAX_GROUPS - table->count], MB_MAX_GROUPS);
    /* So a value keeps its colour, whichever ball comes first. */
    if (given(settings, OPTION_GROUP_BY))
        qsort(table->labels, table->count, MB_NAME_SIZE, compare_labels);
    table->first_added = table->count;
    table->added_count = with->count;
    table->count += with->count;
    table->settled = true;
    dress_from(table, 0);
    return MB_OK;
}

bool mb_groups_matter(const group_table *table) {
    return table->count > 1 || table->added_count > 0 || *table->labels[0];
}

mb_status mb_groups_number(const group_table *table, mb_points *points, mb_error *error) {
    if (!mb_groups_matter(table)) return MB_OK;
    uint8_t numbers[MB_MAX_GROUPS] = {0};
    for (size_t i = 0; i < count_labels(points); i++)
        numbers[i] = (uint8_t)find_label(table, label_of(points, i));
    if (!points->groups) points->groups = calloc(points->count + 1, 1);
    if (!points->groups) return MB_FAIL_MEMORY(error);
    for (size_t i = 0; i < points->count; i++) points->groups[i] = numbers[points->groups[i]];
    points->group_count = table->count;
    for (size_t i = 0; i < table->count; i++)
        memcpy(points->group_names[i], table->groups[i].name, MB_NAME_SIZE);
    return MB_OK;
}

void mb_groups_paint(const group_table *table, mb_points *points, size_t first) {
    for (size_t i = first; i < points->count; i++)
        if (!points->colors[i].alpha)
            points->colors[i] = table->groups[points->groups ? points->groups[i] : 0].color;
}
