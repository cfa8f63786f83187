/* What the commands without a window share: a document on a device, and the files that they
 * write. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "app/document.h"

typedef struct job {
    document *document;
    mb_context *context; /* NULL until job_attach */
    struct device_request *request;
} job;

/* Opens the document. With `wants_device`, the device starts up meanwhile. Call job_close whether
 * or not this succeeds. */
mb_status job_open(const settings *settings, bool wants_device, job *job, mb_error *error);

/* Opens the device and attaches the document to it. Check usage and the output before this. */
mb_status job_attach(job *job, mb_error *error);

void job_close(job *job);

/* Finds -o's extension, in any letter case, among `extensions` such as ".png". If it is not there,
 * or -o is missing, the usage error lists them. */
mb_status output_format(const settings *settings, const char *const *extensions, size_t count,
                        size_t *index, mb_error *error);

typedef struct frame_range {
    uint64_t first, count;
    bool numbered; /* -o has %d or %04d, and gets one file a frame */
} frame_range;

/* Applies --start, --frames and their defaults. Unless the output is a `video`, several frames need
 * a numbered name. It also finds a missing folder, or one that cannot be written. */
mb_status frame_range_choose(const document *document, bool video, frame_range *range,
                             mb_error *error);

/* Creates the output for `frame`. Ctrl-C removes it until output_finish. Safe on any thread. */
mb_status output_begin(const settings *settings, uint64_t frame, mb_output **output,
                       mb_error *error);

/* Commits the output if `status` is MB_OK, and else discards it. Returns the outcome of both.
 * `output` may be NULL after a failure. */
mb_status output_finish(mb_output *output, mb_status status, mb_error *error);

#endif
