#include "cli/bands.h"

#include "program/task.h"

#include <stdlib.h>

/* 2560x1440 still fits in one band. */
enum { BAND_PIXELS = 1 << 22 };

/* Levels of all channels together that nobody would see. */
enum { FAINTEST = 12 };

typedef struct band_lane {
    const band_writer *writer;
    row_band band;
    void *buffer;
    app_task *task;
    mb_status status;
    mb_error error;
} band_lane;

typedef struct band_pipeline {
    mb_document *document;
    const band_writer *writer;
    app_console *console;
    const char *label;
    uint64_t done, count; /* frames */
    uint32_t band_rows;
    bool shows;     /* something, in the frame so far */
    bool explained; /* an empty frame */
    void *spare;    /* the buffer that is rendered into; it is then swapped with a lane's */
    band_lane lanes[MOST_LANES];
} band_pipeline;

static void write_band(void *argument) {
    band_lane *lane = argument;
    lane->status = lane->writer->write(lane->writer->user, &lane->band, &lane->error);
}

/* Reports the lane's failure, unless there is an earlier one. */
static mb_status drain(band_lane *lane, mb_status earlier, mb_error *error) {
    task_wait(lane->task);
    lane->task = NULL;
    if (earlier != MB_OK) return earlier;
    if (lane->status != MB_OK) *error = lane->error;
    return lane->status;
}

/* Whether a colour differs visibly from the background, or a value from that of empty space. */
static bool shows_anything(const band_pipeline *pipeline, const row_band *band) {
    const mb_picture *picture = &pipeline->document->picture;
    const size_t count = band->size / BYTES_PER_PIXEL;
    const float *values = band->pixels;
    const mb_color *colors = band->pixels;
    mb_color empty = picture->background;
    if (picture->style == MB_STYLE_MASK) empty = (mb_color){.alpha = empty.alpha};
    if (picture->style == MB_STYLE_FIELD) empty = colors[0];
    for (size_t i = 0; i < count && pipeline->writer->values; i++)
        if (picture->dims == 3 ? isfinite(values[i]) : values[i] != 0) return true;
    for (size_t i = 0; i < count && !pipeline->writer->values; i++) {
        const int apart = abs(colors[i].red - empty.red) + abs(colors[i].green - empty.green) +
                          abs(colors[i].blue - empty.blue);
        if ((empty.alpha == 0 ? colors[i].alpha : apart) > FAINTEST) return true;
    }
    return false;
}

static mb_status probe(const band_pipeline *pipeline, const mb_picture *mask, row_band band,
                       bool *shows, mb_error *error) {
    const size_t count = (size_t)mask->width * band.row_count;
    mb_color *pixels = malloc(count * sizeof *pixels);
    if (!pixels) return FAIL_MEMORY(error);
    const mb_status status = mb_render_rows(pipeline->document->scene, mask, band.first_row,
                                            band.row_count, pixels, error);
    for (size_t i = 0; i < count && status == MB_OK; i++) *shows |= pixels[i].alpha > 0;
    free(pixels);
    return status;
}

/* Before a backdrop that is not even, only a mask tells. A tiny one mostly does. */
static mb_status look_by_mask(band_pipeline *pipeline, const row_band *band, mb_error *error) {
    mb_picture mask = pipeline->document->picture;
    mask.style = MB_STYLE_MASK;
    mask.group_styles = NULL;
    mask.background = (mb_color){0};
    mask.antialias = false;
    mb_picture tiny = mask;
    tiny.width = MAX(mask.width / 16, 1);
    tiny.height = MAX(mask.height / 16, 1);
    if (band->first_row == 0)
        TRY(probe(pipeline, &tiny, (row_band){.row_count = tiny.height}, &pipeline->shows, error));
    mask.antialias = pipeline->document->picture.antialias;
    return pipeline->shows ? MB_OK : probe(pipeline, &mask, *band, &pipeline->shows, error);
}

/* Says why the first empty frame is so. */
static mb_status watch_for_empty(band_pipeline *pipeline, const row_band *band, mb_error *error) {
    if (pipeline->explained) return MB_OK;
    pipeline->shows &= band->first_row > 0;
    if (pipeline->writer->values || pipeline->document->picture.backdrop == MB_BACKDROP_COLOR)
        pipeline->shows = pipeline->shows || shows_anything(pipeline, band);
    else if (!pipeline->shows)
        TRY(look_by_mask(pipeline, band, error));
    if (pipeline->shows || band->first_row + band->row_count < pipeline->document->picture.height)
        return MB_OK;
    pipeline->explained = true;
    return mb_document_explain_empty(pipeline->document, error);
}

static bool show_progress(void *user, double fraction) {
    const band_pipeline *pipeline = user;
    console_progress(pipeline->console, pipeline->label,
                     ((double)pipeline->done + fraction) / (double)pipeline->count);
    return true;
}

static mb_status render_band(band_pipeline *pipeline, row_band band, mb_error *error) {
    mb_picture watched = pipeline->document->picture;
    watched.progress = show_progress;
    watched.user = pipeline;
    const mb_picture *picture = &watched;
    mb_scene *scene = pipeline->document->scene;
    const size_t row_size = (size_t)picture->width * BYTES_PER_PIXEL;
    if (!pipeline->spare) pipeline->spare = malloc(row_size * pipeline->band_rows);
    void *buffer = pipeline->spare;
    if (!buffer) return FAIL_MEMORY(error);
    band.pixels = buffer;
    band.row_count = MIN(pipeline->band_rows, picture->height - band.first_row);
    band.size = row_size * band.row_count;
    TRY(pipeline->writer->values
            ? mb_render_values(scene, picture, band.first_row, band.row_count, buffer, error)
            : mb_render_rows(scene, picture, band.first_row, band.row_count, buffer, error));
    TRY(watch_for_empty(pipeline, &band, error));
    if (!pipeline->writer->values)
        mb_legend_draw(pipeline->document->legend, picture, band.first_row, band.row_count, buffer);
    band_lane *lane = &pipeline->lanes[band.lane];
    TRY(drain(lane, MB_OK, error));
    pipeline->spare = lane->buffer;
    lane->buffer = buffer;
    lane->band = band;
    lane->writer = pipeline->writer;
    lane->task = task_start(write_band, lane);
    return MB_OK;
}

mb_status render_bands(app_job *job, uint64_t first, uint64_t count, uint64_t stride,
                       const band_writer *writer, const char *label, mb_error *error) {
    mb_document *document = job->document;
    const uint32_t height = document->picture.height;
    band_pipeline pipeline = {document,
                              writer,
                              job->console,
                              label,
                              .count = count,
                              .explained = writer->previews,
                              .band_rows = MIN(height, BAND_PIXELS / document->picture.width)};
    const uint64_t bands = (height - 1) / pipeline.band_rows + 1;
    mb_status status = mb_document_seek(document, first, error);
    for (uint64_t i = 0; i < count * bands && status == MB_OK; i++) {
        console_progress(job->console, label, (double)i / (double)(count * bands));
        pipeline.done = i / bands;
        const row_band band = {.frame = first + pipeline.done * stride,
                               .first_row = (uint32_t)(i % bands) * pipeline.band_rows,
                               .lane = pipeline.done % writer->lanes};
        status = mb_document_seek(document, band.frame, error);
        if (status == MB_OK) status = render_band(&pipeline, band, error);
    }
    for (size_t i = 0; i < writer->lanes; i++) {
        status = drain(&pipeline.lanes[i], status, error);
        free(pipeline.lanes[i].buffer);
    }
    free(pipeline.spare);
    console_progress(job->console, label, 1);
    return status;
}
