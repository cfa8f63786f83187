/* Descriptor sets, each built on first use and kept until one of its buffers goes. */
#ifndef MB_GPU_BINDING_SET_H
#define MB_GPU_BINDING_SET_H

#include "gpu/device.h"

/* Texel formats that every device reads and writes. */
typedef enum mb_texel { MB_UINT, MB_UVEC2, MB_UVEC4, MB_FLOAT, MB_VEC2, MB_VEC4 } mb_texel;

/* As in shaders/interface.glsl. */
typedef enum mb_access { MB_READS, MB_WRITES, MB_UNIFORM } mb_access;

/* A range of a buffer, and how a shader sees it. */
typedef struct mb_descriptor {
    VkDescriptorBufferInfo range;
    mb_access access;
    mb_texel texel;
} mb_descriptor;

VkDescriptorType mb_descriptor_type(const mb_gpu *gpu, mb_access access);

/* The most texels that MB_READS and MB_WRITES can bind. */
VkDeviceSize mb_binding_limit(const mb_gpu *gpu, mb_texel texel);
const char *mb_binding_limit_name(const mb_gpu *gpu); /* as the specification has it */

/* Layouts that bind the same kinds are compatible, so they share sets.
 * Errors: MB_ERROR_LIMIT for a range past what the device can bind. */
mb_status mb_binding_set_get(mb_gpu *gpu, VkDescriptorSetLayout layout,
                             const mb_descriptor *descriptors, uint32_t count, VkDescriptorSet *set,
                             mb_error *error);

/* Moves the sets that hold this buffer to a list. */
void mb_binding_sets_retire(mb_gpu *gpu, VkBuffer buffer, struct mb_binding_set **list);
void mb_binding_sets_destroy(const mb_gpu *gpu, struct mb_binding_set **list);

#endif
