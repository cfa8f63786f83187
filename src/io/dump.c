/* Points as CSV or as a scene file, in forms that read back the same. */
#include "core/error.h"
#include "core/numbers.h"
#include "io/dump_shapes.h"
#include "io/points.h"
#include "io/text.h"

#include <errno.h>
#include <jansson.h>

static bool has(const float *values, size_t i) {
    return values && !isnan(values[i]);
}

static bool has_color(const mb_points *points, size_t i) {
    return points->colors && points->colors[i].alpha;
}

static void write_position(mb_output *output, const mb_points *points, size_t i, mb_text between) {
    const size_t dims = (size_t)points->dims;
    for (size_t axis = 0; axis < dims; axis++) {
        if (axis) mb_output_write(output, between.start, between.length);
        mb_output_double(output, points->positions[i * dims + axis]);
    }
}

static void write_velocity(mb_output *output, const mb_points *points, size_t i, mb_text between) {
    for (int axis = 0; axis < MB_MIN(points->dims, 3); axis++) {
        if (axis) mb_output_write(output, between.start, between.length);
        mb_output_float(output, points->velocities ? points->velocities[i * 3 + (size_t)axis] : 0);
    }
}

/* ---- CSV ---- */

/* A quote in front keeps a name from being taken for a formula, a number or a missing value. */
static void write_name_cell(mb_output *output, const char *name) {
    const mb_text text = mb_text_of(name);
    uint64_t count;
    const bool word = (mb_is_letter(*name) || (uint8_t)*name >= 0x80) &&
                      !mb_text_in(text, "NA N/A null nan inf infinity");
    const bool whole =
        mb_parse_count(text, &count) && count < 1000000 && (*name != '0' || !name[1]);
    mb_output_text(output, word || whole ? ",\"" : ",\"'");
    for (; *name; name++)
        mb_output_write(output, *name == '"' ? "\"\"" : name, *name == '"' ? 2 : 1);
    mb_output_text(output, "\"");
}

static void write_csv_header(mb_output *output, const mb_points *points) {
    const int dims = points->dims;
    if (dims == 2 || dims == 3) {
        mb_output_text(output, dims == 2 ? "x,y," : "x,y,z,");
    } else {
        for (int axis = 1; axis <= dims; axis++) {
            mb_output_text(output, "x");
            mb_output_integer(output, (uint64_t)axis);
            mb_output_text(output, ",");
        }
    }
    mb_output_text(output, "radius,weight,");
    mb_output_write(output, "vx,vy,vz,", 3 * (size_t)MB_MIN(dims, 3));
    mb_output_text(output, "red,green,blue");
    if (points->shapes) mb_write_shape_header(output, dims);
    if (points->fixed) mb_output_text(output, ",fixed");
    mb_output_text(output, points->groups ? ",group\n" : "\n");
}

static void write_csv_row(mb_output *output, const mb_points *points, size_t i) {
    const mb_text comma = {",", 1};
    write_position(output, points, i, comma);
    mb_output_write(output, ",", 1);
    mb_output_float(output, points->radii[i]);
    mb_output_write(output, ",", 1);
    mb_output_float(output, has(points->weights, i) ? points->weights[i] : 1);
    mb_output_write(output, ",", 1);
    write_velocity(output, points, i, comma);
    const mb_color color = has_color(points, i) ? points->colors[i] : (mb_color)MB_DEFAULT_COLOR;
    const uint8_t channels[] = {color.red, color.green, color.blue};
    for (size_t channel = 0; channel < MB_LENGTH(channels); channel++) {
        mb_output_write(output, ",", 1);
        mb_output_integer(output, channels[channel]);
    }
    if (points->shapes) mb_write_shape_cells(output, &points->shapes[i], points->dims);
    if (points->fixed) mb_output_text(output, points->fixed[i] ? ",1" : ",0");
    if (points->groups) write_name_cell(output, points->group_names[points->groups[i]]);
    mb_output_write(output, "\n", 1);
}

mb_status mb_write_csv(mb_output *output, const mb_points *points, mb_error *error) {
    MB_REQUIRE(error, output);
    MB_TRY(mb_points_check(points, error));
    for (size_t i = 0; i < points->count; i++)
        if (!has(points->radii, i))
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "point %zu has no radius", i);
    write_csv_header(output, points);
    for (size_t i = 0; i < points->count && mb_output_check(output, NULL) == MB_OK; i++)
        write_csv_row(output, points, i);
    return mb_output_check(output, error);
}

/* ---- Scene files ---- */

static int on_json(const char *bytes, size_t size, void *output) {
    mb_output_write(output, bytes, size);
    return 0;
}

static mb_status write_string(mb_output *output, const char *text, mb_error *error) {
    json_t *string = json_string_nocheck(text);
    if (!string) return MB_FAIL_MEMORY(error);
    errno = 0;
    const int failed = json_dump_callback(string, on_json, output, JSON_ENCODE_ANY);
    json_decref(string);
    if (failed && errno == ENOMEM) return MB_FAIL_MEMORY(error);
    if (failed) return MB_FAIL(error, MB_ERROR_ARGUMENT, "'%s' is not UTF-8", text);
    return MB_OK;
}

/* Only our own spelling is sure to be JSON and to read back as it was. ".5" stays a string. */
static bool is_json_number(mb_text text) {
    double value;
    char spelling[MB_NUMBER_SIZE];
    uint64_t count;
    if (mb_parse_count(text, &count)) return text.start[0] != '0' || text.length == 1;
    return mb_parse_double(text.start, text.length, &value) && isfinite(value) &&
           mb_format_double(spelling, value) == text.length &&
           !memcmp(spelling, text.start, text.length);
}

