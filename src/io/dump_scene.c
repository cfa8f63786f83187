/* Points as a scene file that reads back the same. */
#include "core/error.h"
#include "core/numbers.h"
#include "io/dump_shapes.h"
#include "io/dump_values.h"
#include "io/points.h"
#include "io/text.h"

#include <errno.h>
#include <jansson.h>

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
    mb_dump_position(output, points, i, comma);
    mb_output_text(output, "]");
    if (mb_dump_has(points->radii, i)) {
        mb_output_text(output, ", \"radius\": ");
        mb_output_float(output, points->radii[i]);
    }
    if (mb_dump_has(points->weights, i)) {
        mb_output_text(output, ", \"weight\": ");
        mb_output_float(output, points->weights[i]);
    }
    if (mb_dump_has_color(points, i)) write_color(output, ", ", points->colors[i]);
    if (points->velocities) {
        mb_output_text(output, ", \"velocity\": [");
        mb_dump_velocity(output, points, i, comma);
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
