/* The bytes of an input file, through a sliding buffer. A pipe cannot be read twice, so all of it
 * is kept. Text taken from a source lasts until the next call on it. */
#ifndef MB_IO_READ_SOURCE_H
#define MB_IO_READ_SOURCE_H

#include "core/error.h"
#include "io/text.h"

#include <stdio.h>

#define MB_NOWHERE UINT64_MAX

typedef struct mb_source {
    const char *name;
    mb_error *error; /* of the public call under way */
    uint64_t mark;   /* the offset that messages point to, or MB_NOWHERE */
    bool binary;     /* messages give the offset, not its line */
    char newline;    /* '\r' in files from old Mac programs */
    FILE *file;
    uint64_t size; /* MB_UNKNOWN_SIZE for a pipe */
    uint64_t base; /* the offset of buffer[0] */
    char *buffer;
    size_t capacity, next, end;
    bool ended;
    uint64_t counted, newlines; /* so many bytes from the start are known to hold so many */
} mb_source;

/* Needs `name` and `error` to be set, and the rest zero. Skips a byte-order mark. */
mb_status mb_source_open(mb_source *source, const char *path);

/* The same for a text in memory, which it copies. */
mb_status mb_source_open_text(mb_source *source, const char *text);

/* Goes on with another file, which it then owns, under the same name. */
mb_status mb_source_replace(mb_source *source, FILE *file, uint64_t size);

void mb_source_close(mb_source *source);

static inline uint64_t mb_source_offset(const mb_source *source) {
    return source->base + source->next;
}

/* Passes over bytes that mb_source_peek showed. */
static inline void mb_source_take(mb_source *source, size_t length) {
    source->next += length;
}

/* Reads until `wanted` bytes lie ahead in the buffer, or the file ends. */
mb_status mb_source_fill(mb_source *source, size_t wanted);

/* Shows at least `wanted` bytes, or all that are left. */
static inline mb_status mb_source_peek(mb_source *source, size_t wanted, mb_text *bytes) {
    if (source->end - source->next < wanted) MB_TRY(mb_source_fill(source, wanted));
    *bytes = (mb_text){source->buffer + source->next, source->end - source->next};
    return MB_OK;
}

/* The size of a pipe too, which is read to its end for that. */
mb_status mb_source_size(mb_source *source, uint64_t *size);

/* The offset must be within the file, and in a pipe among the bytes seen. */
mb_status mb_source_seek(mb_source *source, uint64_t offset);

/* Fails unless `count` items of `size` bytes are left; `what` names them. */
mb_status mb_source_expect(mb_source *source, uint64_t count, uint64_t size, const char *what);

/* As mb_source_expect, and passes over them. */
mb_status mb_source_skip(mb_source *source, uint64_t count, uint64_t size, const char *what);

/* These mark what they take. At the end of the file its `start` is NULL. */
mb_status mb_source_line(mb_source *source, mb_text *line);
mb_status mb_source_filled_line(mb_source *source, mb_text *line); /* skips blank lines; trims */
mb_status mb_source_word(mb_source *source, mb_text *word);

/* The number of the mark's line, from 1. Counting only on request spares the readers the work. */
mb_status mb_source_find_line(mb_source *source, uint64_t *line);

/* Fails because the line at the mark is longer than MB_MAX_LINE. */
mb_status mb_source_refuse_line(mb_source *source);

MB_PRINTF_LIKE(3)
void mb_source_describe(mb_source *source, mb_status status, const char *format, ...);

/* As MB_FAIL, with the file's name and the mark's place in front. */
#define MB_FAIL_AT(source, status, ...) (mb_source_describe(source, status, __VA_ARGS__), (status))
#define MB_BAD_FILE(source, ...) MB_FAIL_AT(source, MB_ERROR_FORMAT, __VA_ARGS__)

#endif
