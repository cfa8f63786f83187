/* render to .png and .npy. */
#include "cli/bands.h"
#include "cli/render.h"
#include "program/guard.h"
#include "system/system.h"

typedef struct raster_file {
    mb_output *output;
    mb_png *png;
} raster_file;

typedef struct raster_run {
    const output_plan *outputs;
    const mb_picture *picture;
    render_format format;
    raster_file files[MOST_LANES];
} raster_run;

static mb_status close_file(raster_file *file, mb_status status, mb_error *error) {
    mb_png_destroy(file->png);
    status = guarded_output_finish(file->output, status, error);
    *file = (raster_file){0};
    return status;
}

static mb_status open_file(const raster_run *rasters, uint64_t frame, raster_file *file,
                           mb_error *error) {
    const uint32_t size[2] = {rasters->picture->width, rasters->picture->height};
    TRY(output_begin(rasters->outputs, frame, &file->output, error));
    if (rasters->format == FORMAT_PNG)
        return mb_png_create(file->output, size[0], size[1], &file->png, error);
    mb_write_npy_header(file->output, size[0], size[1]);
    return MB_OK;
}

static mb_status write_rows(void *user, const row_band *band, mb_error *error) {
    raster_run *rasters = user;
    raster_file *file = &rasters->files[band->lane];
    if (band->first_row == 0) TRY(open_file(rasters, band->frame, file, error));
    if (file->png)
        TRY(mb_png_write_rows(file->png, band->pixels, band->row_count, error));
    else
        mb_output_write(file->output, band->pixels, band->size);
    const bool last = band->first_row + band->row_count == rasters->picture->height;
    return last ? close_file(file, MB_OK, error) : mb_output_check(file->output, error);
}

mb_status render_rasters(app_job *job, render_format format, mb_error *error) {
    TRY(job_attach(job, error));
    raster_run rasters = {&job->outputs, &job->document->picture, .format = format};
    const size_t processors = mb_processor_count();
    const band_writer writer = {.values = format == FORMAT_NPY,
                                .lanes = MIN(processors, MOST_LANES),
                                .write = write_rows,
                                .user = &rasters};
    const mb_status status = render_bands(job, job->document->run_start, job->document->run_length,
                                          1, &writer, "rendering", error);
    for (size_t i = 0; i < writer.lanes; i++)
        (void)close_file(&rasters.files[i], MB_ERROR_CANCELLED, NULL);
    return status;
}
