#include "cli/job.h"

#include "app/system.h"
#include "core/error.h"

#include <stdlib.h>
#include <string.h>

/* A device that opens while the input is read. */
typedef struct device_request {
    char name[SETTING_TEXT_SIZE];
    app_task *task;
    mb_context *context;
    mb_status status;
    mb_error error;
} device_request;

static mb_status open_device(const char *name, mb_context **context, mb_error *error) {
    return mb_context_create(&(mb_context_desc){.device = *name ? name : NULL}, context, error);
}

static void serve_request(void *argument) {
    device_request *request = argument;
    request->status = open_device(request->name, &request->context, &request->error);
}

static void drop_request(app_job *job) {
    if (!job->request) return;
    task_wait(job->request->task);
    mb_context_destroy(job->request->context);
    free(job->request);
    job->request = NULL;
}

mb_status job_open(const app_settings *settings, mb_use use, app_job *job, mb_error *error) {
    *job = (app_job){0};
    if (use.purpose != MB_PURPOSE_BALLS && use.purpose != MB_PURPOSE_SCENE_FILE) {
        job->request = calloc(1, sizeof *job->request);
        if (!job->request) return MB_FAIL_MEMORY(error);
        memcpy(job->request->name, settings->device, sizeof settings->device);
        job->request->task = task_start(serve_request, job->request);
    }
    app_settings asked = *settings;
    asked.use = use;
    MB_TRY(document_open(&asked, &job->document, error));
    return outputs_plan(&job->outputs, &job->document->settings, job->document, error);
}

mb_status job_open_device(app_job *job, mb_error *error) {
    if (job->context) return MB_OK;
    const char *name = job->document->settings.device;
    /* A scene file may have named another device. */
    if (job->request && strcmp(job->request->name, name) != 0) drop_request(job);
    device_request *request = job->request;
    if (!request) return open_device(name, &job->context, error);
    task_wait(request->task);
    const mb_status status = request->status;
    if (status != MB_OK) *error = request->error;
    job->context = request->context;
    free(request);
    job->request = NULL;
    return status;
}

static void report_once(app_job *job) {
    if (!job->reported) document_report(job->document);
    job->reported = true;
}

mb_status job_attach(app_job *job, mb_error *error) {
    MB_TRY(job_open_device(job, error));
    MB_TRY(document_attach(job->document, job->context, error));
    report_once(job);
    return MB_OK;
}

mb_status job_load_frame(app_job *job, uint64_t frame, bool wants_scene, mb_error *error) {
    app_document *document = job->document;
    const bool steps = frame > 0 && document->moves && document_takes_steps(document);
    if ((steps || wants_scene) && !document->scene) MB_TRY(job_attach(job, error));
    report_once(job);
    MB_TRY(document_seek(document, frame, error));
    return steps ? document_read_back(document, error) : MB_OK;
}

void job_close(app_job *job) {
    outputs_free(&job->outputs);
    document_close(job->document);
    drop_request(job);
    mb_context_destroy(job->context);
}
