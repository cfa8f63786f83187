/* Opens and closes an mb_gpu. It starts zeroed, and needs mb_gpu_close after a failure too. */
#ifndef MB_GPU_LIFE_H
#define MB_GPU_LIFE_H

#include "gpu/device.h"

mb_status mb_gpu_open(mb_gpu *gpu, const char *device, mb_error *error);

/* `options` may be NULL. */
mb_status mb_gpu_import(mb_gpu *gpu, const mb_host *host, const mb_host_options *options,
                        mb_error *error);

void mb_gpu_close(mb_gpu *gpu);

#endif
