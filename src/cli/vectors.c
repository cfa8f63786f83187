/* render to .svg. */
#include "app/progress.h"
#include "cli/render.h"
#include "core/error.h"

#include <metaballs/svg.h>

typedef struct frame_progress {
    app_progress bar;
    uint64_t done, count;
} frame_progress;

static bool show_progress(void *user, double fraction) {
    frame_progress *progress = user;
    progress_show(&progress->bar, ((double)progress->done + fraction) / (double)progress->count);
    return true;
}

static mb_status write_frame(app_document *document, uint64_t frame, frame_progress *progress,
                             mb_error *error) {
    MB_TRY(document_seek(document, frame, error));
    const mb_contours_desc desc = {.progress = show_progress, .user = progress};
    mb_contours contours;
    MB_TRY(mb_scene_contours(document->scene, &document->picture, &desc, &contours, error));
    mb_output *output = NULL;
    mb_status status = output_begin(&document->settings, frame, &output, error);
    if (status == MB_OK) status = mb_write_svg(output, &contours, &document->picture, error);
    mb_contours_free(&contours);
    return output_finish(output, status, error);
}

mb_status render_vectors(app_job *job, frame_range range, mb_error *error) {
    app_document *document = job->document;
    if (mb_svg_check(&document->picture, error) != MB_OK) return error->status = MB_ERROR_ARGUMENT;
    MB_TRY(job_attach(job, error));
    MB_TRY(document_seek(document, range.first, error));
    frame_progress progress = {progress_begin(&document->settings, "tracing"), 0, range.count};
    mb_status status = MB_OK;
    for (; progress.done < range.count && status == MB_OK; progress.done++)
        status = write_frame(document, range.first + progress.done, &progress, error);
    progress_end(&progress.bar);
    return status;
}
