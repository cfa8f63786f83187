#include "cli/job.h"

#include "program/task.h"

#include <stdlib.h>

/* A device that opens while the input is read. */
typedef struct device_request {
    const char *name;
    app_task *task;
    mb_context *context;
    mb_status status;
    mb_error error;
} device_request;

static mb_status open_device(const char *name, mb_context **context, mb_error *error) {
    return mb_context_create(&(mb_context_desc){.device = name}, context, error);
}

static void serve_request(void *argument) {
    device_request *opening = argument;
    opening->status = open_device(opening->name, &opening->context, &opening->error);
}

static void drop_request(app_job *job) {
    if (!job->opening) return;
    task_wait(job->opening->task);
    mb_context_destroy(job->opening->context);
    free(job->opening);
    job->opening = NULL;
}

mb_status job_open(const app_request *request, mb_use use, app_job *job, mb_error *error) {
    *job = (app_job){.console = request->console};
    if (use.purpose != MB_PURPOSE_BALLS && use.purpose != MB_PURPOSE_SCENE_FILE) {
        job->opening = calloc(1, sizeof *job->opening);
        if (!job->opening) return FAIL_MEMORY(error);
        job->opening->name = request_option(request, "device");
        job->opening->task = task_start(serve_request, job->opening);
    }
    const mb_document_desc desc = request_document(request, use);
    TRY(mb_document_open(&desc, &job->document, error));
    return outputs_plan(&job->outputs, request, use.span, job->document, error);
}

mb_status job_open_device(app_job *job, mb_error *error) {
    if (job->context) return MB_OK;
    const char *name = job->document->device;
    /* A scene file may have named another device. */
    if (job->opening && name && !job->opening->name) drop_request(job);
    device_request *opening = job->opening;
    if (!opening) return open_device(name, &job->context, error);
    task_wait(opening->task);
    const mb_status status = opening->status;
    if (status != MB_OK) *error = opening->error;
    job->context = opening->context;
    free(opening);
    job->opening = NULL;
    return status;
}

/* A run is told of an unused option at once. One frame can wait, so that an error stands alone. */
static bool is_long(const app_job *job) {
    return job->document->run_length > 1;
}

static void report_once(app_job *job) {
    if (job->reported) return;
    job->reported = true;
    mb_document_report(job->document);
    if (is_long(job)) mb_document_report_unused(job->document);
}

mb_status job_attach(app_job *job, mb_error *error) {
    TRY(job_open_device(job, error));
    TRY(mb_document_attach(job->document, job->context, error));
    report_once(job);
    return MB_OK;
}

mb_status job_load_frame(app_job *job, uint64_t frame, bool wants_scene, mb_error *error) {
    mb_document *document = job->document;
    const bool steps = frame > 0 && document->moves && document->takes_steps;
    wants_scene |= steps || document->motion.kind == MB_MOTION_LIQUID;
    if (wants_scene && !document->scene) TRY(job_attach(job, error));
    report_once(job);
    TRY(mb_document_seek(document, frame, error));
    return steps ? mb_document_read_back(document, error) : MB_OK;
}

mb_status job_close(app_job *job, mb_status status) {
    if (status == MB_OK && !is_long(job)) mb_document_report_unused(job->document);
    outputs_free(&job->outputs);
    mb_document_close(job->document);
    drop_request(job);
    mb_context_destroy(job->context);
    return status;
}
