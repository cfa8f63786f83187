/* A host lends the library its Vulkan functions, a lock and a cache. The functions here watch what
 * the library does with the queue and with memory, and give the device a small heap of its own. */
#include "engine/scene.h"
#include "gpu/host.h"
#include "gpu/jobs.h"
#include "gpu/pictures.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL_HEAP = 1 << 20, SMALL_TYPE = 0, PLAIN_TYPE = 1 };

static struct {
    int locks, submissions, waits, allocations, cached_pipelines;
    bool is_locked, has_small_heap;
    VkDeviceSize in_small_heap, in_plain_heap;
    VkPipelineCache cache;
} seen;

static void lock(void *user) {
    assert_ptr_equal(user, &seen);
    assert_false(seen.is_locked);
    seen.is_locked = true;
    seen.locks++;
}

static void unlock(void *user) {
    assert_ptr_equal(user, &seen);
    seen.is_locked = false;
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    assert_true(seen.is_locked);
    seen.submissions++;
    return vkQueueSubmit(queue, count, submits, fence);
}

static VkResult wait_idle(VkQueue queue) {
    assert_true(seen.is_locked);
    seen.waits++;
    return vkQueueWaitIdle(queue);
}

static VkResult wait(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                     uint64_t timeout) {
    assert_false(seen.is_locked);
    seen.waits++;
    return vkWaitForFences(device, count, fences, all, timeout);
}

static VkResult build(VkDevice device, VkPipelineCache cache, uint32_t count,
                      const VkComputePipelineCreateInfo *info, const VkAllocationCallbacks *hooks,
                      VkPipeline *made) {
    if (cache == seen.cache) __atomic_add_fetch(&seen.cached_pipelines, 1, __ATOMIC_RELAXED);
    return vkCreateComputePipelines(device, cache, count, info, hooks, made);
}

static void describe_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *memory) {
    vkGetPhysicalDeviceMemoryProperties(device, memory);
    if (!seen.has_small_heap) return;
    memory->memoryTypeCount = memory->memoryHeapCount = 2;
    memory->memoryHeaps[1] = (VkMemoryHeap){memory->memoryHeaps[0].size, 0};
    memory->memoryTypes[PLAIN_TYPE] = (VkMemoryType){
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 1};
    memory->memoryTypes[SMALL_TYPE] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
}

static void describe_needs(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs) {
    vkGetBufferMemoryRequirements(device, buffer, needs);
    if (seen.has_small_heap) needs->memoryTypeBits = 1 << SMALL_TYPE | 1 << PLAIN_TYPE;
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                         const VkAllocationCallbacks *hooks, VkDeviceMemory *memory) {
    VkMemoryAllocateInfo passed = *info;
    if (seen.has_small_heap) {
        const bool is_small = info->memoryTypeIndex == SMALL_TYPE;
        if (is_small && seen.in_small_heap + info->allocationSize > SMALL_HEAP)
            return VK_ERROR_OUT_OF_DEVICE_MEMORY;
        *(is_small ? &seen.in_small_heap : &seen.in_plain_heap) += info->allocationSize;
        passed.memoryTypeIndex = 0;
    }
    seen.allocations++;
    return vkAllocateMemory(device, &passed, hooks, memory);
}

static PFN_vkVoidFunction find(VkInstance instance, const char *name) {
    const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } own[] = {{"vkQueueSubmit", (PFN_vkVoidFunction)submit},
               {"vkQueueWaitIdle", (PFN_vkVoidFunction)wait_idle},
               {"vkWaitForFences", (PFN_vkVoidFunction)wait},
               {"vkCreateComputePipelines", (PFN_vkVoidFunction)build},
               {"vkGetPhysicalDeviceMemoryProperties", (PFN_vkVoidFunction)describe_memory},
               {"vkGetBufferMemoryRequirements", (PFN_vkVoidFunction)describe_needs},
               {"vkAllocateMemory", (PFN_vkVoidFunction)allocate}};
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        if (strcmp(name, own[i].name) == 0) return own[i].function;
    return vkGetInstanceProcAddr(instance, name);
}

static mb_context *borrow(void **state, bool has_small_heap) {
    const mb_host *host = &((test_device *)*state)->host;
    memset(&seen, 0, sizeof seen);
    seen.has_small_heap = has_small_heap;
    const VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    assert_int_equal(vkCreatePipelineCache(host->device, &info, NULL, &seen.cache), VK_SUCCESS);
    const mb_host_options options = {.get_instance_proc_addr = find,
                                     .lock_queue = lock,
                                     .unlock_queue = unlock,
                                     .user = &seen,
                                     .pipeline_cache = seen.cache};
    mb_context *context = NULL;
    assert_ok(mb_context_import_with(host, &options, &context, &error));
    return context;
}

static void give_back(void **state, mb_context *context) {
    mb_context_destroy(context);
    vkDestroyPipelineCache(((test_device *)*state)->host.device, seen.cache, NULL);
}

static double digest_on(mb_context *context, uint32_t side) {
    const mb_picture picture = pixel_picture(side, side);
    mb_ball *balls = scatter_balls(1, 20, &picture, 5, 20);
    job_run run = {.context = context, .balls = balls, .count = 20, .side = side};
    assert_ok(run_job(&test_jobs[0], &run, &error));
    mb_scene_destroy(run.scene);
    free(balls);
    return run.digest;
}

static void the_library_uses_what_it_is_lent(void **state) {
    mb_context *context = borrow(state, false);
    const double digest = digest_on(context, 32);
    assert_near(digest, digest_on(((test_device *)*state)->context, 32), 1e-3 * digest);
    assert_true(seen.submissions > 0 && seen.locks == seen.submissions);
    assert_true(seen.cached_pipelines > 0);
    assert_in_range(seen.allocations, 1, 3);
    give_back(state, context);
}

static void a_full_heap_spills_into_the_next(void **state) {
    /* Only a software driver has one kind of memory that can stand in for both. */
    if (mb_context_device(((test_device *)*state)->context).type != MB_DEVICE_SOFTWARE) skip();
    mb_context *context = borrow(state, true);
    const double digest = digest_on(context, 256);
    assert_near(digest, digest_on(((test_device *)*state)->context, 256), 1e-3 * digest);
    assert_true(seen.in_small_heap > 0 && seen.in_plain_heap > SMALL_HEAP);
    give_back(state, context);
}

static void memory_is_freed_behind_frames_without_a_wait(void **state) {
    mb_context *context = borrow(state, false);
    const mb_ball ball = {.position = {8, 8}, .radius = 5, .weight = 1};
    mb_scene *scene = NULL;
    assert_ok(mb_scene_create(context, &ball, 1, &scene, &error));
    uint64_t held_for_largest = 0;
    for (uint32_t side = 256; side <= 768; side += 64) {
        const mb_picture picture = pixel_picture(side, side);
        const host_frame frame =
            host_frame_create(&context->gpu.host, &picture, VK_FORMAT_R8G8B8A8_UNORM);
        assert_ok(mb_prepare(scene, &picture, &error));
        host_frame_draw(&frame, scene, &picture);
        host_frame_destroy(&frame);
        held_for_largest = context->gpu.memory_held;
    }
    assert_int_equal(seen.waits, 0);
    assert_in_range(held_for_largest, 1, 768 * 768 * 64);
    mb_scene_destroy(scene);
    give_back(state, context);
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(the_library_uses_what_it_is_lent),
                                       device_test(a_full_heap_spills_into_the_next),
                                       device_test(memory_is_freed_behind_frames_without_a_wait)};
    return run_device_tests(tests);
}
