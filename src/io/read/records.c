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

static double decode_half(const char *bytes, bool big_endian) {
    const int bits = (uint8_t)bytes[!big_endian] << 8 | (uint8_t)bytes[big_endian];
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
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
    else if (type.size == sizeof(double))
        for (size_t i = 0; i < count; i++) values[i] = decode_double(bytes + i * step, swap);
    else
        for (size_t i = 0; i < count; i++) values[i] = decode_half(bytes + i * step, big_endian);
}

double mb_decode(const char *bytes, mb_type type, bool big_endian) {
    double value;
    decode_run(bytes, 0, type, big_endian, &value, 1);
    return value;
}

/* NumPy pads a name with NULs, and gives each letter of a str four bytes. */
static mb_status collect_names(mb_reader *reader, const mb_column *column, size_t index,
                               const char *bytes, size_t step, size_t count) {
    for (size_t i = 0; i < count; i++, bytes += step) {
        char name[MB_NAME_SIZE];
        size_t length = 0;
        for (size_t k = 0; k < column->type.size && length < sizeof name; k++)
            if (bytes[k]) name[length++] = bytes[k];
        MB_TRY(mb_collect_text(reader, column, index + i, (mb_text){name, length}));
    }
    return MB_OK;
}

/* At most BATCH records, `step` bytes apart. `in_file` if they stand at the source's offset. */
static mb_status collect_batch(mb_reader *reader, mb_records records, size_t index,
                               const char *bytes, size_t step, bool in_file) {
    const size_t count = (size_t)records.count;
    for (size_t i = 0, offset = 0; i < records.width; i++) {
        const mb_column *column = &reader->columns.items[records.first + i];
        const char *first = bytes + offset;
        if (in_file) reader->source.mark = mb_source_offset(&reader->source) + offset;
        offset += column->type.size;
        if (!mb_column_is_used(column)) continue;
        if (column->type.kind == 's') {
            MB_TRY(collect_names(reader, column, index, first, step, count));
            continue;
        }
        double values[BATCH];
        decode_run(first, step, column->type, records.big_endian, values, count);
        MB_TRY(mb_collect(reader, column, index, values, count, in_file ? step : 0));
    }
    return MB_OK;
}

mb_status mb_collect_records(mb_reader *reader, mb_records records, size_t index,
                             const char *bytes) {
    const size_t step = record_size(reader, records) + records.gap;
    mb_records part = records;
    for (size_t done = 0; done < records.count; done += BATCH) {
        part.count = MB_MIN(BATCH, records.count - done);
        MB_TRY(collect_batch(reader, part, index + done, bytes + done * step, step, false));
    }
    return MB_OK;
}

mb_status mb_read_records(mb_reader *reader, mb_records records, size_t index) {
    mb_source *source = &reader->source;
    const size_t size = record_size(reader, records);
    if (!size) return MB_OK;
    const size_t step = size + records.gap;
    const size_t batch = MB_CLAMP(BATCH_BYTES / step, 1, BATCH);
    mb_records part = records;
    for (size_t done = 0; done < records.count; done += batch) {
        if (done && records.gap) MB_TRY(mb_source_skip(source, records.gap, 1, "bytes"));
        part.count = MB_MIN(batch, records.count - done);
        const size_t length = (size_t)part.count * step - records.gap;
        mb_text bytes;
        MB_TRY(mb_source_peek(source, length, &bytes));
        source->mark = mb_source_offset(source) + bytes.length;
        if (bytes.length < length) return MB_BAD_FILE(source, "the file is cut off");
        MB_TRY(collect_batch(reader, part, index + done, bytes.start, step, true));
        mb_source_take(source, length);
    }
    return MB_OK;
}
