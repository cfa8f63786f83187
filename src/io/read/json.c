#include "io/read/json.h"

#include <errno.h>

mb_status mb_json_peek(mb_source *source, char *byte) {
    for (;; mb_source_take(source, 1)) {
        mb_text bytes;
        MB_TRY(mb_source_peek(source, 1, &bytes));
        *byte = 0;
        if (!bytes.length) return MB_OK;
        source->mark = mb_source_offset(source);
        *byte = (char)(bytes.start[0] ? bytes.start[0] : '?');
        if (!mb_is_space(*byte)) return MB_OK;
    }
}

static mb_status refuse_byte(mb_source *source, char found, const char *expected) {
    if (!found) return MB_BAD_FILE(source, "the file is cut off: expected %s", expected);
    return MB_BAD_FILE(source, "bad JSON: expected %s, not '%c'", expected, found);
}

mb_status mb_json_expect(mb_source *source, char byte) {
    char found;
    MB_TRY(mb_json_peek(source, &found));
    if (found != byte) return refuse_byte(source, found, (char[]){'\'', byte, '\'', 0});
    mb_source_take(source, 1);
    return MB_OK;
}

mb_status mb_json_next(mb_source *source, char closer, size_t index, bool *more) {
    char found;
    MB_TRY(mb_json_peek(source, &found));
    *more = found != closer;
    if (*more && !index) return MB_OK;
    if (*more && found != ',')
        return refuse_byte(source, found, closer == ']' ? "',' or ']'" : "',' or '}'");
    mb_source_take(source, 1);
    return MB_OK;
}

mb_status mb_json_count_commas(mb_source *source, uint64_t *count) {
    const uint64_t start = mb_source_offset(source);
    uint64_t commas = 0;
    int64_t depth = 0;
    bool quoted = false, escaped = false;
    mb_text bytes;
    do {
        MB_TRY(mb_source_peek(source, 1, &bytes));
        for (size_t i = 0; i < bytes.length; i++) {
            const char byte = bytes.start[i];
            quoted ^= byte == '"' && !escaped;
            escaped = byte == '\\' && !escaped;
            if (quoted) continue;
            depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
            commas += byte == ',' && depth == 1;
            if (depth == 0) break;
        }
        mb_source_take(source, bytes.length);
    } while (bytes.length && depth && commas <= MB_MAX_BALLS);
    *count = commas;
    return mb_source_seek(source, start);
}

static bool is_deeper(json_t *value, int levels) {
    if (!json_is_array(value) && !json_is_object(value)) return false;
    bool deeper = levels <= 0;
    for (size_t i = 0; !deeper && i < json_array_size(value); i++)
        deeper = is_deeper(json_array_get(value, i), levels - 1);
    for (void *at = json_object_iter(value); !deeper && at; at = json_object_iter_next(value, at))
        deeper = is_deeper(json_object_iter_value(at), levels - 1);
    return deeper;
}

static mb_status refuse_depth(mb_source *source) {
    return MB_FAIL_AT(source, MB_ERROR_LIMIT, "the nesting is deeper than the limit of %d",
                      MB_MAX_NESTING);
}

static mb_status refuse_value(mb_source *source, const json_error_t *fault) {
    if (fault->position >= MB_MAX_LINE)
        return MB_FAIL_AT(source, MB_ERROR_LIMIT, "a value is longer than the limit of %d bytes",
                          MB_MAX_LINE);
    if (json_error_code(fault) == json_error_stack_overflow) return refuse_depth(source);
    if (fault->position > 0) source->mark += (uint64_t)fault->position - 1;
    return MB_BAD_FILE(source, "bad JSON: %s", fault->text);
}

mb_status mb_json_value(mb_source *source, int depth, json_t **value, mb_text *text) {
    char first;
    MB_TRY(mb_json_peek(source, &first));
    if (!first) return refuse_byte(source, first, "a value");
    MB_TRY(mb_source_peek(source, MB_MAX_LINE, text));
    *text = mb_text_part(*text, 0, MB_MAX_LINE);
    json_error_t fault;
    errno = 0;
    *value = json_loadb(text->start, text->length,
                        JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL |
                            JSON_REJECT_DUPLICATES,
                        &fault);
    /* Jansson reports a failed allocation as bad syntax, or not at all. */
    if (errno == ENOMEM) {
        json_decref(*value);
        return MB_FAIL_MEMORY(source->error);
    }
    if (!*value) return refuse_value(source, &fault);
    if (is_deeper(*value, MB_MAX_NESTING - depth)) {
        json_decref(*value);
        return refuse_depth(source);
    }
    text->length = (size_t)fault.position;
    mb_source_take(source, text->length);
    return MB_OK;
}
