/* Gathers a frame from the pieces of one or more of VTK's XML files. The first piece that has
 * points gives the columns. */
#include "io/read/vtk_xml.h"

#include "core/numbers.h"
#include "io/read/gzip.h"
#include "system/system.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct frame {
    mb_reader *reader;
    mb_vtk_array *arrays; /* that have columns, in their order; NULL before the first piece */
    size_t array_count;
    size_t file_count;
} frame;

typedef struct piece {
    mb_vtk_encoding encoding;
    const mb_xml_array *first, *end;
    size_t start; /* its first point */
} piece;

/* ---- Arrays ---- */

static mb_status read_text(mb_reader *reader, const mb_xml_array *found, mb_records records,
                           size_t start) {
    mb_source *source = &reader->source;
    const uint64_t count = records.count * records.width;
    bool closed = false;
    uint64_t done = 0;
    for (; !closed; done++) {
        mb_text word;
        MB_TRY(mb_source_word(source, &word));
        const char *tag = word.start ? memchr(word.start, '<', word.length) : NULL;
        if (tag) word.length = (size_t)(tag - word.start);
        closed = tag;
        if (!word.length) break;
        if (done == count && found->array.owner == MB_CONNECTIVITY) return MB_OK;
        if (done == count)
            return MB_BAD_FILE(source, "the array '%s' has more than its %" PRIu64 " values",
                               found->array.name, count);
        const mb_column *column = &reader->columns.items[records.first + done % records.width];
        MB_TRY(mb_collect_text(reader, column, start + (size_t)(done / records.width), word));
    }
    if (done == count) return MB_OK;
    return MB_BAD_FILE(source, "the array '%s' has %" PRIu64 " of its %" PRIu64 " values",
                       found->array.name, done, count);
}

static mb_status seek_values(mb_source *source, const mb_xml_array *found) {
    source->mark = MB_NOWHERE;
    source->binary = found->appended;
    uint64_t size;
    MB_TRY(mb_source_size(source, &size));
    if (found->array.offset >= size)
        return MB_BAD_FILE(source,
                           "the values of the array '%s' are missing, or past the file's end",
                           found->array.name);
    source->mark = found->array.offset;
    return mb_source_seek(source, found->array.offset);
}

static mb_status read_array(mb_reader *reader, const piece *part, const mb_xml_array *found,
                            size_t first_column) {
    const mb_records records = {first_column, (size_t)found->array.components, found->tuples,
                                part->encoding.big_endian, 0};
    for (size_t i = 0; i < records.width; i++)
        reader->columns.items[first_column + i].type = found->array.type;
    MB_TRY(seek_values(&reader->source, found));
    if (found->storage == MB_VTK_ASCII) return read_text(reader, found, records, part->start);
    const size_t size = (size_t)records.count * records.width * found->array.type.size;
    char *bytes;
    mb_status status = mb_vtk_read_binary(&reader->source, part->encoding, found, size, &bytes);
    if (status == MB_OK) status = mb_collect_records(reader, records, part->start, bytes);
    free(bytes);
    return status;
}

/* ---- Pieces ---- */

enum { POINTS, POINT_DATA, CONNECTIVITY, CELL_DATA };

static int rank_of(const mb_xml_array *found) {
    if (found->array.owner == MB_OF_POINTS) return found->is_points ? POINTS : POINT_DATA;
    return found->array.owner == MB_CONNECTIVITY ? CONNECTIVITY : CELL_DATA;
}

/* The cells' data is of use only with one connectivity. */
static mb_status begin_columns(frame *whole, const piece *part) {
    whole->arrays = calloc((size_t)(part->end - part->first), sizeof *whole->arrays);
    if (!whole->arrays) return MB_FAIL_MEMORY(whole->reader->source.error);
    size_t counts[CELL_DATA + 1] = {0};
    for (const mb_xml_array *found = part->first; found < part->end; found++)
        counts[rank_of(found)] += found->array.components > 0;
    const int last = counts[CONNECTIVITY] == 1 && counts[CELL_DATA] ? CELL_DATA : POINT_DATA;
    for (int rank = POINTS; rank <= last; rank++)
        for (const mb_xml_array *found = part->first; found < part->end; found++) {
            if (rank_of(found) != rank) continue;
            whole->arrays[whole->array_count] = found->array;
            MB_TRY(mb_vtk_add_columns(whole->reader, &whole->arrays[whole->array_count++]));
        }
    return mb_collect_begin(whole->reader, 0);
}

static const mb_xml_array *find_alike(const piece *part, const mb_vtk_array *wanted) {
    for (const mb_xml_array *found = part->first; found < part->end; found++)
        if (found->array.owner == wanted->owner && found->array.components == wanted->components &&
            !strcmp(found->array.name, wanted->name))
            return found;
    return NULL;
}

/* Before the points are allocated, sees that the file could hold their values. `claimed` sums those
 * of the file's pieces, which could all name the same bytes. */
static mb_status check_claim(frame *whole, const piece *part, uint64_t *claimed) {
    mb_source *source = &whole->reader->source;
    const bool packed = part->encoding.packing;
    for (size_t i = 0; i < whole->reader->columns.count; i++)
        if (mb_column_is_used(&whole->reader->columns.items[i])) *claimed += part->first->tuples;
    uint64_t size;
    MB_TRY(mb_source_size(source, &size));
    if (*claimed / (packed ? MB_BEST_RATIO : 1) > size)
        return MB_BAD_FILE(source, "the file is cut off: it cannot hold %" PRIu64 " points",
                           part->first->tuples);
    return mb_check_unpacked(source, size, *claimed * sizeof(float));
}

