/* The files that a job writes. None takes the place of an input, or of another. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "cli/names.h"

typedef struct output_plan {
    const mb_document *document;
    const char *pattern; /* "-" without -o */
    bool numbered;       /* %d stands for the frame */
    bool named;          /* %s stands for the input */
    uint64_t count;
    struct input_file *inputs; /* sorted by identity */
    size_t input_count;
} output_plan;

/* Checks the names before anything is written. Free the plan whether or not this succeeds. */
mb_status outputs_plan(output_plan *plan, const app_request *request, mb_span span,
                       const mb_document *document, mb_error *error);

void outputs_free(output_plan *plan);

/* For a format that holds one frame: checks that each frame of the run exists and has a name, and
 * that the first can be written. */
mb_status outputs_check_frames(const output_plan *plan, mb_error *error);

/* The name for `frame`, to be freed. */
mb_status output_name(const output_plan *plan, uint64_t frame, char **name, mb_error *error);

/* Creates the output for `frame`. Ctrl-C removes it until guarded_output_finish. Safe on any
 * thread. */
mb_status output_begin(const output_plan *plan, uint64_t frame, mb_output **output,
                       mb_error *error);

#endif
