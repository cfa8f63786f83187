#include "io/read/json.h"

#include "core/numbers.h"

#include <errno.h>

/* Passes white space, then shows and marks what follows. */
static inline mb_status peek_filled(mb_source *source, size_t wanted, mb_text *bytes) {
    for (;; mb_source_take(source, 1)) {
        MB_TRY(mb_source_peek(source, wanted, bytes));
        if (!bytes->length) return MB_OK;
        source->mark = mb_source_offset(source);
        if (!mb_is_space(bytes->start[0])) return MB_OK;
    }
}

mb_status mb_json_peek(mb_source *source, char *byte) {
    mb_text bytes;
    MB_TRY(peek_filled(source, 1, &bytes));
    *byte = (char)(!bytes.length ? 0 : bytes.start[0] ? bytes.start[0] : '?');
    return MB_OK;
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

mb_status mb_json_open_array(mb_source *source, bool *opened) {
    char opener;
    MB_TRY(mb_json_peek(source, &opener));
    *opened = opener == '[';
    return *opened ? mb_json_expect(source, '[') : mb_json_skip(source, 0);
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

mb_status mb_json_check_depth(mb_source *source, int depth) {
    if (depth < MB_MAX_NESTING) return MB_OK;
    return MB_FAIL_AT(source, MB_ERROR_LIMIT, "the nesting is deeper than the limit of %d",
                      MB_MAX_NESTING);
}

mb_status mb_json_skip(mb_source *source, int depth) {
    char opener;
    MB_TRY(mb_json_peek(source, &opener));
    if (opener != '[' && opener != '{') {
        double number;
        mb_text text;
        json_t *value = NULL;
        MB_TRY(mb_json_number(source, &number, &text));
        if (!text.length) MB_TRY(mb_json_literal(source, &value, &text));
        json_decref(value);
        return MB_OK;
    }
    MB_TRY(mb_json_check_depth(source, depth));
    mb_source_take(source, 1);
    for (size_t index = 0;; index++) {
        bool more;
        MB_TRY(mb_json_next(source, opener == '[' ? ']' : '}', index, &more));
        if (!more) return MB_OK;
        char key[MB_NAME_SIZE];
        if (opener == '{') MB_TRY(mb_json_key(source, key));
        MB_TRY(mb_json_skip(source, depth + 1));
    }
}

static mb_status refuse_literal(mb_source *source, const json_error_t *fault) {
    if (fault->position >= MB_MAX_LINE)
        return MB_FAIL_AT(source, MB_ERROR_LIMIT, "a value is longer than the limit of %d bytes",
                          MB_MAX_LINE);
    return MB_BAD_FILE(source, "bad JSON: %s", fault->text);
}

mb_status mb_json_literal(mb_source *source, json_t **value, mb_text *text) {
    char first;
    MB_TRY(mb_json_peek(source, &first));
    if (first == '-' || mb_is_digit(first))
        return MB_BAD_FILE(source, "bad JSON: a number is malformed");
    if (first != '"' && !mb_is_letter(first)) return refuse_byte(source, first, "a value");
    MB_TRY(mb_source_peek(source, MB_MAX_LINE, text));
    json_error_t fault;
    errno = 0;
    *value = json_loadb(text->start, MB_MIN(text->length, MB_MAX_LINE),
                        JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &fault);
    /* Jansson reports a failed allocation as bad syntax, or not at all. */
    if (errno == ENOMEM) {
        json_decref(*value);
        return MB_FAIL_MEMORY(source->error);
    }
    if (!*value) return refuse_literal(source, &fault);
    text->length = (size_t)fault.position;
    mb_source_take(source, text->length);
    return MB_OK;
}

/* Of what mb_scan_decimal takes, JSON forbids +1, .5, 01, 1. and 1D3. */
static bool is_json_number(mb_text text, const char *mark) {
    const char *first = text.start + (text.start[0] == '-');
    const char *last = text.start + text.length - 1;
    if (!mb_is_digit(*first) || (*first == '0' && first < last && mb_is_digit(first[1])))
        return false;
    if (mark && (mark == last || !mb_is_digit(mark[1]))) return false;
    while (last > first && !mb_is_letter(*last)) last--;
    return mb_lower(*last) != 'd';
}

mb_status mb_json_number(mb_source *source, double *value, mb_text *text) {
    MB_TRY(peek_filled(source, MB_LONGEST_NUMBER, text));
    const char *mark;
    text->length = mb_scan_decimal(*text, '.', value, &mark);
    if (text->length && !is_json_number(*text, mark)) text->length = 0;
    mb_source_take(source, text->length);
    return MB_OK;
}

/* Whether the bytes start with a short string that needs no decoding. */
static bool take_plain_name(mb_source *source, mb_text bytes, char name[MB_NAME_SIZE]) {
    if (!bytes.length || bytes.start[0] != '"') return false;
    for (size_t i = 1; i < bytes.length && i < MB_NAME_SIZE; i++) {
        const char letter = bytes.start[i];
        if (letter < ' ' || letter > '~' || letter == '\\') break;
        name[i - 1] = letter;
        if (letter != '"') continue;
        name[i - 1] = 0;
        mb_source_take(source, i + 1);
        return true;
    }
    return false;
}

mb_status mb_json_name(mb_source *source, const char *complaint, char name[MB_NAME_SIZE]) {
    mb_text text;
    MB_TRY(peek_filled(source, MB_NAME_SIZE, &text));
    if (take_plain_name(source, text, name)) return MB_OK;
    if (!text.length) return refuse_byte(source, 0, "a string");
    if (text.start[0] != '"') return MB_BAD_FILE(source, "%s", complaint);
    json_t *value = NULL;
    MB_TRY(mb_json_literal(source, &value, &text));
    (void)snprintf(name, MB_NAME_SIZE, "%s", json_string_value(value));
    json_decref(value);
    return MB_OK;
}

mb_status mb_json_key(mb_source *source, char key[MB_NAME_SIZE]) {
    MB_TRY(mb_json_name(source, "bad JSON: expected a key in quotes", key));
    return mb_json_expect(source, ':');
}

mb_status mb_json_color(mb_source *source, mb_color *color) {
    char text[MB_NAME_SIZE];
    MB_TRY(mb_json_name(source, "color must be \"#rrggbb\"", text));
    if (mb_parse_color(text, strlen(text), color)) return MB_OK;
    return MB_BAD_FILE(source, "color: '%s' is not a colour of the form #rrggbb", text);
}

mb_status mb_json_object(mb_source *source, const char *what,
                         mb_status (*read_member)(void *user, const char *key), void *user) {
    char opener;
    MB_TRY(mb_json_peek(source, &opener));
    if (opener != '{') {
        MB_TRY(mb_json_skip(source, 0)); /* bad syntax has a better message */
        return MB_BAD_FILE(source, "%s must be an object, in braces", what);
    }
    mb_source_take(source, 1);
    for (size_t index = 0;; index++) {
        bool more;
        MB_TRY(mb_json_next(source, '}', index, &more));
        if (!more) return MB_OK;
        char key[MB_NAME_SIZE];
        MB_TRY(mb_json_key(source, key));
        MB_TRY(read_member(user, key));
    }
}

mb_status mb_json_group_name(mb_source *source, char name[MB_NAME_SIZE]) {
    double number;
    mb_text text;
    MB_TRY(mb_json_number(source, &number, &text));
    if (text.length)
        mb_format_double(name, number);
    else
        MB_TRY(mb_json_name(source, "\"group\" must be a name", name));
    if (strlen(name) < MB_NAME_SIZE - 1) return MB_OK;
    return MB_FAIL_AT(source, MB_ERROR_LIMIT, "a group's name is longer than the limit of %d bytes",
                      MB_NAME_SIZE - 2);
}
