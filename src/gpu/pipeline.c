#include "gpu/pipeline.h"

#include "core/parallel.h"

#include <stdlib.h>
#include <string.h>

static VkResult create_layouts(const mb_gpu *gpu, mb_pipeline *pipeline) {
    VkDescriptorSetLayoutBinding slots[MB_MAX_BINDINGS];
    const uint32_t count = pipeline->shader->slot_count;
    for (uint32_t i = 0; i < count; i++)
        slots[i] = (VkDescriptorSetLayoutBinding){
            .binding = i,
            .descriptorType = mb_descriptor_type(gpu, pipeline->shader->slots[i].access),
            .descriptorCount = 1,
            .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = slots};
    const VkResult result = MB_CREATE(gpu, CreateDescriptorSetLayout, &set, &pipeline->set_layout);
    if (result) return result;
    const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, MB_MAX_PUSH_BYTES};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &pipeline->set_layout,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &push};
    return MB_CREATE(gpu, CreatePipelineLayout, &info, &pipeline->layout);
}

static VkResult compile(const mb_gpu *gpu, mb_pipeline *pipeline) {
    VkDevice device = gpu->host.device;
    const VkShaderModuleCreateInfo source = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = pipeline->spirv.size,
                                             .pCode = pipeline->spirv.code};
    VkShaderModule module = VK_NULL_HANDLE;
    VkResult result = gpu->vk.CreateShaderModule(device, &source, NULL, &module);
    if (result) return result;
    VkSpecializationMapEntry entries[MB_MAX_CONSTANTS];
    for (uint32_t id = 0; id < MB_MAX_CONSTANTS; id++)
        entries[id] = (VkSpecializationMapEntry){id, id * 4, 4};
    const VkSpecializationInfo constants = {pipeline->shader->constant_count, entries,
                                            sizeof pipeline->constants, pipeline->constants};
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_DISPATCH_BASE,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = pipeline->layout};
    result = gpu->vk.CreateComputePipelines(device, gpu->options.pipeline_cache, 1, &info, NULL,
                                            &pipeline->handle);
    gpu->vk.DestroyShaderModule(device, module, NULL);
    return mb_clear_on_failure(result, &pipeline->handle);
}

static void destroy(const mb_gpu *gpu, mb_pipeline *pipeline) {
    VkDevice device = gpu->host.device;
    gpu->vk.DestroyPipeline(device, pipeline->handle, NULL);
    gpu->vk.DestroyPipelineLayout(device, pipeline->layout, NULL);
    gpu->vk.DestroyDescriptorSetLayout(device, pipeline->set_layout, NULL);
    free(pipeline);
}

static mb_spirv spirv_for(const mb_gpu *gpu, const mb_dispatch *dispatch) {
    if (gpu->driver.uses_storage_blocks) return dispatch->shader->with_blocks;
    return dispatch->is_usual ? dispatch->shader->for_usual_jobs : dispatch->shader->with_views;
}

mb_status mb_pipeline_get(mb_gpu *gpu, const mb_dispatch *dispatch, const mb_pipeline **pipeline,
                          mb_error *error) {
    for (mb_pipeline *known = gpu->pipelines; known; known = known->next) {
        if (known->shader == dispatch->shader &&
            memcmp(known->constants, dispatch->constants, sizeof known->constants) == 0) {
            known->is_wanted = !known->handle;
            *pipeline = known;
            return MB_OK;
        }
    }
    mb_pipeline *built = calloc(1, sizeof *built);
    if (!built) return MB_FAIL_MEMORY(error);
    built->shader = dispatch->shader;
    built->spirv = spirv_for(gpu, dispatch);
    built->is_wanted = true;
    memcpy(built->constants, dispatch->constants, sizeof built->constants);
    const VkResult result = create_layouts(gpu, built);
    if (result) {
        destroy(gpu, built);
        return mb_vulkan_status(result, "build a pipeline", error);
    }
    built->next = gpu->pipelines;
    *pipeline = gpu->pipelines = built;
    return MB_OK;
}

enum { BUILT_AT_ONCE = 32 };

typedef struct building {
    const mb_gpu *gpu;
    mb_pipeline *pipelines[BUILT_AT_ONCE];
    VkResult results[BUILT_AT_ONCE];
} building;

static void compile_range(void *pointer, size_t first, size_t end) {
    building *job = pointer;
    for (size_t i = first; i < end; i++) {
        job->results[i] = compile(job->gpu, job->pipelines[i]);
        job->pipelines[i]->is_wanted = false; /* one that fails must not fail other jobs */
    }
}

/* The largest go first, so that the threads end together. */
static void add_by_size(building *job, size_t count, mb_pipeline *pipeline) {
    const size_t size = pipeline->spirv.size;
    for (; count > 0 && job->pipelines[count - 1]->spirv.size < size; count--)
        job->pipelines[count] = job->pipelines[count - 1];
    job->pipelines[count] = pipeline;
}

mb_status mb_pipelines_build(mb_gpu *gpu, mb_error *error) {
    building job = {.gpu = gpu};
    for (mb_pipeline *next = gpu->pipelines; next;) {
        size_t count = 0;
        for (; next && count < BUILT_AT_ONCE; next = next->next)
            if (next->is_wanted) add_by_size(&job, count++, next);
        mb_parallel(compile_range, &job, count, 1);
        for (size_t i = 0; i < count; i++)
            MB_TRY(mb_vulkan_status(job.results[i], "build a pipeline", error));
    }
    return MB_OK;
}

void mb_pipelines_destroy(mb_gpu *gpu) {
    while (gpu->pipelines) {
        mb_pipeline *first = gpu->pipelines;
        gpu->pipelines = first->next;
        destroy(gpu, first);
    }
}
