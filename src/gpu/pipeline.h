/* Compute pipelines, each built on first use and kept. */
#ifndef MB_GPU_PIPELINE_H
#define MB_GPU_PIPELINE_H

#include "gpu/shader.h"

typedef struct mb_pipeline {
    struct mb_pipeline *next;
    const mb_shader *shader;
    mb_spirv spirv; /* its build for these constants and this device */
    uint32_t constants[MB_MAX_CONSTANTS];
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline handle; /* none until mb_pipelines_build */
    bool is_wanted;
} mb_pipeline;

mb_status mb_pipeline_get(mb_gpu *gpu, const mb_dispatch *dispatch, const mb_pipeline **pipeline,
                          mb_error *error);

/* Compiles those that mb_pipeline_get has asked for, side by side. */
mb_status mb_pipelines_build(mb_gpu *gpu, mb_error *error);
void mb_pipelines_destroy(mb_gpu *gpu);

#endif
