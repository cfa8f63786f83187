/* A host with its own Vulkan device and its own compute simulation, host.comp. The library draws
 * the drops straight from the host's buffer into the host's image, with two frames in flight. Where
 * a game would composite and present each image, this one saves the last as host.ppm.
 *
 *     glslc -mfmt=c host.comp -o host.comp.inc
 *     cc host.c $(pkg-config --cflags --libs metaballs vulkan) && ./a.out */
#include <metaballs/embed.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 360, FRAMES = 60, IN_FLIGHT = 2 };
enum { DROPS = 512, DROP_BYTES = 48, GROUP_SIZE = 64 }; /* as in host.comp */

static const uint32_t simulation_code[] =
#include "host.comp.inc"
    ;

typedef struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
} buffer;

typedef struct game {
    mb_host host;
    buffer drops, screenshot;
    VkImage image;
    VkDeviceMemory image_memory;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool set_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline simulation;
    VkCommandPool command_pool;
    VkCommandBuffer commands[IN_FLIGHT];
    VkFence fences[IN_FLIGHT];
} game;

static mb_error error;

static void require(bool holds, const char *message) {
    if (holds) return;
    (void)fprintf(stderr, "host: %s\n", message);
    exit(EXIT_FAILURE);
}

#define VK(call) require((call) == VK_SUCCESS, #call " failed")
#define MB(call) require((call) == MB_OK, error.message)
#define INFO(type, name, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__})

/* ---- What any Vulkan program has ---- */

static void open_device(mb_host *host) {
    VK(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
                             .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO,
                                                      .apiVersion = VK_API_VERSION_1_1)),
                        NULL, &host->instance));
    MB(mb_host_choose_device(host, NULL, VK_NULL_HANDLE, &error));
    const VkDeviceQueueCreateInfo *queue = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                                .queueFamilyIndex = host->queue_family,
                                                .queueCount = 1, .pQueuePriorities = &(float){1});
    VK(vkCreateDevice(host->physical_device,
                      INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                           .pQueueCreateInfos = queue),
                      NULL, &host->device));
    vkGetDeviceQueue(host->device, host->queue_family, 0, &host->queue);
}

static VkDeviceMemory allocate(const mb_host *host, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(host->physical_device, &kinds);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || ~kinds.memoryTypes[type].propertyFlags & flags)
        require(++type < kinds.memoryTypeCount, "no memory type fits");
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VK(vkAllocateMemory(host->device,
                        INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO,
                             .allocationSize = needs.size, .memoryTypeIndex = type),
                        NULL, &memory));
    return memory;
}

static buffer create_buffer(const mb_host *host, VkDeviceSize size, VkBufferUsageFlags usage,
                            VkMemoryPropertyFlags flags) {
    buffer made;
    VK(vkCreateBuffer(host->device,
                      INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = size,
                           .usage = usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT),
                      NULL, &made.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(host->device, made.handle, &needs);
    made.memory = allocate(host, needs, flags);
    VK(vkBindBufferMemory(host->device, made.handle, made.memory, 0));
    return made;
}

static void create_resources(game *g) {
    VkDevice device = g->host.device;
    g->drops =
        create_buffer(&g->host, (VkDeviceSize)DROPS * DROP_BYTES,
                      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT,
                      VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    g->screenshot =
        create_buffer(&g->host, sizeof(mb_color) * WIDTH * HEIGHT, 0,
                      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkCreateImage(
        device,
        INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
             .format = VK_FORMAT_R8G8B8A8_SRGB, .extent = {WIDTH, HEIGHT, 1}, .mipLevels = 1,
             .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT,
             .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
        NULL, &g->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, g->image, &needs);
    g->image_memory = allocate(&g->host, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VK(vkBindImageMemory(device, g->image, g->image_memory, 0));
}

static void bind_drops(game *g) {
    VkDevice device = g->host.device;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VK(vkCreateDescriptorSetLayout(device,
                                   INFO(VkDescriptorSetLayoutCreateInfo,
                                        DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
                                        .pBindings = &binding),
                                   NULL, &g->set_layout));
    const VkDescriptorPoolSize size = {type, 1};
    VK(vkCreateDescriptorPool(device,
                              INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                                   .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size),
                              NULL, &g->set_pool));
    VK(vkAllocateDescriptorSets(device,
                                INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                     .descriptorPool = g->set_pool, .descriptorSetCount = 1,
                                     .pSetLayouts = &g->set_layout),
                                &g->set));
    const VkDescriptorBufferInfo range = {g->drops.handle, 0, VK_WHOLE_SIZE};
    vkUpdateDescriptorSets(device, 1,
                           INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = g->set,
                                .descriptorCount = 1, .descriptorType = type,
                                .pBufferInfo = &range),
                           0, NULL);
}

static void create_simulation(game *g) {
    VkDevice device = g->host.device;
    const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(uint32_t)};
    VK(vkCreatePipelineLayout(device,
                              INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                   .setLayoutCount = 1, .pSetLayouts = &g->set_layout,
                                   .pushConstantRangeCount = 1, .pPushConstantRanges = &push),
                              NULL, &g->layout));
    VkPipelineShaderStageCreateInfo *stage =
        INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
             .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main");
    VK(vkCreateShaderModule(device,
                            INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                 .codeSize = sizeof simulation_code, .pCode = simulation_code),
                            NULL, &stage->module));
    VK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1,
                                INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                     .stage = *stage, .layout = g->layout),
                                NULL, &g->simulation));
    vkDestroyShaderModule(device, stage->module, NULL);
}

