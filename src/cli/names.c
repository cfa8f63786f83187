#include "cli/names.h"

#include "system/paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 99 };

/* Where a name holds %d or %04d. Any % but this and %s is part of the name. */
typedef struct number_place {
    const char *begin, *end;
    int digits;
} number_place;

static number_place find_number(const char *path) {
    number_place place = {0};
    for (const char *sign = strchr(mb_file_name(path), '%'); sign; sign = strchr(sign + 1, '%')) {
        const size_t length = sign[1] == '0' ? strspn(sign + 1, "0123456789") : 0;
        if (length > 3 || sign[1 + length] != 'd') continue;
        place = (number_place){sign, sign + length + 2, (int)strtol(sign + 1, NULL, 10)};
    }
    return place;
}

bool name_takes_input(const char *pattern) {
    return pattern && strstr(mb_file_name(pattern), "%s");
}

mb_span name_span(const char *pattern) {
    if (pattern && find_number(pattern).begin) return MB_SPAN_SERIES;
    return name_takes_input(pattern) ? MB_SPAN_INPUTS : MB_SPAN_STILL;
}

/* The length of a file's name without its extension, which may be followed by ".gz". */
static int stem_length(const char *name) {
    size_t end = strlen(name);
    if (end > 3 && strcasecmp(name + end - 3, ".gz") == 0) end -= 3;
    size_t dot = end;
    while (dot > 0 && name[dot - 1] != '.') dot--;
    return (int)(dot > 1 ? dot - 1 : end);
}

char *name_expand(const char *pattern, const char *input, bool numbered, uint64_t frame) {
    const char *stem = input ? mb_file_name(input) : "", *own = mb_file_name(pattern);
    const size_t size = strlen(pattern) + strlen(own) / 2 * strlen(stem) + MOST_DIGITS + 1;
    char *name = calloc(size, 1);
    if (!name) return NULL;
    const number_place place = numbered ? find_number(pattern) : (number_place){0};
    for (const char *rest = pattern; *rest;) {
        if (rest == place.begin) {
            append_text(name, size, "%0*" PRIu64, place.digits, frame);
            rest = place.end;
        } else if (input && rest >= own && strncmp(rest, "%s", 2) == 0) {
            append_text(name, size, "%.*s", stem_length(stem), stem);
            rest += 2;
        } else {
            const size_t plain = 1 + strcspn(rest + 1, "%");
            append_text(name, size, "%.*s", (int)plain, rest);
            rest += plain;
        }
    }
    return name;
}

mb_status output_format(const app_request *request, const char *const *extensions, size_t count,
                        size_t *index, mb_error *error) {
    const char *own = request->output ? strrchr(request->output, '.') : NULL;
    char known[128] = "";
    for (*index = 0; *index < count; ++*index) {
        if (own && strcasecmp(own, extensions[*index]) == 0) return MB_OK;
        append_name(known, sizeof known, extensions[*index], *index, count);
    }
    const char *command = command_table[request->command].name;
    if (!request->output)
        return FAIL(error, MB_ERROR_ARGUMENT, "%s needs -o FILE, ending in %s", command, known);
    return FAIL(error, MB_ERROR_ARGUMENT, "%s: unknown extension; %s writes %s", request->output,
                command, known);
}
