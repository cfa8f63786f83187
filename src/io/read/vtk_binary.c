/* The binary arrays of VTK's XML files. Plain ones have their size, then their bytes. Packed ones
 * have the count of blocks, a block's size, the last one's, each one's packed size, then the
 * blocks. */
#include "core/numbers.h"
#include "io/read/gzip.h"
#include "io/read/vtk_xml.h"

#include <inttypes.h>
#include <lz4.h>
#include <stdlib.h>
#include <zlib.h>

enum { NO_DIGIT = 64 };

typedef struct stream {
    mb_source *source;
    mb_vtk_encoding encoding;
    const mb_xml_array *array;
    uint8_t digits[256]; /* of base64 */
    uint32_t bits;       /* the last `bit_count` are decoded, and not yet taken */
    int bit_count;
} stream;

static mb_status refuse(stream *from, const char *fault) {
    return MB_BAD_FILE(from->source, "the array '%s' %s", from->array->array.name, fault);
}

/* ---- Bytes ---- */

/* Returns how many groups of four digits gave three bytes each. */
static size_t decode_groups(const uint8_t *digits, const uint8_t *text, size_t count, char *bytes) {
    size_t done = 0;
    for (; done < count; done++, text += 4, bytes += 3) {
        const uint32_t a = digits[text[0]], b = digits[text[1]];
        const uint32_t c = digits[text[2]], d = digits[text[3]];
        if ((a | b | c | d) & NO_DIGIT) break;
        const uint32_t bits = a << 18 | b << 12 | c << 6 | d;
        bytes[0] = (char)(bits >> 16);
        bytes[1] = (char)(bits >> 8);
        bytes[2] = (char)bits;
    }
    return done;
}

/* Padding may stand in the middle, where a writer encoded the counts apart from the values. */
static mb_status take_base64(stream *from, char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        mb_text text;
        MB_TRY(mb_source_peek(from->source, 1, &text));
        if (!text.length || text.start[0] == '<') return refuse(from, "is cut off");
        const size_t most = from->bit_count ? 0 : MB_MIN(text.length / 4, (size - done) / 3);
        const size_t groups =
            decode_groups(from->digits, (const uint8_t *)text.start, most, bytes + done);
        done += 3 * groups;
        mb_source_take(from->source, groups ? 4 * groups : 1);
        if (groups || mb_is_space(text.start[0])) continue;
        const uint8_t digit = from->digits[(uint8_t)text.start[0]];
        if (digit == NO_DIGIT && text.start[0] != '=') return refuse(from, "is not base64");
        from->bits = from->bits << 6 | digit;
        from->bit_count = digit == NO_DIGIT ? 0 : from->bit_count + 6;
        if (from->bit_count < 8) continue;
        from->bit_count -= 8;
        bytes[done++] = (char)(from->bits >> from->bit_count);
    }
    return MB_OK;
}

static mb_status take(stream *from, char *bytes, size_t size) {
    if (from->array->storage == MB_VTK_BASE64) return take_base64(from, bytes, size);
    for (size_t done = 0; done < size;) {
        mb_text raw;
        MB_TRY(mb_source_peek(from->source, 1, &raw));
        if (!raw.length) return refuse(from, "is cut off");
        raw = mb_text_part(raw, 0, size - done);
        memcpy(bytes + done, raw.start, raw.length);
        mb_source_take(from->source, raw.length);
        done += raw.length;
    }
    return MB_OK;
}

static mb_status take_counts(stream *from, uint64_t *counts, size_t length) {
    const mb_type type = {'u', from->encoding.count_size};
    for (size_t i = 0; i < length; i++) {
        char bytes[8];
        MB_TRY(take(from, bytes, type.size));
        /* Small enough to be summed, and still past any file. */
        counts[i] = (uint64_t)fmin(mb_decode(bytes, type, from->encoding.big_endian), 0x1p40);
    }
    return MB_OK;
}

static mb_status allocate(stream *from, size_t size, char **bytes) {
    *bytes = malloc(size + 1);
    return *bytes ? MB_OK : MB_FAIL_MEMORY(from->source->error);
}

/* ---- Arrays ---- */

/* A connectivity may be longer: its cells then are not lone points, which its start shows. */
static mb_status check_size(stream *from, double stated, size_t size) {
    if (stated == (double)size ||
        (stated > (double)size && from->array->array.owner == MB_CONNECTIVITY))
        return MB_OK;
    return MB_BAD_FILE(from->source,
                       "the array '%s' has %.0f bytes, but %" PRIu64 " points need %zu; is a count "
                       "or an offset wrong?",
                       from->array->array.name, stated, from->array->tuples, size);
}

