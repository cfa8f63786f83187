/* The public reader: opening a file, and finding its frames. */
#include "io/read/reader.h"

#include "io/read/gzip.h"

#include <stdlib.h>

static size_t size_of(const char *string) {
    return string ? strlen(string) + 1 : 0;
}

static const char *keep(char **room, const char *string) {
    if (!string) return NULL;
    const char *kept = memcpy(*room, string, size_of(string));
    *room += size_of(string);
    return kept;
}

/* When the checkpoints run out every other one is dropped, so memory stays the same. */
static void add_frame(mb_frames *frames, uint64_t start) {
    if (frames->count == MB_CHECKPOINTS * frames->stride) {
        for (size_t i = 0; i < MB_CHECKPOINTS / 2; i++) frames->starts[i] = frames->starts[2 * i];
        frames->stride *= 2;
    }
    if (frames->count % frames->stride == 0) frames->starts[frames->count / frames->stride] = start;
    frames->count++;
}

static mb_status count_frames(mb_reader *reader) {
    mb_frames *frames = &reader->frames;
    frames->stride = 1;
    if (reader->format->open) MB_TRY(reader->format->open(reader));
    frames->starts[0] = frames->next_start = mb_source_offset(&reader->source);
    for (bool found = reader->format->skip; found;) {
        const uint64_t start = mb_source_offset(&reader->source);
        MB_TRY(reader->format->skip(reader, &found));
        if (found) add_frame(frames, start);
    }
    if (!frames->count) frames->count = 1;
    return MB_OK;
}

static mb_status seek_frame(mb_reader *reader, size_t frame) {
    const mb_frames *frames = &reader->frames;
    if (!reader->format->skip) return mb_source_seek(&reader->source, frames->starts[0]);
    size_t at = frame - frame % frames->stride;
    uint64_t start = frames->starts[frame / frames->stride];
    if (frames->next > at && frames->next <= frame) {
        at = frames->next;
        start = frames->next_start;
    }
    MB_TRY(mb_source_seek(&reader->source, start));
    for (bool found; at < frame; at++) MB_TRY(reader->format->skip(reader, &found));
    return MB_OK;
}

static mb_status read_frame_as(mb_reader *reader, size_t frame, double full_channel) {
    mb_points_free(&reader->points);
    mb_columns_clear(&reader->columns);
    reader->channels = (mb_channels){.full = full_channel};
    reader->has_nan = false;
    reader->frames.current = frame;
    reader->source.binary = false;
    reader->source.mark = MB_NOWHERE;
    MB_TRY(seek_frame(reader, frame));
    return reader->format->read(reader);
}

static double full_channel_of(mb_channels seen) {
    if (seen.guessed) return 255;
    if (seen.wide && seen.largest > 255) return 65535;
    return seen.fractions && seen.largest < 2 ? 1 : 255; /* rounding may pass 1 */
}

/* Some things show only once all values are read, and the frame is then read again. */
static mb_status read_values(mb_reader *reader, size_t frame) {
    free(reader->dropped);
    reader->dropped = NULL;
    reader->dropped_count = 0;
    reader->other_cells = false;
    MB_TRY(read_frame_as(reader, frame, 255));
    if (reader->other_cells) MB_TRY(read_frame_as(reader, frame, 255));
    const double full = full_channel_of(reader->channels);
    if (reader->has_nan) MB_TRY(mb_drop_no_returns(reader));
    const mb_points first = reader->points;
    if (reader->has_nan || full != 255) MB_TRY(read_frame_as(reader, frame, full));
    reader->points.no_returns = first.no_returns;
    if (reader->points.count == first.count) return MB_OK;
    return MB_BAD_FILE(&reader->source, "the file changed while it was read");
}

static bool is_from_dualsphysics(const mb_columns *columns) {
    for (size_t i = 0; i < columns->count; i++)
        if (mb_text_in(mb_text_of(columns->items[i].key), "idp rhop")) return true;
    return false;
}

