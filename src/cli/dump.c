#include "cli/commands.h"
#include "cli/job.h"
#include "program/guard.h"
#include "system/system.h"

#include <string.h>

enum { CSV, JSON };

/* Names such as /dev/stdout, and the shell's /dev/fd/63, have no extension to go by. */
static bool is_stream(const char *path) {
    if (!path || strcmp(path, "-") == 0) return true;
    return !strchr(path, '.') && (strncmp(path, "/dev/", 5) == 0 || mb_system_is_pipe(path));
}

static mb_status dump_frame(app_job *job, bool as_scene, uint64_t frame, mb_error *error) {
    const mb_document *document = job->document;
    mb_output *output = NULL;
    TRY(output_begin(&job->outputs, frame, &output, error));
    /* One frame of an animation does not tell its view, so the scene file must. */
    mb_status status = job_load_frame(job, frame, as_scene && document->frame_count > 1, error);
    if (status == MB_OK)
        status = as_scene ? mb_document_save(document, output, error)
                          : mb_write_csv(output, &document->points, error);
    return guarded_output_finish(output, status, error);
}

static mb_status dump(app_job *job, bool as_scene, mb_error *error) {
    const uint64_t count = job->outputs.count;
    if (name_span(job->outputs.pattern) != MB_SPAN_STILL)
        TRY(outputs_check_frames(&job->outputs, error));
    mb_status status = MB_OK;
    for (uint64_t done = 0; done < count && status == MB_OK; done++) {
        console_progress(job->console, "writing", (double)done / (double)count);
        status = dump_frame(job, as_scene, job->document->run_start + done, error);
    }
    return status;
}

mb_status command_dump(const app_request *request, mb_error *error) {
    static const char *const extensions[] = {".csv", ".json"};
    size_t format = CSV;
    if (!is_stream(request->output))
        TRY(output_format(request, extensions, LENGTH(extensions), &format, error));
    app_job job;
    const mb_use use = {.purpose = format == JSON ? MB_PURPOSE_SCENE_FILE : MB_PURPOSE_BALLS,
                        .span = name_span(request->output)};
    mb_status status = job_open(request, use, &job, error);
    if (status == MB_OK) status = dump(&job, format == JSON, error);
    return job_close(&job, status);
}
