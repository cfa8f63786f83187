/* A compiled compute shader, and one run of it. The build makes a header of each shader, with a
 * member for each thing that it declares: see shaders/interface.glsl. */
#ifndef MB_GPU_SHADER_H
#define MB_GPU_SHADER_H

#include "gpu/binding_set.h"
#include "gpu/buffer.h"

enum { MB_MAX_CONSTANTS = 24, MB_MAX_PUSH_BYTES = 128 };

typedef struct mb_spirv {
    const uint32_t *code;
    size_t size;
} mb_spirv;

typedef struct mb_slot {
    const char *name;
    mb_access access;
    mb_texel texel;
} mb_slot;

typedef struct mb_shader {
    const char *name;
    mb_spirv with_views, with_blocks;
    mb_spirv for_usual_jobs; /* with views, if the shader declares something rare */
    const mb_slot *slots;
    uint32_t slot_count, constant_count, push_size;
} mb_shader;

typedef struct mb_dispatch {
    const mb_shader *shader;
    uint32_t constants[MB_MAX_CONSTANTS];
    bool is_usual; /* the shader has rare constants, and these are not */
    const mb_buffer *buffers[MB_MAX_BINDINGS];
    uint32_t push[MB_MAX_PUSH_BYTES / sizeof(uint32_t)];
    /* Any number: it is folded into two axes and rounded up, so shaders take their index from
     * dispatch.glsl and check it. */
    uint32_t groups;
    uint32_t group_rows; /* if set, the dispatch is exactly `groups` by this */
    bool may_run_long;   /* its time depends on the data, so a paced batch runs it in slices */
    const mb_buffer *indirect; /* if set, holds the three group counts instead */
    VkDeviceSize indirect_offset;
} mb_dispatch;

/* A run of NAME.comp, once "NAME.comp.h" is included. Every binding must be given; a constant that
 * is not is 0.
 *
 *     MB_DISPATCH(shift, .HAS_REMAINDERS = true, .places = &buffer, .push = push, .groups = 8) */
#define MB_DISPATCH(name, ...) mb_##name##_dispatch((mb_##name##_inputs){__VA_ARGS__})

#endif
