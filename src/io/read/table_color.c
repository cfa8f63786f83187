/* Finds the colours in a scanner's rows that have no header. After x y z they may have an
 * intensity, normals, a colour and an alpha, in an order that only the numbers tell. */
#include "core/numbers.h"
#include "io/read/table.h"

enum { MAX_WIDTH = 10, SAMPLE_BYTES = 1 << 18 };

typedef struct column_sample {
    bool other;    /* it has a value that is no whole number from 0 to 255 */
    bool varies;   /* from 255, which an alpha does not */
    double peak;   /* the largest value */
    double change; /* the sum of its differences from the column before */
} column_sample;

static void sample_row(const mb_fields *fields, size_t width, column_sample *samples) {
    double before = 0;
    for (size_t i = 3; i < width; i++) {
        double value;
        const char *mark;
        if (!mb_parse_decimal(fields->items[i], &value, &mark)) value = -1;
        if (isnan(value)) return;
        samples[i].other |= value < 0 || value > 255 || value != floor(value);
        samples[i].varies |= value != 255;
        samples[i].peak = MB_MAX(samples[i].peak, value);
        samples[i].change += fabs(value - before);
        before = value;
    }
}

/* 0 if the three cannot be a colour, 1 if they are only black so far, and else 2. */
static int likeness(const column_sample *first) {
    if (first[0].other || first[1].other || first[2].other) return 0;
    return first[0].peak > 1 || first[1].peak > 1 || first[2].peak > 1 ? 2 : 1;
}

/* Of four columns of bytes, whether the colour is the last three. An intensity follows the channels
 * less closely than they follow each other. */
static bool starts_with_intensity(const mb_table *table, const column_sample *first) {
    return table->counted || (first[3].varies && first[1].change > first[3].change);
}

mb_status mb_table_guess_color(mb_table *table) {
    mb_reader *reader = table->reader;
    const size_t width = reader->columns.count;
    if (width < 6 || width == 8 || width > MAX_WIDTH) return MB_OK;
    mb_text text;
    MB_TRY(mb_source_peek(&reader->source, SAMPLE_BYTES, &text));
    column_sample samples[MAX_WIDTH] = {{0}};
    for (text = mb_text_part(text, 0, SAMPLE_BYTES); text.length;) {
        const mb_text line = mb_next_item(&text, reader->source.newline);
        mb_split_fields(&table->fields, line, table->separator, reader->source.newline, NULL);
        if (table->fields.filled == width) sample_row(&table->fields, width, samples);
    }
    size_t best = 3;
    for (size_t first = 4; first + 3 <= width; first++) {
        const int gain = likeness(samples + first) - likeness(samples + best);
        const bool shifted = first == best + 1 && starts_with_intensity(table, samples + best);
        if (first % 3 <= width % 3 && (gain > 0 || (!gain && shifted))) best = first;
    }
    reader->channels.guessed = true;
    mb_columns_mark_color(&reader->columns, best);
    return MB_OK;
}
