/* The commands, one a file. Each returns MB_ERROR_ARGUMENT for wrong usage, and prints no error. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "app/document.h"

mb_status command_view(const settings *settings, mb_error *error); /* in src/viewer */
mb_status command_render(const settings *settings, mb_error *error);
mb_status command_mesh(const settings *settings, mb_error *error);
mb_status command_sample(const settings *settings, mb_error *error);
mb_status command_dump(const settings *settings, mb_error *error);
mb_status command_bench(const settings *settings, mb_error *error);
mb_status command_devices(const settings *settings, mb_error *error);

#endif
