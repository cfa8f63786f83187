#include "engine/scene.h"
#include "gpu/life.h"

#include <stdlib.h>

const char *mb_version(void) {
    return MB_VERSION;
}

int mb_version_number(void) {
    return MB_VERSION_NUMBER;
}

static mb_status create(const mb_host *host, const mb_host_options *options, const char *device,
                        mb_context **context, mb_error *error) {
    mb_context *made = calloc(1, sizeof *made);
    if (!made) return MB_FAIL_MEMORY(error);
    const mb_status status = host ? mb_gpu_import(&made->gpu, host, options, error)
                                  : mb_gpu_open(&made->gpu, device, error);
    if (status == MB_OK)
        *context = made;
    else
        mb_context_destroy(made);
    return status;
}

mb_status mb_context_create(const mb_context_desc *desc, mb_context **context, mb_error *error) {
    MB_REQUIRE(error, context);
    *context = NULL;
    if (desc) MB_REQUIRE_UNRESERVED(error, desc);
    return create(NULL, NULL, desc ? desc->device : NULL, context, error);
}

mb_status mb_context_import(const mb_host *host, mb_context **context, mb_error *error) {
    return mb_context_import_with(host, NULL, context, error);
}

mb_status mb_context_import_with(const mb_host *host, const mb_host_options *options,
                                 mb_context **context, mb_error *error) {
    MB_REQUIRE(error, context);
    *context = NULL;
    MB_REQUIRE(error, host);
    MB_REQUIRE(error, host->instance);
    MB_REQUIRE(error, host->physical_device);
    MB_REQUIRE(error, host->device);
    MB_REQUIRE(error, host->queue);
    if (options) MB_REQUIRE_UNRESERVED(error, options);
    return create(host, options, NULL, context, error);
}

void mb_context_destroy(mb_context *context) {
    if (!context) return;
    mb_gpu_close(&context->gpu);
    free(context);
}

mb_device_info mb_context_device(const mb_context *context) {
    return context ? context->gpu.info : (mb_device_info){0};
}

uint64_t mb_context_peak_memory(const mb_context *context) {
    return context ? context->gpu.memory_peak : 0;
}
