#include "document/coloring.h"

#include "core/error.h"
#include "core/numbers.h"
#include "core/velocity.h"
#include "document/options.h"
#include "document/palette.h"
#include "document/points.h"
#include "system/dialect.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const no_name = "(none)";

/* ---- Deriving ---- */

static mb_status derive_from_groups(mb_points *points, mb_error *error) {
    const char *names[MB_MAX_GROUPS];
    for (size_t i = 0; i < points->group_count; i++) names[i] = points->group_names[i];
    for (size_t i = 0; i < points->count; i++) points->attribute[i] = points->groups[i];
    return mb_points_name_attribute(points, names, points->group_count, error);
}

mb_status mb_coloring_derive(const document_settings *settings, mb_points *points,
                             mb_error *error) {
    points->attribute = malloc(points->count * sizeof(double));
    if (!points->attribute) return MB_FAIL_MEMORY(error);
    if (points->groups && !strcasecmp(settings->color_by, "group"))
        return derive_from_groups(points, error);
    const mb_velocity_part part = points->velocity_part =
        mb_velocity_part_named(settings->color_by);
    for (size_t i = 0; part && i < points->count; i++)
        points->attribute[i] = mb_velocity_measure(&points->velocities[3 * i], part);
    if (part) return MB_OK;
    static const char *const names[] = {"radius", "weight", "x", "y", "z"};
    const size_t known = 2 + (size_t)MB_MIN(points->dims, 3);
    size_t which = 0;
    while (which < known && strcasecmp(settings->color_by, names[which]) != 0) which++;
    if (which == known) {
        mb_describe(
            error, MB_ERROR_ARGUMENT,
            "--color-by takes speed, vx, vy, vz, radius, weight or an axis for these balls, not "
            "'%.200s'",
            settings->color_by);
        return mb_settings_blame(settings, OPTION_COLOR_BY, error);
    }
    for (size_t i = 0; i < points->count; i++) {
        const float own[] = {points->radii[i], points->weights[i]};
        points->attribute[i] =
            which < 2 ? own[which] : points->positions[i * (size_t)points->dims + which - 2];
    }
    return MB_OK;
}

/* ---- Categories ---- */

static const char *name_of(const mb_points *points, double value, char number[MB_NUMBER_SIZE]) {
    if (points->attribute_names) {
        const char *name = value < 0 ? "" : points->attribute_names[(size_t)value];
        return *name ? name : no_name;
    }
    if (value != floor(value) && mb_round_to_float(value) == value)
        mb_format_float(number, (float)value);
    else
        mb_format_double(number, value + 0); /* which makes 0 of -0 */
    return number;
}

/* Numbers come first, by their values. */
static int compare_names(const char *a, const char *b) {
    double x = 0, y = 0;
    if (!mb_parse_double(a, strlen(a), &x) || isnan(x)) x = INFINITY;
    if (!mb_parse_double(b, strlen(b), &y) || isnan(y)) y = INFINITY;
    return x != y ? (x > y) - (x < y) : mb_compare_natural(a, b);
}

/* Sets `place` to where the name is, or where it belongs. */
static bool find_category(const ball_coloring *coloring, const char *name, size_t *place) {
    size_t end = coloring->category_count;
    for (*place = 0; *place < end;) {
        const size_t middle = (*place + end) / 2;
        const char *other = coloring->categories[middle].name;
        if (!strcmp(other, name)) {
            *place = middle;
            return true;
        }
        if (compare_names(other, name) < 0)
            *place = middle + 1;
        else
            end = middle;
    }
    return false;
}

static bool repeats_the_last(const mb_points *points, size_t index) {
    return index > 0 && points->attribute[index] == points->attribute[index - 1];
}

