/* A libFuzzer target for the readers. FUZZ_FILE names a scratch file, whose extension picks one. */
#include <math.h>
#include <metaballs/files.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool promise) {
    if (!promise) abort();
}

static void check_number(double value) {
    char text[MB_NUMBER_SIZE];
    const size_t length = mb_format_double(text, value);
    require(isfinite(value) && strtod(text, NULL) == value && length == strlen(text));
}

static void check_attribute(const mb_attribute *attribute, size_t count) {
    for (size_t i = 0; i < count * attribute->components; i++) {
        const double value = attribute->values[i];
        require(!isinf(value));
        if (attribute->names && !isnan(value))
            require(value < (double)attribute->name_count &&
                    strlen(attribute->names[(size_t)value]) < MB_NAME_SIZE);
    }
}

/* What files.h promises of points. */
static void check_points(const mb_points *points, bool attribute) {
    require(points->dims >= 1 && points->dims <= MB_MAX_DIMS && !points->attribute == !attribute);
    for (size_t i = 0; i < points->count * (size_t)points->dims; i++)
        check_number(points->positions[i]);
    for (size_t i = 0; i < points->count; i++) {
        require(!points->radii || !(points->radii[i] < 0 || isinf(points->radii[i])));
        require(!points->weights || !isinf(points->weights[i]));
        require(!points->attribute || isfinite(points->attribute[i]));
        require(!points->colors || points->colors[i].alpha % 255 == 0);
        for (size_t axis = 0; points->velocities && axis < 3; axis++)
            require(isfinite(points->velocities[3 * i + axis]));
    }
    for (size_t i = 0; i < points->attribute_count; i++)
        check_attribute(&points->attributes[i], points->count);
    double radius;
    require(mb_points_default_radius(points, &radius, NULL) == MB_OK);
    require(radius > 0 && isfinite(radius));
}

static bool succeeded(mb_status status, const mb_error *error, const char *path) {
    if (status == MB_OK) return true;
    const bool of_options = status == MB_ERROR_ARGUMENT && strstr(error->message, "--select");
    const bool of_links = status == MB_ERROR_FILE && strstr(error->message, "it lists");
    require(status == error->status && !strchr(error->message, '\n'));
    require(status == MB_ERROR_FORMAT || status == MB_ERROR_LIMIT || of_options || of_links);
    require(strstr(error->message, path) || strstr(path, ".pvd"));
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* An index may list only the files beside it. */
    for (size_t i = 1; i < size; i++)
        if (data[i] == '/' && (data[i - 1] == '"' || data[i - 1] == '\'' || data[i - 1] == '.') &&
            !(i + 1 < size && data[i + 1] == '>'))
            return -1;
    const char *path = getenv("FUZZ_FILE");
    FILE *file = path ? fopen(path, "wb") : NULL;
    if (!file) abort();
    require(fwrite(data, 1, size, file) == size && fclose(file) == 0);

    /* The size picks the options, so that the inputs stay ordinary files. */
    static const mb_reader_desc descs[12] = {
        {.attribute = "speed"},
        {.attribute = "radius"},
        {.attribute = "vel"},
        {.attributes = "*"},
        {.attributes = "*", .without_water = true},
        {.attributes = "velocity,x", .select = "x>-1;radius!=1,2"},
        {.attribute = "chain", .select = "element=C,o;name!=3"},
        {.columns = "y,x,r"},
        {.columns = "x=z,weight=x", .attribute = "y"}};
    const mb_reader_desc *desc = &descs[size % 12];
    mb_reader *reader;
    mb_error error;
    if (!succeeded(mb_reader_open(path, desc, &reader, &error), &error, path)) return 0;
    const size_t frames[] = {mb_reader_frame_count(reader) - 1, 0};
    for (size_t i = 0; i < 2; i++) {
        mb_points points;
        if (!succeeded(mb_reader_read(reader, frames[i], &points, &error), &error, path)) break;
        check_points(&points, desc->attribute);
        mb_points_free(&points);
    }
    mb_reader_close(reader);
    return 0;
}
