#include "program/guard.h"

#include "program/basics.h"

#include <stdlib.h>
#include <string.h>

typedef struct guarded {
    struct guarded *next;
    const mb_output *output;
    char path[]; /* a copy, since it must outlast the commit */
} guarded;

/* Under the system's lock, which the clean-up takes and never gives back. */
static struct {
    guarded *outputs;
    const mb_process *process;
} guard;

static void clean_up(void) {
    mb_system_lock();
    if (guard.process) {
        mb_process_kill(guard.process);
        (void)mb_process_wait(guard.process);
        mb_process_release(guard.process);
    }
    for (const guarded *entry = guard.outputs; entry; entry = entry->next)
        mb_system_remove(entry->path);
    (void)fprintf(stderr, "%smetaballs: interrupted\n", mb_stderr_is_terminal() ? "\r\033[K" : "");
    (void)fflush(stderr);
}

mb_status guard_against_interruption(mb_error *error) {
    const int cause = mb_system_catch_interruptions(clean_up);
    if (!cause) return MB_OK;
    return FAIL(error, MB_ERROR_MEMORY, "cannot watch for Ctrl-C: %s", mb_system_reason(cause));
}

static mb_status create_and_list(const char *path, mb_output **output, mb_error *error) {
    TRY(mb_output_create(path, output, error));
    const char *temporary = mb_output_temporary_path(*output);
    if (!temporary) return MB_OK;
    const size_t size = strlen(temporary) + 1;
    guarded *entry = malloc(sizeof *entry + size);
    if (!entry) {
        mb_output_discard(*output);
        *output = NULL;
        return FAIL_MEMORY(error);
    }
    entry->next = guard.outputs;
    entry->output = *output;
    memcpy(entry->path, temporary, size);
    guard.outputs = entry;
    return MB_OK;
}

mb_status guarded_output_create(const char *path, mb_output **output, mb_error *error) {
    /* Opening a pipe waits for its reader, which must not hold up an interruption. */
    if (mb_system_is_pipe(path)) return mb_output_create(path, output, error);
    mb_system_lock();
    const mb_status status = create_and_list(path, output, error);
    mb_system_unlock();
    return status;
}

mb_status guarded_output_finish(mb_output *output, mb_status status, mb_error *error) {
    if (!output) return status;
    mb_system_lock();
    guarded *own = guard.outputs;
    while (own && own->output != output) own = own->next;
    if (own) own->output = NULL;
    mb_system_unlock();

    if (status == MB_OK)
        status = mb_output_commit(output, error);
    else
        mb_output_discard(output);

    mb_system_lock();
    guarded **link = &guard.outputs;
    while (*link != own) link = &(*link)->next;
    if (own) *link = own->next;
    mb_system_unlock();
    free(own);
    return status;
}

int guarded_process_start(const char *const *arguments, FILE *log, mb_process *process,
                          FILE **input) {
    mb_system_lock();
    const int cause = mb_process_start(arguments, log, process, input);
    if (!cause) guard.process = process;
    mb_system_unlock();
    return cause;
}

void guarded_process_release(const mb_process *process) {
    mb_system_lock();
    guard.process = NULL;
    mb_process_release(process);
    mb_system_unlock();
}
