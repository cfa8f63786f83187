#include "io/read/fields.h"

typedef struct cursor {
    const char *next, *end;
    char separator, newline;
} cursor;

static inline bool is_padding(const cursor *at, char byte) {
    return mb_is_space(byte) && byte != at->newline &&
           (byte != at->separator || at->separator == ' ');
}

static inline const char *skip_padding(const cursor *at, const char *next) {
    while (next < at->end && is_padding(at, *next)) next++;
    return next;
}

static inline bool ends_field(const cursor *at, const char *next) {
    return next == at->end || *next == at->separator || *next == at->newline ||
           (at->separator == ' ' && *next == '\t');
}

static bool ends_padded_field(const cursor *at, const char *next) {
    return ends_field(at, next) || ends_field(at, skip_padding(at, next));
}

static inline uint64_t has_byte(uint64_t word, char byte) {
    const uint64_t ones = UINT64_MAX / 255;
    const uint64_t difference = word ^ (ones * (uint8_t)byte);
    return (difference - ones) & ~difference & (ones << 7);
}

static inline mb_text take_plain(cursor *at) {
    const char *start = at->next;
    const char *next = start;
    const char other = (char)(at->separator == ' ' ? '\t' : at->separator);
    for (uint64_t word; at->end - next >= 8; next += 8) {
        memcpy(&word, next, 8);
        if (has_byte(word, at->separator) | has_byte(word, at->newline) | has_byte(word, other))
            break;
    }
    while (!ends_field(at, next)) next++;
    at->next = next;
    return (mb_text){start, (size_t)(next - start)};
}

/* A quote that does not close at the end of a field is an ordinary byte. */
static mb_text take_quoted(cursor *at) {
    const char *start = at->next + 1;
    for (const char *next = start; (next = memchr(next, '"', (size_t)(at->end - next)));
         next += 2) {
        if (next + 1 < at->end && next[1] == '"') continue;
        if (!ends_padded_field(at, next + 1)) break;
        at->next = next + 1;
        (void)take_plain(at);
        return (mb_text){start, (size_t)(next - start)};
    }
    return take_plain(at);
}

static bool take_raw_byte(cursor *at) {
    const mb_text rest = {at->next, (size_t)(at->end - at->next)};
    const size_t length = mb_starts_with(rest, "\r\n") ? 2 : 1;
    const bool raw = mb_starts_with(rest, "\"")
                         ? ends_padded_field(at, at->next + 1)
                         : rest.length > length && at->next[length] == at->separator;
    if (raw) at->next += length;
    return raw;
}

void mb_split_fields(mb_fields *fields, mb_text text, char separator, char newline,
                     const mb_columns *raw) {
    cursor at = {text.start, text.start + text.length, separator, newline};
    size_t count = 0;
    size_t filled = 0;
    fields->lone_quote = false;
    for (bool more = true; more;) {
        if (raw && count < raw->count && !mb_column_is_required(&raw->items[count]))
            (void)take_raw_byte(&at);
        at.next = skip_padding(&at, at.next);
        const bool quoted = at.next < at.end && *at.next == '"';
        if (quoted) fields->lone_quote |= ends_padded_field(&at, at.next + 1);
        const mb_text field = mb_trim(quoted ? take_quoted(&at) : take_plain(&at));
        if (count <= MB_MAX_COLUMNS) fields->items[count++] = field;
        if (field.length) filled = count;
        more = at.next < at.end && *at.next++ != newline;
    }
    fields->count = count;
    fields->filled = filled;
    fields->length = (size_t)(at.next - text.start);
}