static mb_status write_option(mb_output *output, mb_option option, mb_error *error) {
    MB_TRY(write_string(output, option.key, error));
    mb_output_text(output, ": ");
    const mb_text text = mb_text_of(option.text);
    if (is_json_number(text) || !strcmp(option.text, "true") || !strcmp(option.text, "false")) {
        mb_output_text(output, option.text);
        return MB_OK;
    }
    const char separator = strcmp(option.key, "size") == 0 ? 'x' : ',';
    bool numbers = text.length && text.start[text.length - 1] != separator;
    for (mb_text rest = text; numbers && rest.length;)
        numbers = is_json_number(mb_next_item(&rest, separator));
    if (!numbers) return write_string(output, option.text, error);
    mb_output_text(output, "[");
    for (mb_text rest = text; rest.length;) {
        const mb_text item = mb_next_item(&rest, separator);
        mb_output_write(output, item.start, item.length);
        mb_output_text(output, rest.length ? ", " : "]");
    }
    return MB_OK;
}

static void write_color(mb_output *output, const char *before, mb_color color) {
    char text[MB_COLOR_TEXT_SIZE];
    mb_format_color(text, color);
    mb_output_text(output, before);
    mb_output_text(output, "\"color\": \"");
    mb_output_text(output, text);
    mb_output_text(output, "\"");
}

static mb_status write_group(mb_output *output, const mb_group *group, mb_error *error) {
    MB_TRY(write_string(output, group->name, error));
    mb_output_text(output, ": {");
    if (group->color.alpha) write_color(output, "", group->color);
    if (*group->style) {
        mb_output_text(output, group->color.alpha ? ", \"style\": " : "\"style\": ");
        MB_TRY(write_string(output, group->style, error));
    }
    const mb_matter *matter = &group->matter;
    if (matter->density > 0 || matter->expansion > 0) {
        mb_output_text(output,
                       group->color.alpha || *group->style ? ", \"density\": " : "\"density\": ");
        mb_output_double(output, matter->density > 0 ? matter->density : 1);
    }
    if (matter->expansion > 0) {
        mb_output_text(output, ", \"expansion\": ");
        mb_output_double(output, matter->expansion);
    }
    mb_output_text(output, "}");
    return MB_OK;
}

static mb_status write_options(mb_output *output, const mb_scene_options *scene, mb_error *error) {
    for (size_t i = 0; i < scene->count; i++) {
        MB_TRY(write_option(output, scene->options[i], error));
        mb_output_text(output, ",\n  ");
    }
    for (size_t i = 0; i < scene->table_count; i++) {
        mb_output_text(output, i ? ", " : "\"table\": [");
        mb_output_float(output, scene->table[i]);
    }
    if (scene->table_count) mb_output_text(output, "],\n  ");
    for (size_t i = 0; i < scene->group_count; i++) {
        mb_output_text(output, i ? ",\n    " : "\"groups\": {\n    ");
        MB_TRY(write_group(output, &scene->groups[i], error));
    }
    if (scene->group_count) mb_output_text(output, "\n  },\n  ");
    return MB_OK;
}

/* `next_key` is the first that no earlier point has. */
static mb_status write_ball(mb_output *output, const mb_points *points, size_t i, size_t *next_key,
                            mb_error *error) {
    const mb_text comma = {", ", 2};
    mb_output_text(output, "{\"position\": [");
    write_position(output, points, i, comma);
    mb_output_text(output, "]");
    if (has(points->radii, i)) {
        mb_output_text(output, ", \"radius\": ");
        mb_output_float(output, points->radii[i]);
    }
    if (has(points->weights, i)) {
        mb_output_text(output, ", \"weight\": ");
        mb_output_float(output, points->weights[i]);
    }
    if (has_color(points, i)) write_color(output, ", ", points->colors[i]);
    if (points->velocities) {
        mb_output_text(output, ", \"velocity\": [");
        write_velocity(output, points, i, comma);
        mb_output_text(output, "]");
    }
    if (points->groups && *points->group_names[points->groups[i]]) {
        mb_output_text(output, ", \"group\": ");
        MB_TRY(write_string(output, points->group_names[points->groups[i]], error));
    }
    if (points->fixed && points->fixed[i]) mb_output_text(output, ", \"fixed\": true");
    const size_t first = *next_key;
    while (*next_key < points->key_count && points->keys[*next_key].point == i) ++*next_key;
    mb_write_shape_and_keys(output, points, i, points->keys ? points->keys + first : NULL,
                            *next_key - first);
    mb_output_text(output, "}");
    return MB_OK;
}

mb_status mb_write_scene(mb_output *output, const mb_points *points,
                         const mb_scene_options *options, mb_error *error) {
    MB_REQUIRE(error, output);
    MB_TRY(mb_points_check(points, error));
    mb_output_text(output, "{\n  \"version\": 1,\n  ");
    if (options) MB_TRY(write_options(output, options, error));
    mb_output_text(output, "\"balls\": [");
    size_t next_key = 0;
    for (size_t i = 0; i < points->count && mb_output_check(output, NULL) == MB_OK; i++) {
        mb_output_text(output, i ? ",\n    " : "\n    ");
        MB_TRY(write_ball(output, points, i, &next_key, error));
    }
    mb_output_text(output, "\n  ]\n}\n");
    return mb_output_check(output, error);
}
