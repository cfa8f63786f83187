/* render to .svg. */
#include "app/progress.h"
#include "app/system.h"
#include "cli/render.h"
#include "core/error.h"

#include <metaballs/svg.h>

typedef struct frame_progress {
    app_progress bar;
    uint64_t done, count;
    bool explained; /* an empty frame */
} frame_progress;

static bool show_progress(void *user, double fraction) {
    frame_progress *progress = user;
    progress_show(&progress->bar, ((double)progress->done + fraction) / (double)progress->count);
    return true;
}

static mb_status write_frame(app_job *job, uint64_t frame, frame_progress *progress,
                             mb_error *error) {
    app_document *document = job->document;
    MB_TRY(document_seek(document, frame, error));
    const mb_contours_desc desc = {.progress = show_progress, .user = progress};
    mb_contours contours;
    MB_TRY(mb_scene_contours(document->scene, &document->picture, &desc, &contours, error));
    mb_output *output = NULL;
    mb_status status = output_begin(&job->outputs, frame, &output, error);
    if (status == MB_OK) status = mb_write_svg(output, &contours, &document->picture, error);
    if (status == MB_OK && contours.count == 0 && !progress->explained) {
        progress->explained = true;
        status = document_explain_empty(document, error);
    }
    mb_contours_free(&contours);
    return guarded_output_finish(output, status, error);
}

mb_status render_vectors(app_job *job, mb_error *error) {
    app_document *document = job->document;
    if (mb_svg_check(&document->picture, error) != MB_OK) return error->status = MB_ERROR_ARGUMENT;
    MB_TRY(job_attach(job, error));
    MB_TRY(document_seek(document, document->run_start, error));
    frame_progress progress = {progress_begin(&document->settings, "tracing"),
                               .count = document->run_length};
    mb_status status = MB_OK;
    for (; progress.done < progress.count && status == MB_OK; progress.done++)
        status = write_frame(job, document->run_start + progress.done, &progress, error);
    progress_end(&progress.bar);
    return status;
}