static mb_status read_plain(stream *from, size_t size, char **bytes) {
    uint64_t stated;
    MB_TRY(take_counts(from, &stated, 1));
    MB_TRY(check_size(from, (double)stated, size));
    MB_TRY(mb_source_expect(from->source, size, 1, "bytes of an array"));
    MB_TRY(allocate(from, size, bytes));
    return take(from, *bytes, size);
}

static mb_status unpack(stream *from, mb_text packed, char *bytes, size_t size) {
    bool whole;
    if (from->encoding.packing == MB_LZ4) {
        whole =
            MB_MAX(packed.length, size) <= LZ4_MAX_INPUT_SIZE &&
            LZ4_decompress_safe(packed.start, bytes, (int)packed.length, (int)size) == (int)size;
    } else {
        uLongf length = (uLongf)size;
        const int result =
            uncompress((Bytef *)bytes, &length, (const Bytef *)packed.start, (uLong)packed.length);
        if (result == Z_MEM_ERROR) return MB_FAIL_MEMORY(from->source->error);
        whole = result == Z_OK && length == size;
    }
    return whole ? MB_OK : refuse(from, "has a damaged block");
}

typedef struct blocks {
    size_t count, size, total;
    uint64_t *packed_sizes;
    char *packed; /* room for the largest */
} blocks;

static mb_status read_blocks(stream *from, blocks *parts, char **bytes) {
    MB_TRY(take_counts(from, parts->packed_sizes, parts->count));
    uint64_t sum = 0, largest = 0;
    for (size_t i = 0; i < parts->count; i++) {
        sum = MB_MIN(sum + parts->packed_sizes[i], UINT64_MAX / 2);
        largest = MB_MAX(largest, parts->packed_sizes[i]);
    }
    MB_TRY(mb_source_expect(from->source, sum, 1, "packed bytes"));
    if (parts->total / MB_BEST_RATIO > sum) return refuse(from, "has too few bytes for its size");
    MB_TRY(mb_check_unpacked(from->source, sum, parts->total));
    MB_TRY(allocate(from, (size_t)largest, &parts->packed));
    MB_TRY(allocate(from, parts->total, bytes));
    for (size_t i = 0; i < parts->count; i++) {
        const mb_text packed = {parts->packed, (size_t)parts->packed_sizes[i]};
        MB_TRY(take(from, parts->packed, packed.length));
        const size_t done = i * parts->size;
        MB_TRY(unpack(from, packed, *bytes + done, MB_MIN(parts->size, parts->total - done)));
    }
    return MB_OK;
}

static mb_status read_packed(stream *from, size_t size, char **bytes) {
    enum { COUNT, SIZE, LAST_SIZE };
    uint64_t head[3];
    MB_TRY(take_counts(from, head, 3));
    const uint64_t last = head[LAST_SIZE] ? MB_MIN(head[LAST_SIZE], head[SIZE]) : head[SIZE];
    const double total =
        head[COUNT] ? (double)(head[COUNT] - 1) * (double)head[SIZE] + (double)last : 0;
    MB_TRY(check_size(from, total, size));
    MB_TRY(mb_source_expect(from->source, head[COUNT], from->encoding.count_size, "blocks"));
    blocks parts = {(size_t)head[COUNT], (size_t)head[SIZE], (size_t)fmin(total, 0x1p62),
                    calloc((size_t)head[COUNT] + 1, sizeof(uint64_t)), NULL};
    if (!parts.packed_sizes) return MB_FAIL_MEMORY(from->source->error);
    const mb_status status = read_blocks(from, &parts, bytes);
    free(parts.packed_sizes);
    free(parts.packed);
    return status;
}

mb_status mb_vtk_read_binary(mb_source *source, mb_vtk_encoding encoding, const mb_xml_array *array,
                             size_t size, char **bytes) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    stream from = {source, encoding, array, {0}, 0, 0};
    memset(from.digits, NO_DIGIT, sizeof from.digits);
    for (int i = 0; i < NO_DIGIT; i++) from.digits[(uint8_t)alphabet[i]] = (uint8_t)i;
    *bytes = NULL;
    return encoding.packing ? read_packed(&from, size, bytes) : read_plain(&from, size, bytes);
}