static mb_status read_piece(frame *whole, piece *part, uint64_t *claimed) {
    mb_reader *reader = whole->reader;
    reader->source.mark = MB_NOWHERE;
    if (!whole->arrays) MB_TRY(begin_columns(whole, part));
    MB_TRY(check_claim(whole, part, claimed));
    part->start = reader->points.count;
    MB_TRY(mb_collect_extend(reader, part->first->tuples));
    for (const mb_vtk_array *array = whole->arrays; array < whole->arrays + whole->array_count;
         array++) {
        if (!mb_vtk_is_used(reader, array)) continue;
        const mb_xml_array *found = find_alike(part, array);
        if (found) MB_TRY(read_array(reader, part, found, array->first));
        if (array->owner == MB_CONNECTIVITY) MB_TRY(mb_vtk_check_cells(reader, part->start));
        if (found || array->owner == MB_CONNECTIVITY || !strcmp(array->name, MB_GHOST_FLAGS))
            continue;
        reader->source.mark = MB_NOWHERE;
        return MB_BAD_FILE(&reader->source, "a piece lacks the array '%s', which the first has",
                           array->name);
    }
    return MB_OK;
}

static mb_status read_pieces(frame *whole, const mb_vtk_layout *layout) {
    uint64_t claimed = 0;
    for (size_t first = 0, end = 0; first < layout->array_count; first = end) {
        while (end < layout->array_count &&
               layout->arrays[end].piece == layout->arrays[first].piece)
            end++;
        piece part = {layout->encoding, layout->arrays + first, layout->arrays + end, 0};
        MB_TRY(read_piece(whole, &part, &claimed));
    }
    return MB_OK;
}

/* ---- Files ---- */

static mb_status read_file(frame *whole, mb_vtk_kind listed_by);

/* The linked file takes the source's place meanwhile, so that messages name it. */
static mb_status read_link(frame *whole, const char *path, mb_vtk_kind listed_by) {
    mb_source *source = &whole->reader->source;
    source->mark = MB_NOWHERE;
    if (++whole->file_count > MB_MAX_VTK_PARTS)
        return MB_FAIL_AT(source, MB_ERROR_LIMIT, "a frame has more than the limit of %d files",
                          MB_MAX_VTK_PARTS);
    if (!mb_system_is_file(path))
        return MB_FAIL_AT(source, MB_ERROR_FILE, "it lists %s, but there is no such file", path);
    const mb_source index = *source;
    *source = (mb_source){.name = path, .error = index.error};
    mb_status status = mb_source_open_unpacked(source, path);
    if (status == MB_OK) status = read_file(whole, listed_by);
    mb_source_close(source);
    *source = index;
    return status;
}

static mb_status read_file(frame *whole, mb_vtk_kind listed_by) {
    mb_source *source = &whole->reader->source;
    mb_vtk_layout layout;
    mb_status status = mb_vtk_read_layout(source, false, &layout);
    source->mark = MB_NOWHERE;
    if (status == MB_OK && layout.kind >= listed_by)
        status = MB_BAD_FILE(source, "an index is listed where a dataset should be");
    if (status == MB_OK) status = read_pieces(whole, &layout);
    for (size_t i = 0; i < layout.link_count && status == MB_OK; i++)
        status = read_link(whole, layout.links[i].path, layout.kind);
    mb_vtk_layout_free(&layout);
    return status;
}

/* ---- Series. Once the links are sorted, `order` is the number of each one's frame. ---- */

static int by_time(const void *a, const void *b) {
    const mb_vtk_link *left = a, *right = b;
    if (left->time != right->time) return left->time < right->time ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

static mb_status open_series(mb_reader *reader) {
    const uint64_t start = mb_source_offset(&reader->source);
    mb_vtk_layout *series = reader->shared = calloc(1, sizeof *series);
    if (!series) return MB_FAIL_MEMORY(reader->source.error);
    MB_TRY(mb_vtk_read_layout(&reader->source, true, series));
    mb_vtk_link *links = series->links;
    if (!links) return mb_source_seek(&reader->source, start);
    qsort(links, series->link_count, sizeof *links, by_time);
    for (size_t i = 0; i < series->link_count; i++) {
        reader->frames.count += !i || links[i].time != links[i - 1].time;
        links[i].order = reader->frames.count - 1;
    }
    return mb_source_seek(&reader->source, start);
}

static void close_series(void *series) {
    mb_vtk_layout_free(series);
    free(series);
}

static mb_status gather(frame *whole) {
    mb_reader *reader = whole->reader;
    const mb_vtk_layout *series = reader->shared;
    if (series->kind != MB_VTK_SERIES) MB_TRY(read_file(whole, MB_VTK_SERIES));
    const size_t wanted = reader->frames.current;
    for (size_t i = wanted; i < series->link_count && series->links[i].order <= wanted; i++)
        if (series->links[i].order == wanted)
            MB_TRY(read_link(whole, series->links[i].path, MB_VTK_SERIES));
    if (whole->arrays) return MB_OK;
    MB_TRY(mb_columns_add_array(&reader->columns, &reader->source, mb_text_of("Points"),
                                (mb_type){'f', 4}, 3));
    /* With no points there are no arrays for the user's names to fit. */
    const char *names = reader->columns.wanted.columns;
    reader->columns.wanted.columns = NULL;
    const mb_status status = mb_collect_begin(reader, 0);
    reader->columns.wanted.columns = names;
    return status;
}

static mb_status read_frame(mb_reader *reader) {
    frame whole = {.reader = reader};
    const mb_status status = gather(&whole);
    free(whole.arrays);
    return status;
}

const mb_format mb_format_vtk_xml = {
    .name = "VTK XML", .read = read_frame, .open = open_series, .close = close_series};