static mb_status read_frame(mb_reader *reader, size_t frame) {
    MB_TRY(read_values(reader, frame));
    reader->frames.next = frame + 1;
    reader->frames.next_start = mb_source_offset(&reader->source);
    reader->source.mark = MB_NOWHERE;
    mb_points *points = &reader->points;
    if (is_from_dualsphysics(&reader->columns)) points->up = 'z';
    /* Normals are fractions, or at most 1. */
    const mb_channels *seen = &reader->channels;
    if (seen->guessed && (seen->fractions || seen->largest <= 1)) {
        free(points->colors);
        points->colors = NULL;
    }
    MB_TRY(mb_drop_unwanted(reader));
    MB_TRY(mb_assign_groups(reader));
    return mb_finish_points(reader);
}

static mb_status open_file(mb_reader *reader, const char *path) {
    const char *text = reader->columns.wanted.text;
    MB_TRY(text ? mb_source_open_text(&reader->source, text)
                : mb_source_open_unpacked(&reader->source, path));
    MB_TRY(mb_choose_format(&reader->source, &reader->format));
    MB_TRY(count_frames(reader));
    /* A scene's options may follow its balls. */
    reader->preloaded = reader->format == &mb_format_json;
    return reader->preloaded ? read_frame(reader, 0) : MB_OK;
}

mb_status mb_reader_open(const char *path, const mb_reader_desc *desc, mb_reader **reader,
                         mb_error *error) {
    MB_REQUIRE(error, reader);
    *reader = NULL;
    MB_REQUIRE(error, path);
    const mb_reader_desc wanted = desc ? *desc : (mb_reader_desc){0};
    MB_TRY(mb_columns_check_option(wanted.columns, error));
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    mb_reader *made = calloc(1, sizeof *made + size_of(name) + size_of(wanted.columns) +
                                    size_of(wanted.attribute) + size_of(wanted.attributes) +
                                    size_of(wanted.select) + size_of(wanted.group_by));
    if (!made) return MB_FAIL_MEMORY(error);
    char *room = made->strings;
    made->source.name = keep(&room, name);
    made->columns.wanted = wanted;
    made->columns.wanted.columns = keep(&room, wanted.columns);
    made->columns.wanted.attribute = keep(&room, wanted.attribute);
    made->columns.wanted.attributes = keep(&room, wanted.attributes);
    made->columns.wanted.select = keep(&room, wanted.select);
    made->columns.wanted.group_by = keep(&room, wanted.group_by);
    made->source.error = error;
    const mb_status status = open_file(made, path);
    if (status == MB_OK)
        *reader = made;
    else
        mb_reader_close(made);
    return status;
}

void mb_reader_close(mb_reader *reader) {
    if (!reader) return;
    mb_source_close(&reader->source);
    mb_points_free(&reader->points);
    mb_scene_options_free(&reader->scene);
    mb_columns_clear(&reader->columns);
    free(reader->columns.items);
    free(reader->dropped);
    if (reader->shared) reader->format->close(reader->shared);
    free(reader);
}

size_t mb_reader_frame_count(const mb_reader *reader) {
    return reader->frames.count;
}

const char *mb_reader_format(const mb_reader *reader) {
    return reader->format->name;
}

const char *mb_reader_attribute_names(mb_reader *reader) {
    reader->names = mb_columns_list(&reader->columns);
    return reader->names.text;
}

const mb_scene_options *mb_reader_scene_options(const mb_reader *reader) {
    return reader->is_scene ? &reader->scene : NULL;
}

mb_status mb_reader_read(mb_reader *reader, size_t frame, mb_points *points, mb_error *error) {
    MB_REQUIRE(error, points);
    *points = (mb_points){0};
    MB_REQUIRE(error, reader);
    if (frame >= reader->frames.count)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "%s has no frame %zu; its last is %zu",
                       reader->source.name, frame, reader->frames.count - 1);
    reader->source.error = error;
    const mb_status status = reader->preloaded ? MB_OK : read_frame(reader, frame);
    reader->preloaded = false;
    if (status == MB_OK)
        *points = reader->points;
    else
        mb_points_free(&reader->points);
    reader->points = (mb_points){0};
    return status;
}
