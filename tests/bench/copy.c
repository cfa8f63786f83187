/* Prints how many milliseconds the device takes to copy the given number of bytes. */
#include "core/numbers.h"
#include "gpu/batch.h"
#include "gpu/life.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct copying {
    mb_buffer *buffers;
    VkDeviceSize bytes;
} copying;

static void record_copy(mb_batch *batch, const void *job) {
    const copying *copy = job;
    for (int i = 0; i < 2; i++) mb_batch_reserve(batch, &copy->buffers[i], copy->bytes);
    mb_batch_copy(batch, &copy->buffers[0], &copy->buffers[1], (VkBufferCopy){.size = copy->bytes});
}

int main(int count, char **words) {
    if (count != 2) return 2;
    mb_gpu gpu = {0};
    mb_buffer buffers[2] = {0};
    const copying copy = {buffers, strtoull(words[1], NULL, 10) / 4 * 4};
    mb_error error;
    mb_status status = mb_gpu_open(&gpu, NULL, &error);
    double least = INFINITY;
    for (int round = 0; round < 20 && status == MB_OK; round++) {
        mb_timing timing = {0};
        status = mb_gpu_run(&gpu, record_copy, &copy, &timing, &error);
        least = MB_MIN(least, timing.frame_ms);
    }
    for (int i = 0; i < 2; i++) mb_buffer_release(&gpu, &buffers[i]);
    mb_gpu_close(&gpu);
    if (status != MB_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return printf("%g\n", least) < 0;
}
