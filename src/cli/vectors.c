/* render to .svg. */
#include "cli/render.h"
#include "program/guard.h"

#include <metaballs/svg.h>

typedef struct frame_progress {
    app_console *console;
    uint64_t done, count;
    bool explained; /* an empty frame */
} frame_progress;

static bool show_progress(void *user, double fraction) {
    frame_progress *progress = user;
    console_progress(progress->console, "tracing",
                     ((double)progress->done + fraction) / (double)progress->count);
    return true;
}

static mb_status write_frame(app_job *job, uint64_t frame, frame_progress *progress,
                             mb_error *error) {
    mb_document *document = job->document;
    TRY(mb_document_seek(document, frame, error));
    const mb_contours_desc desc = {.progress = show_progress, .user = progress};
    mb_contours contours;
    TRY(mb_scene_contours(document->scene, &document->picture, &desc, &contours, error));
    const char *names[MB_MAX_GROUPS] = {0};
    for (size_t i = 0; i < document->group_count; i++) names[i] = document->groups[i].name;
    contours.group_names = names;
    mb_output *output = NULL;
    mb_status status = output_begin(&job->outputs, frame, &output, error);
    if (status == MB_OK)
        status = mb_write_svg_with_legend(output, &contours, &document->picture, document->legend,
                                          error);
    if (status == MB_OK && contours.count == 0 && !progress->explained) {
        progress->explained = true;
        status = mb_document_explain_empty(document, error);
    }
    mb_contours_free(&contours);
    return guarded_output_finish(output, status, error);
}

mb_status render_vectors(app_job *job, mb_error *error) {
    mb_document *document = job->document;
    if (mb_svg_check(&document->picture, error) != MB_OK) return error->status = MB_ERROR_ARGUMENT;
    TRY(job_attach(job, error));
    TRY(mb_document_seek(document, document->run_start, error));
    frame_progress progress = {job->console, .count = document->run_length};
    mb_status status = MB_OK;
    for (; progress.done < progress.count && status == MB_OK; progress.done++)
        status = write_frame(job, document->run_start + progress.done, &progress, error);
    return status;
}
