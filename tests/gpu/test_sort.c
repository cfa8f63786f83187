#include "core/numbers.h"
#include "engine/scene.h"
#include "gpu/fixture.h"

#include <stdlib.h>

typedef struct sorting {
    mb_sort sort;
    mb_buffer pairs, starts;
    uint32_t count, max_key;
} sorting;

static void record_sort(mb_batch *batch, const void *job) {
    sorting *test = (sorting *)job;
    const VkBufferCopy all = {.size = (VkDeviceSize)test->count * 8};
    mb_sort_reserve(batch, &test->sort, test->count);
    mb_batch_copy(batch, &test->pairs, &test->sort.pairs[0], all);
    const mb_buffer *sorted =
        test->max_key == UINT32_MAX
            ? mb_sort_record(batch, &test->sort, test->count, test->max_key)
            : mb_sort_record_cells(batch, &test->sort, test->count, test->max_key, &test->starts);
    mb_batch_copy(batch, sorted, &test->pairs, all);
}

static void check_sort(mb_gpu *gpu, uint32_t count, uint32_t max_key) {
    sorting test = {.count = count, .max_key = max_key};
    assert_ok(mb_buffer_reserve(gpu, &test.pairs, (size_t)count * 8, MB_MEMORY_HOST, &error));
    assert_ok(mb_buffer_reserve(gpu, &test.starts, 400004, MB_MEMORY_HOST, &error));
    uint32_t(*pairs)[2] = test.pairs.mapped;
    uint32_t *keys = calloc(count + 1, sizeof *keys);
    uint64_t seed = count;
    for (uint32_t i = 0; i < count; i++) {
        pairs[i][0] = keys[i] = (uint32_t)random_between(&seed, 0, max_key + 1.0);
        if (i % 7 == 6) pairs[i][0] = keys[i] = keys[i / 2]; /* so that wide keys tie too */
        pairs[i][1] = i;
    }
    assert_ok(mb_gpu_run(gpu, record_sort, &test, NULL, &error));
    for (uint32_t i = 0; i < count; i++) {
        assert_true(pairs[i][1] < count && pairs[i][0] == keys[pairs[i][1]]);
        if (i > 0)
            assert_true(pairs[i - 1][0] < pairs[i][0] ||
                        (pairs[i - 1][0] == pairs[i][0] && pairs[i - 1][1] < pairs[i][1]));
    }
    const uint32_t *starts = test.starts.mapped;
    for (uint32_t key = 0, below = 0; key <= max_key && max_key < UINT32_MAX; key++) {
        while (below < count && pairs[below][0] < key) below++;
        assert_int_equal(starts[key], below);
    }
    free(keys);
    mb_buffer_release(gpu, &test.pairs);
    mb_buffer_release(gpu, &test.starts);
    mb_sort_release(gpu, &test.sort);
}

static void sorts_stably_with_either_tuning(void **state) {
    mb_gpu *gpu = &((test_device *)*state)->context->gpu;
    const uint32_t cases[][2] = {{0, 5},
                                 {1, 0},
                                 {77, 1},
                                 {1000, 100000},
                                 {65537, 300},
                                 {200001, 30000},
                                 {5003, UINT32_MAX},
                                 {0, UINT32_MAX},
                                 {1, UINT32_MAX},
                                 {2047, UINT32_MAX}};
    for (int tuning = 0; tuning < 2; tuning++) {
        gpu->tuning = (tuning ? mb_gpu_tuning : mb_software_tuning)(&gpu->driver);
        for (size_t i = 0; i < MB_LENGTH(cases); i++) check_sort(gpu, cases[i][0], cases[i][1]);
    }
}

static void a_planted_error_is_counted(void **state) {
    test_device *device = *state;
    if (getenv("METABALLS_TEST_VALIDATION")) skip();
    device->expects_messages = true;
    const VkFenceCreateInfo wrong_type = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    VkFence fence = VK_NULL_HANDLE;
    (void)vkCreateFence(device->host.device, &wrong_type, NULL, &fence);
    vkDestroyFence(device->host.device, fence, NULL);
    device->expects_messages = false;
    assert_int_not_equal(check_no_messages(state), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(sorts_stably_with_either_tuning),
                                       device_test(a_planted_error_is_counted)};
    return run_device_tests(tests);
}
