#include "viewer/fills.h"

#include "program/basics.h"

static const uint32_t vertex_code[] =
#include "rectangle.vert.inc"
    ;
static const uint32_t fragment_code[] =
#include "fill.frag.inc"
    ;

static const VkShaderStageFlags both_stages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

static VkResult create_set(viewer_fills *fills, VkDevice device) {
    const VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                         .magFilter = VK_FILTER_LINEAR,
                                         .minFilter = VK_FILTER_LINEAR,
                                         .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                         .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    VkResult result = vkCreateSampler(device, &sampler, NULL, &fills->sampler);
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL}};
    const VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = LENGTH(bindings),
        .pBindings = bindings};
    if (!result) result = vkCreateDescriptorSetLayout(device, &layout, NULL, &fills->set_layout);
    const VkDescriptorPoolSize sizes[] = {{bindings[0].descriptorType, 1},
                                          {bindings[1].descriptorType, 1}};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = LENGTH(sizes),
                                             .pPoolSizes = sizes};
    if (!result) result = vkCreateDescriptorPool(device, &pool, NULL, &fills->pool);
    const VkDescriptorSetAllocateInfo set = {.sType =
                                                 VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = fills->pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &fills->set_layout};
    return result ? result : vkAllocateDescriptorSets(device, &set, &fills->set);
}

static VkResult create_module(VkDevice device, const uint32_t *code, size_t size,
                              VkShaderModule *module) {
    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    return vkCreateShaderModule(device, &info, NULL, module);
}

/* The state that all fills share. */
static const VkVertexInputBindingDescription instances = {0, sizeof(rectangle),
                                                          VK_VERTEX_INPUT_RATE_INSTANCE};
static const VkVertexInputAttributeDescription attributes[] = {
    {0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(rectangle, left)},
    {1, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(rectangle, tint)}};
static const VkPipelineVertexInputStateCreateInfo vertex_input = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    .vertexBindingDescriptionCount = 1,
    .pVertexBindingDescriptions = &instances,
    .vertexAttributeDescriptionCount = LENGTH(attributes),
    .pVertexAttributeDescriptions = attributes};
static const VkPipelineInputAssemblyStateCreateInfo assembly = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
static const VkPipelineViewportStateCreateInfo viewports = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .scissorCount = 1};
static const VkPipelineRasterizationStateCreateInfo rasterization = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
static const VkPipelineMultisampleStateCreateInfo multisample = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
static const VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT,
                                                VK_DYNAMIC_STATE_SCISSOR};
static const VkPipelineDynamicStateCreateInfo dynamic = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = LENGTH(dynamic_states),
    .pDynamicStates = dynamic_states};

static VkResult create_pipeline(viewer_fills *fills, const viewer_swapchain *swapchain,
                                const VkShaderModule modules[2], uint32_t fill) {
    const uint32_t constants[] = {fill, swapchain_encodes_srgb(swapchain)};
    const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}};
    const VkSpecializationInfo specialization = {2, entries, sizeof constants, constants};
    const VkPipelineShaderStageCreateInfo stages[] = {
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .stage = VK_SHADER_STAGE_VERTEX_BIT,
         .module = modules[0],
         .pName = "main"},
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
         .module = modules[1],
         .pName = "main",
         .pSpecializationInfo = &specialization}};
    const VkPipelineColorBlendAttachmentState over = {
        .blendEnable = fill == FILL_TINT,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    const VkPipelineColorBlendStateCreateInfo blending = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &over};
    const VkGraphicsPipelineCreateInfo info = {.sType =
                                                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .stageCount = LENGTH(stages),
                                               .pStages = stages,
                                               .pVertexInputState = &vertex_input,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &viewports,
                                               .pRasterizationState = &rasterization,
                                               .pMultisampleState = &multisample,
                                               .pColorBlendState = &blending,
                                               .pDynamicState = &dynamic,
                                               .layout = fills->layout,
                                               .renderPass = swapchain->pass};
    return vkCreateGraphicsPipelines(swapchain->window->host.device, VK_NULL_HANDLE, 1, &info, NULL,
                                     &fills->pipelines[fill]);
}

VkResult fills_create(viewer_fills *fills, const viewer_swapchain *swapchain) {
    VkDevice device = swapchain->window->host.device;
    VkResult result = create_set(fills, device);
    const VkPushConstantRange sizes = {both_stages, 0, sizeof(fill_sizes)};
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &fills->set_layout,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &sizes};
    if (!result) result = vkCreatePipelineLayout(device, &layout, NULL, &fills->layout);
    VkShaderModule modules[2] = {VK_NULL_HANDLE, VK_NULL_HANDLE};
    if (!result) result = create_module(device, vertex_code, sizeof vertex_code, &modules[0]);
    if (!result) result = create_module(device, fragment_code, sizeof fragment_code, &modules[1]);
    for (uint32_t fill = 0; fill < FILL_COUNT && !result; fill++)
        result = create_pipeline(fills, swapchain, modules, fill);
    vkDestroyShaderModule(device, modules[0], NULL);
    vkDestroyShaderModule(device, modules[1], NULL);
    return result;
}

void fills_destroy(VkDevice device, viewer_fills *fills) {
    for (int fill = 0; fill < FILL_COUNT; fill++)
        vkDestroyPipeline(device, fills->pipelines[fill], NULL);
    vkDestroyPipelineLayout(device, fills->layout, NULL);
    vkDestroyDescriptorPool(device, fills->pool, NULL);
    vkDestroyDescriptorSetLayout(device, fills->set_layout, NULL);
    vkDestroySampler(device, fills->sampler, NULL);
}

void fills_connect(const viewer_fills *fills, VkDevice device, VkImageView canvas, VkBuffer rows) {
    const VkDescriptorImageInfo image = {fills->sampler, canvas,
                                         VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkDescriptorBufferInfo buffer = {rows, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet writes[] = {
        {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
         .dstSet = fills->set,
         .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         .pImageInfo = &image},
        {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
         .dstSet = fills->set,
         .dstBinding = 1,
         .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
         .pBufferInfo = &buffer}};
    vkUpdateDescriptorSets(device, LENGTH(writes), writes, 0, NULL);
}

void fills_begin(const viewer_fills *fills, VkCommandBuffer commands, VkBuffer rectangles,
                 VkExtent2D window, VkExtent2D picture) {
    const fill_sizes sizes = {{(float)window.width, (float)window.height},
                              {(float)picture.width, (float)picture.height}};
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, sizes.window[0], sizes.window[1], 0, 1});
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = window});
    vkCmdBindVertexBuffers(commands, 0, 1, &rectangles, &(VkDeviceSize){0});
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, fills->layout, 0, 1,
                            &fills->set, 0, NULL);
    vkCmdPushConstants(commands, fills->layout, both_stages, 0, sizeof sizes, &sizes);
}

void fills_draw(const viewer_fills *fills, VkCommandBuffer commands, int fill,
                uint32_t first_rectangle, uint32_t count) {
    if (count == 0) return;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, fills->pipelines[fill]);
    vkCmdDraw(commands, 4, count, 0, first_rectangle);
}
