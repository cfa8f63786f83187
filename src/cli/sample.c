#include "cli/commands.h"
#include "cli/job.h"
#include "program/guard.h"

#include <metaballs/sample.h>
#include <stdlib.h>
#include <string.h>

static mb_status read_places(const char *path, int dims, mb_points *places, mb_error *error) {
    mb_reader *reader = NULL;
    TRY(mb_reader_open(path, NULL, &reader, error));
    const mb_status status = mb_reader_read(reader, 0, places, error);
    mb_reader_close(reader);
    if (status == MB_OK && places->no_returns) /* the values would not match the rows */
        return FAIL(error, MB_ERROR_FORMAT, "%s: a point to sample at is nan", path);
    if (status != MB_OK || places->count == 0 || places->dims == dims) return status;
    return FAIL(error, MB_ERROR_FORMAT, "%s: the points have %d dimensions, but the balls have %d",
                path, places->dims, dims);
}

static bool show_progress(void *console, double fraction) {
    console_progress(console, "sampling", fraction);
    return true;
}

static mb_status print_values(const app_job *job, const mb_points *places, mb_output *output,
                              mb_error *error) {
    const mb_points *balls = &job->document->points;
    float *values = malloc((places->count + 1) * sizeof *values);
    if (!values) return FAIL_MEMORY(error);
    const mb_sample_desc desc = {.field = job->document->field,
                                 .dims = balls->dims,
                                 .ball_count = balls->count,
                                 .centres = balls->positions,
                                 .radii = balls->radii,
                                 .weights = balls->weights,
                                 .shapes = balls->shapes,
                                 .groups = balls->groups,
                                 .point_count = places->count,
                                 .points = places->positions,
                                 .progress = show_progress,
                                 .user = job->console};
    const mb_status status = mb_sample(job->context, &desc, values, error);
    console_progress(job->console, "sampling", 1);
    for (size_t i = 0; i < places->count && status == MB_OK; i++) {
        mb_output_float(output, values[i]);
        mb_output_text(output, "\n");
    }
    free(values);
    return status;
}

static mb_status sample(app_job *job, const char *path, mb_points *places, mb_output **output,
                        mb_error *error) {
    const mb_document *document = job->document;
    TRY(read_places(path, document->points.dims, places, error));
    TRY(output_begin(&job->outputs, document->run_start, output, error));
    TRY(job_open_device(job, error));
    TRY(job_load_frame(job, document->run_start, false, error));
    return print_values(job, places, *output, error);
}

mb_status command_sample(const app_request *request, mb_error *error) {
    if (!request->at) return FAIL(error, MB_ERROR_ARGUMENT, "sample needs --at POINTS.csv");
    if (strcmp(request->at, "-") == 0 && request->input_count > 0 &&
        strcmp(request->inputs[0], "-") == 0)
        return FAIL(error, MB_ERROR_ARGUMENT,
                    "the balls and the points cannot both come from standard input");
    app_job job;
    mb_points places = {0};
    mb_output *output = NULL;
    mb_status status = job_open(request, (mb_use){.purpose = MB_PURPOSE_SAMPLES}, &job, error);
    if (status == MB_OK) status = sample(&job, request->at, &places, &output, error);
    mb_points_free(&places);
    return job_close(&job, guarded_output_finish(output, status, error));
}