static void create_frames(game *g) {
    VkDevice device = g->host.device;
    VK(vkCreateCommandPool(device,
                           INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                                .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                .queueFamilyIndex = g->host.queue_family),
                           NULL, &g->command_pool));
    VK(vkAllocateCommandBuffers(device,
                                INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandPool = g->command_pool,
                                     .commandBufferCount = IN_FLIGHT),
                                g->commands));
    for (int i = 0; i < IN_FLIGHT; i++)
        VK(vkCreateFence(
            device,
            INFO(VkFenceCreateInfo, FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT), NULL,
            &g->fences[i]));
}

static void destroy(game *g) {
    VkDevice device = g->host.device;
    for (int i = 0; i < IN_FLIGHT; i++) vkDestroyFence(device, g->fences[i], NULL);
    vkDestroyCommandPool(device, g->command_pool, NULL);
    vkDestroyPipeline(device, g->simulation, NULL);
    vkDestroyPipelineLayout(device, g->layout, NULL);
    vkDestroyDescriptorPool(device, g->set_pool, NULL);
    vkDestroyDescriptorSetLayout(device, g->set_layout, NULL);
    vkDestroyImage(device, g->image, NULL);
    vkDestroyBuffer(device, g->drops.handle, NULL);
    vkDestroyBuffer(device, g->screenshot.handle, NULL);
    vkFreeMemory(device, g->image_memory, NULL);
    vkFreeMemory(device, g->drops.memory, NULL);
    vkFreeMemory(device, g->screenshot.memory, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(g->host.instance, NULL);
}

static void after_transfer(VkCommandBuffer commands, VkPipelineStageFlags stage,
                           VkAccessFlags access) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, stage, 0, 1,
                         INFO(VkMemoryBarrier, MEMORY_BARRIER,
                              .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                              .dstAccessMask = access),
                         0, NULL, 0, NULL);
}

static void record_simulation(const game *g, VkCommandBuffer commands, uint32_t frame) {
    if (frame == 0) {
        /* A radius of 0 hides each drop until its turn comes. */
        vkCmdFillBuffer(commands, g->drops.handle, 0, VK_WHOLE_SIZE, 0);
        after_transfer(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
    }
    const VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
    vkCmdBindPipeline(commands, compute, g->simulation);
    vkCmdBindDescriptorSets(commands, compute, g->layout, 0, 1, &g->set, 0, NULL);
    vkCmdPushConstants(commands, g->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof frame, &frame);
    vkCmdDispatch(commands, DROPS / GROUP_SIZE, 1, 1);
}

static void record_screenshot(const game *g, VkCommandBuffer commands) {
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {WIDTH, HEIGHT, 1}};
    vkCmdCopyImageToBuffer(commands, g->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           g->screenshot.handle, 1, &all);
    after_transfer(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

static void save_screenshot(const game *g) {
    void *pixels = NULL;
    VK(vkMapMemory(g->host.device, g->screenshot.memory, 0, VK_WHOLE_SIZE, 0, &pixels));
    FILE *file = fopen("host.ppm", "wb");
    bool ok = file && fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT) > 0;
    for (int i = 0; ok && i < WIDTH * HEIGHT; i++) ok = fwrite((mb_color *)pixels + i, 3, 1, file);
    require(ok && fclose(file) == 0, "cannot write host.ppm");
    puts("wrote host.ppm");
}

/* ---- What metaballs adds ---- */

static void draw_frame(const game *g, mb_scene *scene, const mb_picture *picture, uint32_t frame) {
    VkCommandBuffer commands = g->commands[frame % IN_FLIGHT];
    VkFence fence = g->fences[frame % IN_FLIGHT];
    VK(vkWaitForFences(g->host.device, 1, &fence, VK_TRUE, UINT64_MAX));
    VK(vkResetFences(g->host.device, 1, &fence));
    VK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)));
    record_simulation(g, commands, frame);

    /* No barrier is needed before or after: mb_record brings its own. */
    const mb_target target = {.color = g->image,
                              .color_format = VK_FORMAT_R8G8B8A8_SRGB,
                              .final_layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    MB(mb_record(scene, commands, NULL, picture, &target, &error));

    if (frame == FRAMES - 1) record_screenshot(g, commands);
    VK(vkEndCommandBuffer(commands));
    VK(vkQueueSubmit(
        g->host.queue, 1,
        INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
        fence));
}

int main(void) {
    game g = {0};
    open_device(&g.host);
    create_resources(&g);
    bind_drops(&g);
    create_simulation(&g);
    create_frames(&g);

    mb_context *context = NULL;
    mb_scene *scene = NULL;
    const mb_picture picture = mb_picture_default(WIDTH, HEIGHT);
    const mb_ball_buffer drops = {.buffer = g.drops.handle,
                                  .stride = DROP_BYTES,
                                  .count = DROPS,
                                  .capacity = DROPS,
                                  .bounds = {{-4, -5, 0}, {4, 2, 0}},
                                  .min_radius = 0.03F,
                                  .max_radius = 0.06F};
    MB(mb_context_import(&g.host, &context, &error));
    MB(mb_scene_create(context, NULL, 0, &scene, &error));
    MB(mb_scene_use_buffer(scene, &drops, &error));
    MB(mb_prepare(scene, &picture, &error));

    for (uint32_t frame = 0; frame < FRAMES; frame++) draw_frame(&g, scene, &picture, frame);
    VK(vkQueueWaitIdle(g.host.queue));
    save_screenshot(&g);

    mb_scene_destroy(scene);
    mb_context_destroy(context);
    destroy(&g);
    return 0;
}
