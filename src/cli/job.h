/* What the commands without a window share: a document on a device. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/outputs.h"

typedef struct app_job {
    app_console *console;
    mb_document *document;
    output_plan outputs;
    mb_context *context; /* NULL until job_attach */
    struct device_request *opening;
    bool reported; /* the document's notes are printed */
} app_job;

/* Opens the document and plans the outputs. Where the purpose always needs a device, that starts up
 * meanwhile. Call job_close whether or not this succeeds. */
mb_status job_open(const app_request *request, mb_use use, app_job *job, mb_error *error);

/* Opens the device, for a command that needs no scene. */
mb_status job_open_device(app_job *job, mb_error *error);

/* Opens the device, attaches the document to it and prints its notes. Check usage and the output
 * before this. */
mb_status job_attach(app_job *job, mb_error *error);

/* Puts a frame into the document's `points`. Only steps and the check of a liquid need the device,
 * and balls that take no step keep their exact numbers. */
mb_status job_load_frame(app_job *job, uint64_t frame, bool wants_scene, mb_error *error);

/* Returns `status`, the outcome of the work. */
mb_status job_close(app_job *job, mb_status status);

#endif
