#include "cli/commands.h"
#include "cli/job.h"
#include "core/error.h"
#include "core/numbers.h"

#include <string.h>

enum { DUMP_CSV, DUMP_SCENE };

static mb_status dump(app_job *job, bool as_scene, mb_error *error) {
    const app_document *document = job->document;
    mb_output *output = NULL;
    MB_TRY(output_begin(&document->settings, document->settings.start, &output, error));
    /* One frame of an animation does not tell its view, so the scene file must. */
    mb_status status = job_load_start(job, as_scene && document->frame_count > 1, error);
    if (status == MB_OK)
        status = as_scene ? document_save(document, output, error)
                          : mb_write_csv(output, &document->points, error);
    return output_finish(output, status, error);
}

mb_status command_dump(const app_settings *settings, mb_error *error) {
    static const char *const extensions[] = {[DUMP_CSV] = ".csv", [DUMP_SCENE] = ".json"};
    size_t format = DUMP_CSV;
    if (settings->output && strcmp(settings->output, "-") != 0)
        MB_TRY(output_format(settings, extensions, MB_LENGTH(extensions), &format, error));
    app_job job;
    mb_status status = job_open(settings, false, &job, error);
    if (status == MB_OK) status = dump(&job, format == DUMP_SCENE, error);
    job_close(&job);
    return status;
}
