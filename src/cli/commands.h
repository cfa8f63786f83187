/* The commands, one a file. Each returns MB_ERROR_ARGUMENT for wrong usage, and prints no error. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/request.h"

mb_status command_render(const app_request *request, mb_error *error);
mb_status command_mesh(const app_request *request, mb_error *error);
mb_status command_sample(const app_request *request, mb_error *error);
mb_status command_dump(const app_request *request, mb_error *error);
mb_status command_info(const app_request *request, mb_error *error);
mb_status command_bench(const app_request *request, mb_error *error);
mb_status command_devices(const app_request *request, mb_error *error);

#endif
