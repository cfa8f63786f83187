#include "cli/commands.h"
#include "cli/help.h"
#include "program/guard.h"
#include "system/system.h"
#include "viewer/viewer.h"

#include <errno.h>
#include <string.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

static mb_status command_view(const app_request *request, mb_error *error) {
#ifdef METABALLS_VIEWER
    const mb_document_desc desc = request_document(request, VIEWER_USE);
    return viewer_run(&desc, request->console, error);
#else
    (void)request;
    return FAIL(error, MB_ERROR_UNSUPPORTED,
                "this build has no viewer; metaballs render -o FILE.png needs none");
#endif
}

static mb_status run_command(const app_request *request, mb_error *error) {
    static mb_status (*const commands[COMMAND_COUNT])(const app_request *, mb_error *) = {
        [COMMAND_VIEW] = command_view, [COMMAND_RENDER] = command_render,
        [COMMAND_MESH] = command_mesh, [COMMAND_SAMPLE] = command_sample,
        [COMMAND_DUMP] = command_dump, [COMMAND_BENCH] = command_bench,
        [COMMAND_INFO] = command_info, [COMMAND_DEVICES] = command_devices};
    if (request->at && request->command != COMMAND_SAMPLE)
        note(request->console, "--at has no effect: it is for sample");
    TRY(guard_against_interruption(error));
    return commands[request->command](request, error);
}

static mb_status run(const app_request *request, mb_error *error) {
    if (request->help)
        print_help();
    else if (request->version)
        printf("metaballs %s\n", mb_version());
    else
        TRY(run_command(request, error));
    if (fflush(stdout) == 0 && !ferror(stdout)) return MB_OK;
    return FAIL(error, MB_ERROR_FILE, "cannot write to standard output: %s",
                mb_system_reason(errno));
}

int main(int argc, char **argv) {
    mb_error error = {0};
    app_console console = {0};
    app_request request = {0};
    mb_status status = MB_OK;
    if (mb_system_start_program(&argc, &argv) != 0) status = FAIL_MEMORY(&error);
    if (status == MB_OK) status = request_parse(argc, argv, &console, &request, &error);
    if (status == MB_OK) status = run(&request, &error);
    request_free(&request);
    console_progress(&console, "", 1);
    if (status == MB_OK) return EXIT_DONE;
    console_say(&console, error.message);
    if (request.command == COMMAND_VIEW && status != MB_ERROR_ARGUMENT) mb_system_keep_terminal();
    return status == MB_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
}