static mb_status meet_categories(ball_coloring *coloring, const mb_points *points, const char *file,
                                 mb_error *error) {
    const document_settings *settings = coloring->settings;
    if (!coloring->categories)
        coloring->categories = calloc(MOST_CATEGORIES, sizeof(color_category));
    if (!coloring->categories) return MB_FAIL_MEMORY(error);
    /* Chemists know the elements by their colours. */
    const bool keeps_colors = points->molecule && !strcasecmp(settings->color_by, "element") &&
                              !given(settings, OPTION_COLOR_MAP);
    for (size_t i = 0, place; i < points->count; i++) {
        if (repeats_the_last(points, i)) continue;
        char number[MB_NUMBER_SIZE];
        const char *name = name_of(points, points->attribute[i], number);
        if (find_category(coloring, name, &place)) continue;
        if (coloring->category_count == MOST_CATEGORIES)
            return MB_FAIL(error, MB_ERROR_LIMIT,
                           "%s: '%.100s' has more than the limit of %d categories to colour by",
                           file, settings->color_by, MOST_CATEGORIES);
        color_category *category = &coloring->categories[place];
        memmove(category + 1, category, (coloring->category_count++ - place) * sizeof *category);
        (void)snprintf(category->name, sizeof category->name, "%s", name);
        category->color = keeps_colors ? points->colors[i] : (mb_color){0};
    }
    return MB_OK;
}

static mb_color category_color(const ball_coloring *coloring, size_t index) {
    const color_scheme *scheme = &coloring->settings->color_map;
    if (!given(coloring->settings, OPTION_COLOR_MAP) || scheme->name == MAP_CATEGORICAL)
        return mb_distinct_color(index);
    if (scheme->name == LISTED) return scheme->colors[index % scheme->count];
    const double last = (double)coloring->category_count - 1;
    return mb_map_color((mb_map)scheme->name, last > 0 ? (double)index / last : 0.5);
}

/* A name is new here only if a file has changed since it was surveyed. */
static void paint_categories(const ball_coloring *coloring, mb_points *points) {
    mb_color color = MB_DEFAULT_COLOR;
    for (size_t i = 0, place; i < points->count; i++) {
        char number[MB_NUMBER_SIZE];
        if (!repeats_the_last(points, i))
            color = find_category(coloring, name_of(points, points->attribute[i], number), &place)
                        ? coloring->categories[place].color
                        : mb_distinct_color(coloring->category_count);
        points->colors[i] = color;
    }
}

static void report_categories(const ball_coloring *coloring) {
    enum { MOST_NAMED = 20 };
    char names[240] = "";
    size_t named = 0;
    for (; named < MB_MIN(coloring->category_count, MOST_NAMED) && strlen(names) < 120; named++)
        mb_append_text(names, sizeof names, "%s%s", named ? ", " : "",
                       coloring->categories[named].name);
    if (named < coloring->category_count)
        mb_append_text(names, sizeof names, " and %zu more", coloring->category_count - named);
    mb_note(coloring->settings, "colouring by %.100s: %s", coloring->settings->color_by, names);
}

/* ---- Numbers ---- */

static mb_status meet_numbers(ball_coloring *coloring, const mb_points *points,
                              const frame_bulk *bulk, const char *file, mb_error *error) {
    if (points->attribute_names)
        return MB_FAIL(error, MB_ERROR_FORMAT,
                       "%s: '%.100s' holds names, but numbers in earlier frames; --color-map "
                       "categorical takes both",
                       file, coloring->settings->color_by);
    coloring->velocity_part = points->velocity_part;
    if (!coloring->spread) coloring->spread = calloc(1, sizeof *coloring->spread);
    if (!coloring->spread) return MB_FAIL_MEMORY(error);
    for (size_t i = 0; i < points->count; i++)
        if (mb_bulk_holds(bulk, points, i)) mb_spread_add(coloring->spread, points->attribute[i]);
    return MB_OK;
}

/* With a given range only one frame may have been met, so nothing is claimed of the ends. */
static void settle_range(ball_coloring *coloring) {
    const document_settings *settings = coloring->settings;
    coloring->low = settings->color_range.values[0];
    coloring->high = settings->color_range.values[1];
    if (given(settings, OPTION_COLOR_RANGE)) return;
    mb_spread_find_range(coloring->spread, &coloring->low, &coloring->high);
    coloring->under = coloring->spread->least < coloring->low;
    coloring->over = coloring->spread->greatest > coloring->high;
}

