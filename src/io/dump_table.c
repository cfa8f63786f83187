/* Points as CSV that reads back the same. */
#include "core/error.h"
#include "core/numbers.h"
#include "io/dump_values.h"
#include "io/points.h"

static void write_shape_header(mb_output *output, int dims) {
    mb_output_text(output, dims == 2 ? ",box_x,box_y,scale_x,scale_y"
                                     : ",box_x,box_y,box_z,scale_x,scale_y,scale_z");
    mb_output_text(output, ",rotation_w,rotation_x,rotation_y,rotation_z");
}

static void write_shape_cells(mb_output *output, const mb_shape *shape, int dims) {
    const float *const parts[] = {shape->box, shape->scale, shape->rotation};
    for (size_t i = 0; i < MB_LENGTH(parts); i++) {
        mb_output_text(output, ",");
        mb_dump_floats(output, parts[i], parts[i] == shape->rotation ? 4 : dims, ",");
    }
}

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
    if (points->shapes) write_shape_header(output, dims);
    if (points->fixed) mb_output_text(output, ",fixed");
    mb_output_text(output, points->groups ? ",group\n" : "\n");
}

static void write_csv_row(mb_output *output, const mb_points *points, size_t i) {
    const mb_text comma = {",", 1};
    mb_dump_position(output, points, i, comma);
    mb_output_write(output, ",", 1);
    mb_output_float(output, points->radii[i]);
    mb_output_write(output, ",", 1);
    mb_output_float(output, mb_dump_has(points->weights, i) ? points->weights[i] : 1);
    mb_output_write(output, ",", 1);
    mb_dump_velocity(output, points, i, comma);
    const mb_color color =
        mb_dump_has_color(points, i) ? points->colors[i] : (mb_color)MB_DEFAULT_COLOR;
    const uint8_t channels[] = {color.red, color.green, color.blue};
    for (size_t channel = 0; channel < MB_LENGTH(channels); channel++) {
        mb_output_write(output, ",", 1);
        mb_output_integer(output, channels[channel]);
    }
    if (points->shapes) write_shape_cells(output, &points->shapes[i], points->dims);
    if (points->fixed) mb_output_text(output, points->fixed[i] ? ",1" : ",0");
    if (points->groups) write_name_cell(output, points->group_names[points->groups[i]]);
    mb_output_write(output, "\n", 1);
}

mb_status mb_write_csv(mb_output *output, const mb_points *points, mb_error *error) {
    MB_REQUIRE(error, output);
    MB_TRY(mb_points_check(points, error));
    for (size_t i = 0; i < points->count; i++)
        if (!mb_dump_has(points->radii, i))
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "point %zu has no radius", i);
    write_csv_header(output, points);
    for (size_t i = 0; i < points->count && mb_output_check(output, NULL) == MB_OK; i++)
        write_csv_row(output, points, i);
    return mb_output_check(output, error);
}
