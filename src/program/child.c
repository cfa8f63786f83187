#include "program/child.h"

#include "program/basics.h"
#include "program/guard.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct app_child {
    const char *name;
    mb_process process;
    FILE *input;
    FILE *log; /* a file, so that the child never waits for us to read */
    bool refused_input;
};

static void child_free(app_child *child) {
    if (child->log) (void)fclose(child->log);
    free(child);
}

mb_status child_start(const char *const *arguments, const char *advice, app_child **started,
                      mb_error *error) {
    app_child *child = malloc(sizeof *child);
    if (!child) return FAIL_MEMORY(error);
    const char *name = arguments[0];
    *child = (app_child){.name = name};
    int cause = mb_system_create_scratch(&child->log);
    const bool has_log = !cause;
    if (has_log)
        cause = guarded_process_start(arguments, child->log, &child->process, &child->input);
    if (!cause) {
        *started = child;
        return MB_OK;
    }
    child_free(child);
    if (has_log && cause == ENOENT)
        return FAIL(error, MB_ERROR_FILE, "%s is not installed, or not on the PATH: %s", name,
                    advice);
    return FAIL(error, MB_ERROR_FILE, "cannot %s %s: %s",
                has_log ? "start" : "make a temporary file for", name, mb_system_reason(cause));
}

bool child_write(app_child *child, const void *bytes, size_t size) {
    if (!child->refused_input) child->refused_input = fwrite(bytes, 1, size, child->input) != size;
    return !child->refused_input;
}

static int64_t child_wait(app_child *child) {
    (void)fclose(child->input);
    const int64_t end = mb_process_wait(&child->process);
    guarded_process_release(&child->process);
    return end;
}

mb_status child_finish(app_child *child, mb_error *error) {
    const int64_t end = child_wait(child);
    mb_status status = MB_OK;
    if (end != 0 || child->refused_input) {
        char message[512];
        if (mb_system_seek(child->log, 0) != 0 || !fgets(message, sizeof message, child->log))
            (void)snprintf(message, sizeof message, "it ended with %s %" PRId64,
                           end < 0 ? "signal" : "status", end < 0 ? -end : end);
        message[strcspn(message, "\r\n")] = '\0';
        status = FAIL(error, MB_ERROR_FILE, "%s failed: %s", child->name, message);
    }
    child_free(child);
    return status;
}

void child_abandon(app_child *child) {
    if (!child) return;
    mb_process_kill(&child->process);
    child_wait(child);
    child_free(child);
}
