#include "app/progress.h"
#include "app/system.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "core/error.h"

#include <metaballs/sample.h>
#include <stdlib.h>
#include <string.h>

static mb_status read_places(const app_settings *settings, int dims, mb_points *places,
                             mb_error *error) {
    mb_reader *reader = NULL;
    MB_TRY(mb_reader_open(settings->at, NULL, &reader, error));
    const mb_status status = mb_reader_read(reader, 0, places, error);
    mb_reader_close(reader);
    if (status != MB_OK || places->count == 0 || places->dims == dims) return status;
    return MB_FAIL(error, MB_ERROR_FORMAT,
                   "%s: the points have %d dimensions, but the balls have %d", settings->at,
                   places->dims, dims);
}

static bool show_progress(void *bar, double fraction) {
    progress_show(bar, fraction);
    return true;
}

static mb_status print_values(const app_job *job, const mb_points *places, mb_output *output,
                              mb_error *error) {
    const mb_points *balls = &job->document->points;
    float *values = malloc((places->count + 1) * sizeof *values);
    if (!values) return MB_FAIL_MEMORY(error);
    app_progress progress = progress_begin(&job->document->settings, "sampling");
    const mb_sample_desc desc = {.field = job->document->field,
                                 .dims = balls->dims,
                                 .ball_count = balls->count,
                                 .centres = balls->positions,
                                 .radii = balls->radii,
                                 .weights = balls->weights,
                                 .point_count = places->count,
                                 .points = places->positions,
                                 .progress = show_progress,
                                 .user = &progress};
    const mb_status status = mb_sample(job->context, &desc, values, error);
    progress_end(&progress);
    for (size_t i = 0; i < places->count && status == MB_OK; i++) {
        mb_output_float(output, values[i]);
        mb_output_text(output, "\n");
    }
    free(values);
    return status;
}

static mb_status sample(app_job *job, mb_points *places, mb_output **output, mb_error *error) {
    const app_document *document = job->document;
    MB_TRY(read_places(&document->settings, document->points.dims, places, error));
    MB_TRY(output_begin(&job->outputs, document->settings.start, output, error));
    MB_TRY(job_open_device(job, error));
    MB_TRY(job_load_frame(job, document->settings.start, false, error));
    return print_values(job, places, *output, error);
}

mb_status command_sample(const app_settings *settings, mb_error *error) {
    if (!settings->at) return MB_FAIL(error, MB_ERROR_ARGUMENT, "sample needs --at POINTS.csv");
    if (strcmp(settings->at, "-") == 0 && settings->input_count > 0 &&
        strcmp(settings->inputs[0], "-") == 0)
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the balls and the points cannot both come from standard input");
    app_job job;
    mb_points places = {0};
    mb_output *output = NULL;
    mb_status status = job_open(settings, (mb_use){.purpose = MB_PURPOSE_SAMPLES}, &job, error);
    if (status == MB_OK) status = sample(&job, &places, &output, error);
    mb_points_free(&places);
    job_close(&job);
    return guarded_output_finish(output, status, error);
}
