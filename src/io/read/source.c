#include "io/read/source.h"

#include "core/numbers.h"
#include "system/system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum { BLOCK = 1 << 16, MAX_PIPE_GIB = 2 };

static mb_status fail_to_read(const mb_source *source, int cause) {
    if (cause == ENOMEM) return MB_FAIL_MEMORY(source->error);
    return MB_FAIL(source->error, MB_ERROR_FILE, "cannot read %s: %s", source->name,
                   mb_system_reason(cause));
}

static mb_status begin(mb_source *source) {
    mb_text head;
    MB_TRY(mb_source_peek(source, BLOCK, &head));
    const bool old_mac =
        !memchr(head.start, '\n', head.length) && memchr(head.start, '\r', head.length);
    source->newline = old_mac ? '\r' : '\n';
    if (mb_starts_with(head, "\xef\xbb\xbf")) mb_source_take(source, 3);
    return MB_OK;
}

mb_status mb_source_open(mb_source *source, const char *path) {
    source->mark = MB_NOWHERE;
    const int cause = mb_system_open(path, &source->file, &source->size);
    return cause ? fail_to_read(source, cause) : begin(source);
}

mb_status mb_source_open_text(mb_source *source, const char *text) {
    const size_t length = strlen(text);
    *source = (mb_source){source->name,
                          source->error,
                          MB_NOWHERE,
                          .size = length,
                          .buffer = malloc(length + 1),
                          .capacity = length + 1,
                          .end = length,
                          .ended = true};
    if (!source->buffer) return MB_FAIL_MEMORY(source->error);
    memcpy(source->buffer, text, length + 1);
    return begin(source);
}

mb_status mb_source_replace(mb_source *source, FILE *file, uint64_t size) {
    mb_source_close(source);
    *source = (mb_source){source->name, source->error, MB_NOWHERE, .file = file, .size = size};
    return begin(source);
}

void mb_source_close(mb_source *source) {
    if (source->file) (void)fclose(source->file);
    free(source->buffer);
}

/* Reads `size` more bytes, or all that are left. */
static mb_status read_more(mb_source *source, size_t size) {
    const size_t most = (size_t)MAX_PIPE_GIB << 30;
    if (source->size != MB_UNKNOWN_SIZE && source->next) {
        source->end -= source->next;
        memmove(source->buffer, source->buffer + source->next, source->end);
        source->base += source->next;
        source->next = 0;
    }
    const uint64_t passed = source->base + source->end;
    if (source->size >= passed && source->size - passed < size)
        size = (size_t)(source->size - passed) + 1; /* a small file needs no large buffer */
    if (source->end + size > source->capacity) {
        if (source->end + size > most)
            return MB_FAIL(source->error, MB_ERROR_LIMIT,
                           "%s: the limit for a pipe is %d GiB; give a file", source->name,
                           MAX_PIPE_GIB);
        const size_t capacity = source->end + MB_MAX(size, MB_MIN(source->end, most - source->end));
        char *buffer = realloc(source->buffer, capacity);
        if (!buffer) return MB_FAIL_MEMORY(source->error);
        source->buffer = buffer;
        source->capacity = capacity;
    }
    const size_t got = fread(source->buffer + source->end, 1, size, source->file);
    source->end += got;
    if (ferror(source->file)) return fail_to_read(source, errno);
    source->ended = got < size;
    if (source->ended && source->base == 0 && source->size != MB_UNKNOWN_SIZE) {
        /* All of it is here, and on Windows an editor cannot replace a file that is open. */
        (void)fclose(source->file);
        source->file = NULL;
    }
    return MB_OK;
}

mb_status mb_source_fill(mb_source *source, size_t wanted) {
    while (source->end - source->next < wanted && !source->ended)
        MB_TRY(read_more(source, MB_CLAMP(wanted, BLOCK, MB_MAX_LINE)));
    return MB_OK;
}

mb_status mb_source_size(mb_source *source, uint64_t *size) {
    *size = source->size;
    if (*size != MB_UNKNOWN_SIZE) return MB_OK;
    MB_TRY(mb_source_fill(source, SIZE_MAX));
    *size = source->end;
    return MB_OK;
}

mb_status mb_source_seek(mb_source *source, uint64_t offset) {
    if (offset >= source->base && offset - source->base <= source->end) {
        source->next = (size_t)(offset - source->base);
        return MB_OK;
    }
    if (!source->file) { /* past the end of all that there is */
        source->next = source->end;
        return MB_OK;
    }
    const int cause = mb_system_seek(source->file, offset);
    if (cause) return fail_to_read(source, cause);
    source->base = offset;
    source->next = source->end = 0;
    source->ended = false;
    return MB_OK;
}

