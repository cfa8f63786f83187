#include "app/system.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "core/error.h"
#include "viewer/viewer.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

#ifndef METABALLS_VIEWER
mb_status viewer_run(const app_settings *settings, mb_error *error) {
    (void)settings;
    return MB_FAIL(error, MB_ERROR_UNSUPPORTED,
                   "this build has no viewer; metaballs render -o FILE.png needs none");
}
#endif

static mb_status run_command(const app_settings *settings, mb_error *error) {
    static mb_status (*const commands[COMMAND_COUNT])(const app_settings *, mb_error *) = {
        [COMMAND_VIEW] = viewer_run,        [COMMAND_RENDER] = command_render,
        [COMMAND_MESH] = command_mesh,      [COMMAND_SAMPLE] = command_sample,
        [COMMAND_DUMP] = command_dump,      [COMMAND_BENCH] = command_bench,
        [COMMAND_DEVICES] = command_devices};
    for (option_id i = 0; i < OPTION_COUNT; i++)
        if (given(settings, i) && i != OPTION_QUIET &&
            (settings->command == COMMAND_DEVICES ||
             (i == OPTION_AT && settings->command != COMMAND_SAMPLE)))
            note(settings, "--%s has no effect: %s has no use for it", option_table[i].name,
                 command_table[settings->command].name);
    MB_TRY(guard_against_signals(error));
    return commands[settings->command](settings, error);
}

static mb_status run(int argc, char **argv, mb_error *error) {
    app_settings settings;
    MB_TRY(settings_parse(argc, argv, &settings, error));
    if (settings.help)
        print_help();
    else if (settings.version)
        printf("metaballs %s\n", mb_version());
    else
        MB_TRY(run_command(&settings, error));
    if (fflush(stdout) == 0 && !ferror(stdout)) return MB_OK;
    return MB_FAIL(error, MB_ERROR_FILE, "cannot write to standard output: %s", strerror(errno));
}

int main(int argc, char **argv) {
    mb_error error = {0};
    const mb_status status = run(argc, argv, &error);
    if (status == MB_OK) return EXIT_DONE;
    (void)fprintf(stderr, "metaballs: %s\n", error.message);
    return status == MB_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
}
