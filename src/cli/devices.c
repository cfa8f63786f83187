#include "cli/commands.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_DEVICES = 64 };

mb_status command_devices(const app_request *request, mb_error *error) {
    static const char *const types[] = {[MB_DEVICE_DISCRETE] = "discrete GPU",
                                        [MB_DEVICE_INTEGRATED] = "integrated GPU",
                                        [MB_DEVICE_OTHER] = "other",
                                        [MB_DEVICE_SOFTWARE] = "software"};
    for (size_t i = 0; i < request->option_count; i++)
        note(request->console, "--%s has no effect on the list of devices",
             request->options[i].key);
    if (request->output) note(request->console, "--output has no effect on the list of devices");
    mb_device_info devices[MOST_DEVICES];
    size_t count = 0;
    TRY(mb_list_devices(devices, MOST_DEVICES, &count, error));
    for (size_t i = 0; i < count; i++) {
        const mb_device_info *device = &devices[i];
        printf("%zu: %s; %s, Vulkan %" PRIu32 ".%" PRIu32 ", %" PRIu64 " MiB\n", i, device->name,
               types[device->type], device->vulkan_major, device->vulkan_minor,
               device->memory_bytes >> 20);
    }
    return MB_OK;
}
