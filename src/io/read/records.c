/* Runs of binary records. */
#include "core/numbers.h"
#include "io/byte_order.h"
#include "io/read/reader.h"

enum { BATCH = 1024, BATCH_BYTES = 1 << 15 }; /* stays in the cache from column to column */

static size_t record_size(const mb_reader *reader, mb_records records) {
    size_t size = 0;
    for (size_t i = 0; i < records.width; i++)
        size += reader->columns.items[records.first + i].type.size;
    return size;
}

/* Compilers make one instruction of each of these. */
static inline uint32_t swap32(uint32_t bits) {
    return bits >> 24 | (bits >> 8 & 0xff00) | (bits << 8 & 0xff0000) | bits << 24;
}

static inline uint64_t swap64(uint64_t bits) {
    return (uint64_t)swap32((uint32_t)bits) << 32 | swap32((uint32_t)(bits >> 32));
}

static inline double decode_float(const char *bytes, bool swap) {
    union {
        uint32_t bits;
        float value;
    } number;
    memcpy(&number, bytes, sizeof number);
    if (swap) number.bits = swap32(number.bits);
    return number.value;
}

static inline double decode_double(const char *bytes, bool swap) {
    union {
        uint64_t bits;
        double value;
    } number;
    memcpy(&number, bytes, sizeof number);
    if (swap) number.bits = swap64(number.bits);
    return number.value;
}

static inline double decode_integer(const char *bytes, mb_type type, bool big_endian) {
    const size_t last = type.size - 1U;
    const bool negative = type.kind == 'i' && (uint8_t)bytes[big_endian ? 0 : last] >= 0x80;
    uint64_t bits = negative ? UINT64_MAX : 0;
    for (size_t i = 0; i <= last; i++) bits = bits << 8 | (uint8_t)bytes[big_endian ? i : last - i];
    return negative ? -(double)(0 - bits) : (double)bits;
}

static void decode_run(const char *bytes, size_t step, mb_type type, bool big_endian,
                       double *values, size_t count) {
    const bool swap = big_endian != mb_host_is_big_endian();
    if (type.kind != 'f')
        for (size_t i = 0; i < count; i++)
            values[i] = decode_integer(bytes + i * step, type, big_endian);
    else if (type.size == sizeof(float))
        for (size_t i = 0; i < count; i++) values[i] = decode_float(bytes + i * step, swap);
    else
        for (size_t i = 0; i < count; i++) values[i] = decode_double(bytes + i * step, swap);
}

double mb_decode(const char *bytes, mb_type type, bool big_endian) {
    double value;
    decode_run(bytes, 0, type, big_endian, &value, 1);
    return value;
}

mb_status mb_read_records(mb_reader *reader, mb_records records, size_t index) {
    mb_source *source = &reader->source;
    const size_t size = record_size(reader, records);
    if (!size) return MB_OK;
    const size_t batch = MB_CLAMP(BATCH_BYTES / size, 1, BATCH);
    for (size_t done = 0; done < records.count; done += batch) {
        const size_t count = (size_t)MB_MIN(batch, records.count - done);
        mb_text bytes;
        MB_TRY(mb_source_peek(source, count * size, &bytes));
        source->mark = mb_source_offset(source) + bytes.length;
        if (bytes.length < count * size) return MB_BAD_FILE(source, "the file is cut off");
        for (size_t i = 0, offset = 0; i < records.width; i++) {
            const mb_column *column = &reader->columns.items[records.first + i];
            if (mb_column_is_used(column)) {
                double values[BATCH];
                decode_run(bytes.start + offset, size, column->type, records.big_endian, values,
                           count);
                source->mark = mb_source_offset(source) + offset;
                MB_TRY(mb_collect(reader, column, index + done, values, count, size));
            }
            offset += column->type.size;
        }
        mb_source_take(source, count * size);
    }
    return MB_OK;
}
