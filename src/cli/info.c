/* What a file holds, so that a user sees what to select and to colour by. */
#include "cli/commands.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_WIDTH = 14, MOST_NAMES = 30 };

/* A file's text must not steer the terminal. */
static int print_text(const char *text) {
    int length = 0;
    for (; text[length]; length++)
        putchar((unsigned char)text[length] < ' ' || text[length] == 0x7f ? '?' : text[length]);
    return length;
}

static void print_label(const char *indent, const char *label) {
    const int length = print_text(indent) + print_text(label);
    printf(":%*s", MAX(LABEL_WIDTH - length, 1), "");
}

/* A float's 0.1 is shown as that. */
static void print_number(double value) {
    char text[MB_NUMBER_SIZE];
    mb_format_float(text, (float)value);
    if (value == (float)value && value != floor(value))
        print_text(text);
    else
        printf("%.10g", value);
}

static void print_range(double low, double high) {
    print_number(low);
    if (high > low) {
        print_text(" to ");
        print_number(high);
    }
    putchar('\n');
}

/* Only those of the selected points. */
static mb_status print_names(const mb_attribute *attribute, size_t count, mb_error *error) {
    bool *seen = calloc(attribute->name_count + 1, sizeof *seen);
    if (!seen) return FAIL_MEMORY(error);
    size_t names = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(attribute->values[i]) || seen[(size_t)attribute->values[i]]) continue;
        seen[(size_t)attribute->values[i]] = true;
        if (++names > MOST_NAMES) continue;
        const char *name = attribute->names[(size_t)attribute->values[i]];
        print_text(names > 1 ? ", " : "");
        print_text(*name ? name : "(blank)");
    }
    if (names > MOST_NAMES) printf(" and %zu more", names - MOST_NAMES);
    putchar('\n');
    free(seen);
    return MB_OK;
}

static mb_status print_attribute(const mb_attribute *attribute, size_t count, mb_error *error) {
    if (isnan(attribute->low)) return MB_OK;
    print_label("  ", attribute->name);
    if (attribute->names) return print_names(attribute, count, error);
    if (attribute->components > 1) printf("%zu components, length ", attribute->components);
    if (attribute->components > 1 && attribute->high < FLT_MAX) /* roots have endless digits */
        print_range((float)attribute->low, (float)attribute->high);
    else
        print_range(attribute->low, attribute->high);
    return MB_OK;
}

static void print_speed(const mb_points *points) {
    float low = INFINITY, high = 0;
    for (const float *v = points->velocities; v < points->velocities + 3 * points->count; v += 3) {
        const float speed = hypotf(hypotf(v[0], v[1]), v[2]);
        low = MIN(low, speed);
        high = MAX(high, speed);
    }
    print_label("  ", "speed");
    print_range(low, high);
}

/* Returns whether the points are in more than one place. */
static bool print_bounds(const mb_points *points) {
    const mb_cut cut = {.range.dims = points->dims};
    bool spread = false;
    puts("bounds:");
    for (int axis = 0; axis < points->dims; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < points->count; i++) {
            const double value = points->positions[i * (size_t)points->dims + (size_t)axis];
            low = MIN(low, value);
            high = MAX(high, value);
        }
        print_label("  ", mb_cut_axis_name(&cut, axis));
        print_range(low, high);
        spread |= high > low;
    }
    return spread;
}

static mb_status print_points(const mb_points *points, mb_error *error) {
    if (print_bounds(points)) {
        double radius;
        TRY(mb_points_default_radius(points, &radius, error));
        print_label("", "spacing");
        printf("%.3g\n", radius / MB_RADIUS_PER_SPACING);
    }
    if (points->attribute_count) puts("attributes:");
    for (size_t i = 0; i < points->attribute_count; i++)
        TRY(print_attribute(&points->attributes[i], points->count, error));
    if (points->velocities) print_speed(points);
    return MB_OK;
}

static mb_status print_file(mb_reader *reader, const char *path, size_t frame, mb_error *error) {
    mb_points points;
    TRY(mb_reader_read(reader, frame, &points, error));
    const size_t frames = mb_reader_frame_count(reader);
    print_label("", "file");
    print_text(path);
    putchar('\n');
    print_label("", "format");
    puts(mb_reader_format(reader));
    print_label("", "frames");
    printf("%zu", frames);
    if (frames > 1) printf(", of which this is frame %zu", frame);
    putchar('\n');
    print_label("", "count");
    printf("%zu %s in %dD", points.count, points.molecule ? "atoms" : "balls", points.dims);
    if (points.unselected) printf("; %zu are not selected", points.unselected);
    if (points.no_returns) printf("; %zu rows have no position", points.no_returns);
    putchar('\n');
    const mb_status status = points.count ? print_points(&points, error) : MB_OK;
    mb_points_free(&points);
    return status;
}

static mb_status describe_file(const char *path, const mb_reader_desc *desc, size_t frame,
                               mb_error *error) {
    mb_reader *reader;
    TRY(mb_reader_open(path, desc, &reader, error));
    const mb_status status = print_file(reader, path, frame, error);
    mb_reader_close(reader);
    return status;
}

static mb_status read_start(const char *text, size_t *frame, mb_error *error) {
    double value = 0;
    const bool good = !text || (mb_parse_double(text, strlen(text), &value) && value >= 0 &&
                                value <= UINT32_MAX && value == floor(value));
    if (!good)
        return FAIL(error, MB_ERROR_ARGUMENT, "--start takes a frame's number, not '%s'", text);
    *frame = (size_t)value;
    return MB_OK;
}

mb_status command_info(const app_request *request, mb_error *error) {
    if (request->input_count == 0) return FAIL(error, MB_ERROR_ARGUMENT, "info needs a file");
    if (request->output) return FAIL(error, MB_ERROR_ARGUMENT, "info prints, and takes no -o");
    char select[1024] = "";
    for (size_t i = 0; i < request->option_count; i++) {
        const mb_option option = request->options[i];
        if (strcmp(option.key, "select") == 0)
            append_text(select, sizeof select, "%s%s", *select ? ";" : "", option.text);
        else if (strcmp(option.key, "columns") != 0 && strcmp(option.key, "start") != 0)
            note(request->console, "--%s has no effect: info shows the file as it is", option.key);
    }
    if (strlen(select) == sizeof select - 1)
        return FAIL(error, MB_ERROR_ARGUMENT, "--select is too long");
    size_t frame;
    TRY(read_start(request_option(request, "start"), &frame, error));
    const mb_reader_desc desc = {
        .columns = request_option(request, "columns"), .attributes = "*", .select = select};
    for (size_t i = 0; i < request->input_count; i++) {
        if (i) putchar('\n');
        TRY(describe_file(request->inputs[i], &desc, frame, error));
    }
    return MB_OK;
}