mb_status mb_source_expect(mb_source *source, uint64_t count, uint64_t size, const char *what) {
    const uint64_t wanted = size && count > UINT64_MAX / size ? UINT64_MAX : count * size;
    uint64_t left = source->size - MB_MIN(source->size, mb_source_offset(source));
    if (source->size == MB_UNKNOWN_SIZE) {
        mb_text bytes;
        MB_TRY(mb_source_peek(source, (size_t)MB_MIN(wanted, SIZE_MAX), &bytes));
        left = bytes.length;
    }
    if (wanted <= left) return MB_OK;
    if (source->binary) source->mark = mb_source_offset(source) + left;
    return MB_BAD_FILE(source,
                       "the file is cut off: its last %" PRIu64 " bytes cannot hold %" PRIu64 " %s",
                       left, count, what);
}

mb_status mb_source_skip(mb_source *source, uint64_t count, uint64_t size, const char *what) {
    MB_TRY(mb_source_expect(source, count, size, what));
    return mb_source_seek(source, mb_source_offset(source) + count * size);
}

mb_status mb_source_refuse_line(mb_source *source) {
    return MB_FAIL_AT(source, MB_ERROR_LIMIT, "the line is longer than the limit of %d bytes",
                      MB_MAX_LINE);
}

mb_status mb_source_line(mb_source *source, mb_text *line) {
    *line = (mb_text){NULL, 0};
    mb_text bytes;
    MB_TRY(mb_source_peek(source, 1, &bytes));
    if (!bytes.length) return MB_OK;
    source->mark = mb_source_offset(source);
    if (!memchr(bytes.start, source->newline, bytes.length))
        MB_TRY(mb_source_peek(source, MB_MAX_LINE + 1, &bytes));
    const size_t available = bytes.length;
    *line = mb_next_item(&bytes, source->newline);
    if (line->length > MB_MAX_LINE) return mb_source_refuse_line(source);
    mb_source_take(source, available - bytes.length);
    return MB_OK;
}

mb_status mb_source_filled_line(mb_source *source, mb_text *line) {
    for (;;) {
        MB_TRY(mb_source_line(source, line));
        if (!line->start) return MB_OK;
        *line = mb_trim(*line);
        if (line->length) return MB_OK;
    }
}

mb_status mb_source_word(mb_source *source, mb_text *word) {
    for (size_t wanted = 1;;) {
        mb_text bytes;
        MB_TRY(mb_source_peek(source, wanted, &bytes));
        const char *first = bytes.start;
        *word = mb_next_word(&bytes);
        mb_source_take(source, (size_t)(word->start - first));
        if (word->length) source->mark = mb_source_offset(source);
        if (word->length > MB_MAX_LINE) return mb_source_refuse_line(source);
        if (bytes.length || source->ended) break;
        wanted = 2 * word->length + 1; /* it may go on in the next block */
    }
    mb_source_take(source, word->length);
    if (!word->length) word->start = NULL;
    return MB_OK;
}

mb_status mb_source_find_line(mb_source *source, uint64_t *line) {
    const uint64_t start = mb_source_offset(source);
    if (source->mark < source->counted) source->counted = source->newlines = 0;
    MB_TRY(mb_source_seek(source, source->counted));
    while (source->counted < source->mark) {
        mb_text bytes;
        MB_TRY(mb_source_peek(source, 1, &bytes));
        if (!bytes.length) break;
        const size_t length = (size_t)MB_MIN(bytes.length, source->mark - source->counted);
        uint64_t newlines = 0;
        for (size_t i = 0; i < length; i++) newlines += bytes.start[i] == source->newline;
        source->newlines += newlines;
        source->counted += length;
        mb_source_take(source, length);
    }
    *line = source->newlines + 1;
    return mb_source_seek(source, start);
}

void mb_source_describe(mb_source *source, mb_status status, const char *format, ...) {
    if (!source->error) return;
    char cause[sizeof source->error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    char place[48] = "";
    uint64_t line = 0;
    if (source->mark != MB_NOWHERE) {
        if (!source->binary && mb_source_find_line(source, &line) == MB_OK)
            (void)snprintf(place, sizeof place, " line %" PRIu64 ":", line);
        else
            (void)snprintf(place, sizeof place, " offset %" PRIu64 ":", source->mark);
    }
    mb_describe(source->error, status, "%s:%s %s", source->name, place, cause);
}
