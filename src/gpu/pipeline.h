/* Compute pipelines, each built on first use and kept. */
#ifndef MB_GPU_PIPELINE_H
#define MB_GPU_PIPELINE_H

#include "gpu/binding_set.h"
#include "gpu/buffer.h"

enum { MB_MAX_CONSTANTS = 16, MB_MAX_PUSH_BYTES = 128 };

typedef struct mb_shader {
    const uint32_t *code;
    size_t size;
} mb_shader;

/* From an array that includes a compiled shader. */
#define MB_SHADER(array) ((mb_shader){array, sizeof(array)})

typedef struct mb_binding {
    const mb_buffer *buffer;
    mb_access access;
    mb_texel texel;      /* for MB_READ and MB_WRITE */
    VkDeviceSize offset; /* a multiple of 256 suits every device */
    VkDeviceSize size;   /* 0 reaches to the buffer's end */
} mb_binding;

static inline mb_binding mb_reads(const mb_buffer *buffer, mb_texel texel) {
    return (mb_binding){.buffer = buffer, .access = MB_READ, .texel = texel};
}

static inline mb_binding mb_writes(const mb_buffer *buffer, mb_texel texel) {
    return (mb_binding){.buffer = buffer, .access = MB_WRITE, .texel = texel};
}

static inline mb_binding mb_uniform(const mb_buffer *buffer) {
    return (mb_binding){.buffer = buffer, .access = MB_UNIFORM};
}

typedef struct mb_pipeline {
    struct mb_pipeline *next;
    mb_shader shader;
    uint32_t constants[MB_MAX_CONSTANTS];
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline handle; /* none until mb_pipelines_build */
    bool is_wanted;
} mb_pipeline;

/* `constants` has MB_MAX_CONSTANTS entries. `bindings` has MB_MAX_BINDINGS, and ends at the first
 * with no buffer; one shader always takes the same kinds. */
mb_status mb_pipeline_get(mb_gpu *gpu, mb_shader shader, const uint32_t *constants,
                          const mb_binding *bindings, const mb_pipeline **pipeline,
                          mb_error *error);

/* Compiles those that mb_pipeline_get has asked for, side by side. */
mb_status mb_pipelines_build(mb_gpu *gpu, mb_error *error);
void mb_pipelines_destroy(mb_gpu *gpu);

#endif
