#include "cli/outputs.h"

#include "program/guard.h"
#include "system/paths.h"
#include "system/system.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The names of a longer run are checked as they come, so that it starts without delay. */
enum { NAMES_CHECKED_AHEAD = 1 << 20 };

typedef struct input_file {
    mb_file_identity identity;
    const char *path;
    bool listed; /* by the index at `path` */
} input_file;

/* False unless this is a regular file. "-" stands for the stream. */
static bool identify_file(const char *path, FILE *stream, mb_file_identity *identity) {
    mb_file_stamp stamp;
    const mb_file_kind kind = strcmp(path, "-") == 0 ? mb_system_inspect_stream(stream, &stamp)
                                                     : mb_system_inspect(path, &stamp);
    *identity = stamp.identity;
    return kind == MB_FILE_REGULAR;
}

static int compare_identities(const void *a, const void *b) {
    return memcmp(a, b, sizeof(mb_file_identity));
}

/* What an index lists goes by the index's name in messages. */
typedef struct input_list {
    output_plan *plan;
    const char *path;
} input_list;

static mb_status add_file(void *user, const char *path, mb_error *error) {
    const input_list *list = user;
    output_plan *plan = list->plan;
    input_file file = {.path = list->path, .listed = path != list->path};
    if (!identify_file(path, stdin, &file.identity)) return MB_OK;
    if (!(plan->input_count & (plan->input_count - 1))) {
        input_file *inputs = realloc(plan->inputs, MAX(2 * plan->input_count, 1) * sizeof file);
        if (!inputs) return FAIL_MEMORY(error);
        plan->inputs = inputs;
    }
    plan->inputs[plan->input_count++] = file;
    return MB_OK;
}

static mb_status add_input(output_plan *plan, const char *path, mb_error *error) {
    if (!path) return MB_OK;
    input_list list = {plan, path};
    TRY(add_file(&list, path, error));
    return mb_list_parts(path, add_file, &list, error);
}

static mb_status list_inputs(output_plan *plan, const app_request *request, mb_error *error) {
    for (size_t i = 0; i < request->input_count; i++)
        TRY(add_input(plan, request->inputs[i], error));
    TRY(add_input(plan, request->at, error));
    for (size_t i = 0; mb_document_side_input(plan->document, i); i++)
        TRY(add_input(plan, mb_document_side_input(plan->document, i), error));
    if (plan->inputs)
        qsort(plan->inputs, plan->input_count, sizeof *plan->inputs, compare_identities);
    return MB_OK;
}

static mb_status check_is_no_input(const output_plan *plan, const char *name, mb_error *error) {
    mb_file_identity identity;
    if (!plan->inputs || !identify_file(name, stdout, &identity)) return MB_OK;
    const input_file *input = bsearch(&identity, plan->inputs, plan->input_count,
                                      sizeof *plan->inputs, compare_identities);
    if (!input) return MB_OK;
    return FAIL(error, MB_ERROR_ARGUMENT,
                "%s is the same file as %sthe input %s, which would be lost; choose another output",
                strcmp(name, "-") == 0 ? "standard output" : name,
                input->listed ? "a part of " : "",
                strcmp(input->path, "-") == 0 ? "on standard input" : input->path);
}

mb_status output_name(const output_plan *plan, uint64_t frame, char **name, mb_error *error) {
    const char *input = plan->named ? mb_document_input(plan->document, frame) : NULL;
    *name = name_expand(plan->pattern, input, plan->numbered, frame);
    if (!*name) return FAIL_MEMORY(error);
    const mb_status status = check_is_no_input(plan, *name, error);
    if (status == MB_OK) return MB_OK;
    free(*name);
    *name = NULL;
    return status;
}

static int compare_names(const void *a, const void *b) {
    return mb_compare_paths(*(char *const *)a, *(char *const *)b);
}

static mb_status check_all_differ(char **names, size_t count, mb_error *error) {
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 1; i < count; i++)
        if (mb_compare_paths(names[i - 1], names[i]) == 0)
            return FAIL(error, MB_ERROR_ARGUMENT,
                        "two frames would both be written to %s; add _%%04d to the output's name",
                        names[i]);
    return MB_OK;
}

static mb_status check_names(const output_plan *plan, mb_error *error) {
    const size_t count = MIN(plan->count, NAMES_CHECKED_AHEAD);
    char **names = calloc(count, sizeof *names);
    if (!names) return FAIL_MEMORY(error);
    mb_status status = MB_OK;
    for (size_t i = 0; i < count && status == MB_OK; i++)
        status = output_name(plan, plan->document->run_start + i, &names[i], error);
    if (status == MB_OK && name_takes_input(plan->pattern))
        status = check_all_differ(names, count, error);
    for (size_t i = 0; i < count; i++) free(names[i]);
    free(names);
    return status;
}

mb_status outputs_plan(output_plan *plan, const app_request *request, mb_span span,
                       const mb_document *document, mb_error *error) {
    const bool several = span == MB_SPAN_SERIES || span == MB_SPAN_INPUTS;
    *plan = (output_plan){.document = document,
                          .pattern = request->output ? request->output : "-",
                          .numbered = span != MB_SPAN_VIDEO,
                          .count = several ? document->run_length : 1};
    const char *first = mb_document_input(document, 0);
    plan->named = first && strcmp(first, "-") != 0;
    if (name_takes_input(plan->pattern) && !plan->named)
        note(request->console, "there is no input file, so %%s stays in the output's name");
    TRY(list_inputs(plan, request, error));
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
    TRY(output_name(plan, frame, &name, error));
    const mb_status status = guarded_output_create(name, output, error);
    free(name);
    return status;
}

static mb_status check_writable(const output_plan *plan, mb_error *error) {
    char *name = NULL;
    TRY(output_name(plan, plan->document->run_start, &name, error));
    mb_output *output = NULL;
    const mb_status status =
        mb_system_is_pipe(name) ? MB_OK : guarded_output_create(name, &output, error);
    (void)guarded_output_finish(output, MB_ERROR_CANCELLED, NULL);
    free(name);
    return status;
}

mb_status outputs_check_frames(const output_plan *plan, mb_error *error) {
    const mb_document *document = plan->document;
    if (document->run_length > plan->count) {
        const char *extension = strrchr(plan->pattern, '.');
        return FAIL(error, MB_ERROR_ARGUMENT,
                    "%" PRIu64 " frames need a numbered name, such as %.*s_%%04d%s",
                    document->run_length, (int)(extension - plan->pattern), plan->pattern,
                    extension);
    }
    return check_writable(plan, error);
}
