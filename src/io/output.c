/* Buffered output files that appear whole or not at all. */
#include "core/error.h"
#include "system/system.h"

#include <errno.h>
#include <metaballs/files.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_SIZE = 1 << 18 };

struct mb_output {
    mb_new_file created;
    int failure; /* the first errno */
    size_t used;
    char buffer[BUFFER_SIZE];
    char name[];
};

static void destroy(mb_output *output) {
    free(output->created.temporary);
    free(output->created.target);
    free(output);
}

mb_status mb_output_create(const char *path, mb_output **output, mb_error *error) {
    MB_REQUIRE(error, output);
    *output = NULL;
    MB_REQUIRE(error, path);
    const char *name = strcmp(path, "-") == 0 ? "standard output" : path;
    const size_t name_size = strlen(name) + 1;
    mb_output *made = malloc(sizeof *made + name_size);
    if (!made) return MB_FAIL_MEMORY(error);
    memcpy(made->name, name, name_size);
    made->used = 0;
    made->failure = mb_system_create(path, &made->created);
    const mb_status status = mb_output_check(made, error);
    if (status == MB_OK)
        *output = made;
    else
        destroy(made);
    return status;
}

const char *mb_output_temporary_path(const mb_output *output) {
    return output->created.temporary;
}

static void write_through(mb_output *output, const void *bytes, size_t size) {
    if (!output->failure && fwrite(bytes, 1, size, output->created.file) != size)
        output->failure = errno ? errno : EIO;
}

static void flush(mb_output *output) {
    write_through(output, output->buffer, output->used);
    output->used = 0;
}

static char *make_room(mb_output *output, size_t size) {
    if (size > BUFFER_SIZE - output->used) flush(output);
    return output->buffer + output->used;
}

void mb_output_write(mb_output *output, const void *bytes, size_t size) {
    char *room = make_room(output, size);
    if (size > BUFFER_SIZE) {
        write_through(output, bytes, size);
    } else if (size) {
        memcpy(room, bytes, size);
        output->used += size;
    }
}

void mb_output_text(mb_output *output, const char *text) {
    mb_output_write(output, text, strlen(text));
}

void mb_output_double(mb_output *output, double value) {
    char *room = make_room(output, MB_NUMBER_SIZE);
    output->used += mb_format_double(room, value);
}

void mb_output_float(mb_output *output, float value) {
    char *room = make_room(output, MB_NUMBER_SIZE);
    output->used += mb_format_float(room, value);
}

void mb_output_integer(mb_output *output, uint64_t value) {
    char text[MB_NUMBER_SIZE];
    size_t first = sizeof text;
    do {
        text[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    mb_output_write(output, text + first, sizeof text - first);
}

mb_status mb_output_check(const mb_output *output, mb_error *error) {
    MB_REQUIRE(error, output);
    if (!output->failure) return MB_OK;
    if (output->failure == ENOMEM) return MB_FAIL_MEMORY(error);
    return MB_FAIL(error, MB_ERROR_FILE, "cannot write %s: %s", output->name,
                   output->failure == ENOENT ? "its folder does not exist"
                                             : mb_system_reason(output->failure));
}

mb_status mb_output_commit(mb_output *output, mb_error *error) {
    MB_REQUIRE(error, output);
    const mb_new_file *created = &output->created;
    flush(output);
    if (fclose(created->file) != 0 && !output->failure) output->failure = errno;
    if (created->temporary) {
        if (!output->failure)
            output->failure = mb_system_replace(created->temporary, created->target);
        if (output->failure) mb_system_remove(created->temporary);
    }
    const mb_status status = mb_output_check(output, error);
    destroy(output);
    return status;
}

void mb_output_discard(mb_output *output) {
    if (!output) return;
    (void)fclose(output->created.file);
    if (output->created.temporary) mb_system_remove(output->created.temporary);
    destroy(output);
}
