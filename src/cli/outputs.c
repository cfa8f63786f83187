#include "cli/outputs.h"

#include "app/run.h"
#include "app/system.h"
#include "core/error.h"
#include "core/numbers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The names of a longer run are checked as they come, so that it starts without delay. */
enum { NAMES_CHECKED_AHEAD = 1 << 20 };

typedef struct input_file {
    file_identity identity;
    const char *path;
} input_file;

static int compare_identities(const void *a, const void *b) {
    return memcmp(a, b, sizeof(file_identity));
}

static void add_input(output_plan *plan, const char *path) {
    input_file *file = &plan->inputs[plan->input_count];
    file->path = path;
    if (path && identify_file(path, false, &file->identity)) plan->input_count++;
}

static mb_status list_inputs(output_plan *plan, const app_settings *settings, mb_error *error) {
    plan->inputs = calloc(settings->input_count + 2, sizeof *plan->inputs);
    if (!plan->inputs) return MB_FAIL_MEMORY(error);
    for (size_t i = 0; i < settings->input_count; i++) add_input(plan, settings->inputs[i]);
    add_input(plan, settings->at);
    add_input(plan, settings->settings_file);
    qsort(plan->inputs, plan->input_count, sizeof *plan->inputs, compare_identities);
    return MB_OK;
}

static mb_status check_is_no_input(const output_plan *plan, const char *name, mb_error *error) {
    file_identity identity;
    if (!identify_file(name, true, &identity)) return MB_OK;
    const input_file *input = bsearch(&identity, plan->inputs, plan->input_count,
                                      sizeof *plan->inputs, compare_identities);
    if (!input) return MB_OK;
    return MB_FAIL(
        error, MB_ERROR_ARGUMENT,
        "%s is the same file as the input %s, which would be lost; choose another output",
        strcmp(name, "-") == 0 ? "standard output" : name,
        strcmp(input->path, "-") == 0 ? "on standard input" : input->path);
}

mb_status output_name(const output_plan *plan, uint64_t frame, char **name, mb_error *error) {
    const char *input = plan->named ? document_input(plan->document, frame) : NULL;
    *name = name_expand(plan->pattern, input, plan->numbered, frame);
    if (!*name) return MB_FAIL_MEMORY(error);
    const mb_status status = check_is_no_input(plan, *name, error);
    if (status == MB_OK) return MB_OK;
    free(*name);
    *name = NULL;
    return status;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static mb_status check_all_differ(char **names, size_t count, mb_error *error) {
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 1; i < count; i++)
        if (strcmp(names[i - 1], names[i]) == 0)
            return MB_FAIL(
                error, MB_ERROR_ARGUMENT,
                "two frames would both be written to %s; add _%%04d to the output's name",
                names[i]);
    return MB_OK;
}

static mb_status check_names(const output_plan *plan, mb_error *error) {
    const size_t count = MB_MIN(plan->count, NAMES_CHECKED_AHEAD);
    char **names = calloc(count, sizeof *names);
    if (!names) return MB_FAIL_MEMORY(error);
    mb_status status = MB_OK;
    for (size_t i = 0; i < count && status == MB_OK; i++)
        status = output_name(plan, plan->document->run_start + i, &names[i], error);
    if (status == MB_OK && name_takes_input(plan->pattern))
        status = check_all_differ(names, count, error);
    for (size_t i = 0; i < count; i++) free(names[i]);
    free(names);
    return status;
}

mb_status outputs_plan(output_plan *plan, const app_settings *settings,
                       const app_document *document, mb_error *error) {
    const mb_span span = settings->use.span;
    const bool several = span == MB_SPAN_SERIES || span == MB_SPAN_INPUTS;
    *plan = (output_plan){.document = document,
                          .pattern = settings->output ? settings->output : "-",
                          .numbered = span != MB_SPAN_VIDEO,
                          .count = several ? document->run_length : 1};
    const char *first = document_input(document, 0);
    plan->named = first && strcmp(first, "-") != 0;
    if (name_takes_input(plan->pattern) && !plan->named)
        note(settings, "there is no input file, so %%s stays in the output's name");
    MB_TRY(list_inputs(plan, settings, error));
    return plan->input_count > 0 || name_takes_input(plan->pattern) ? check_names(plan, error)
                                                                    : MB_OK;
}

void outputs_free(output_plan *plan) {
    free(plan->inputs);
}

mb_status output_begin(const output_plan *plan, uint64_t frame, mb_output **output,
                       mb_error *error) {
    *output = NULL;
    char *name = NULL;
    MB_TRY(output_name(plan, frame, &name, error));
    const mb_status status = guarded_output_create(name, output, error);
    free(name);
    return status;
}

static mb_status check_writable(const output_plan *plan, mb_error *error) {
    char *name = NULL;
    MB_TRY(output_name(plan, plan->document->run_start, &name, error));
    mb_output *output = NULL;
    const mb_status status =
        is_named_pipe(name) ? MB_OK : guarded_output_create(name, &output, error);
    (void)guarded_output_finish(output, MB_ERROR_CANCELLED, NULL);
    free(name);
    return status;
}

mb_status outputs_check_frames(const output_plan *plan, mb_error *error) {
    const app_document *document = plan->document;
    if (document->run_length > plan->count) {
        const char *extension = strrchr(plan->pattern, '.');
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "%" PRIu64 " frames need a numbered name, such as %.*s_%%04d%s",
                       document->run_length, (int)(extension - plan->pattern), plan->pattern,
                       extension);
    }
    MB_TRY(run_check_frames(document, document->run_start, document->run_length, error));
    return check_writable(plan, error);
}