static void fill_map(ball_coloring *coloring) {
    const color_scheme *scheme = &coloring->settings->color_map;
    for (int i = 0; i < MAP_STEPS; i++) {
        const double place = i / (MAP_STEPS - 1.0);
        coloring->map[i] = scheme->name == LISTED
                               ? mb_color_along(scheme->colors, scheme->count, place)
                               : mb_map_color((mb_map)scheme->name, place);
    }
}

/* A named map has matplotlib's steps. Halves keep the widest range finite. */
mb_color mb_coloring_of_number(const ball_coloring *coloring, double value) {
    const color_scheme *scheme = &coloring->settings->color_map;
    const double low = coloring->low / 2, span = coloring->high / 2 - low;
    const double place = span > 0 ? (value / 2 - low) / span : 0.5;
    return scheme->name == LISTED
               ? mb_color_along(scheme->colors, scheme->count, place)
               : coloring->map[(int)MB_CLAMP(place * MAP_STEPS, 0, MAP_STEPS - 1)];
}

/* An obstacle would vanish beside still liquid, and its keys give it no velocity to show. */
static void paint_numbers(const ball_coloring *coloring, mb_points *points) {
    for (size_t i = 0; i < points->count; i++)
        if (!coloring->velocity_part || !mb_point_is_fixed(points, i))
            points->colors[i] = mb_coloring_of_number(coloring, points->attribute[i]);
}

static void report_range(const ball_coloring *coloring) {
    const document_settings *settings = coloring->settings;
    const double low = coloring->low, high = coloring->high;
    const double lost = high > low ? log10(fmax(fabs(low), fabs(high)) / (high - low)) : 0;
    const int digits = (int)MB_CLAMP(lost + 5, 6, 17);
    const char *remark = coloring->under || coloring->over ? ", without the wildest values" : "";
    mb_note(settings, "colouring by %.100s from %.*g to %.*g%s%s", settings->color_by, digits, low,
            digits, high, coloring->is_forecast ? ", as the motion should give" : remark,
            given(settings, OPTION_COLOR_RANGE) ? "" : "; --color-range sets another range");
}

/* ---- Either ---- */

mb_status mb_coloring_meet(ball_coloring *coloring, const mb_points *points, const frame_bulk *bulk,
                           const char *file, mb_error *error) {
    if (!points->attribute || points->count == 0) return MB_OK;
    if (coloring->kind == COLORS_AS_GIVEN)
        coloring->kind =
            points->attribute_names || coloring->settings->color_map.name == MAP_CATEGORICAL
                ? COLORS_OF_CATEGORIES
                : COLORS_OF_NUMBERS;
    return coloring->kind == COLORS_OF_NUMBERS ? meet_numbers(coloring, points, bulk, file, error)
                                               : meet_categories(coloring, points, file, error);
}

bool mb_coloring_needs_all_frames(const ball_coloring *coloring) {
    return given(coloring->settings, OPTION_COLOR_BY) &&
           (coloring->kind != COLORS_OF_NUMBERS || !given(coloring->settings, OPTION_COLOR_RANGE));
}

void mb_coloring_settle(ball_coloring *coloring) {
    for (size_t i = 0; i < coloring->category_count; i++)
        if (!coloring->categories[i].color.alpha)
            coloring->categories[i].color = category_color(coloring, i);
    if (coloring->kind != COLORS_OF_NUMBERS) return;
    settle_range(coloring);
    fill_map(coloring);
}

void mb_coloring_paint(const ball_coloring *coloring, mb_points *points) {
    if (!points->attribute) return;
    if (coloring->kind == COLORS_OF_NUMBERS)
        paint_numbers(coloring, points);
    else
        paint_categories(coloring, points);
    free(points->attribute);
    free((void *)points->attribute_names);
    points->attribute = NULL;
    points->attribute_names = NULL;
    points->attribute_name_count = 0;
}

void mb_coloring_report(const ball_coloring *coloring) {
    if (!given(coloring->settings, OPTION_COLOR_BY)) return;
    if (coloring->kind == COLORS_OF_NUMBERS) report_range(coloring);
    if (coloring->kind == COLORS_OF_CATEGORIES) report_categories(coloring);
}

void mb_coloring_free(ball_coloring *coloring) {
    free(coloring->spread);
    free(coloring->categories);
}
