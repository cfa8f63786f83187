// How a shader declares what the host gives it. The build numbers these, and makes a C struct with a
// member of each name, which MB_DISPATCH fills: see cmake/compute_shader.cmake.
//
//     CONSTANT(bool, SPECKS) = false;   a specialization constant, int or bool
//     RARE_CONSTANT(bool, SHAPED);      one that is 0 in most jobs
//     RARELY(KERNEL, KERNEL_TABLE)      whether a constant has a value that it seldom has
//     READS(vec4, places);              an array, for texelFetch; any device allows 16
//     WRITES(uint, counts);             an array, for imageLoad, imageStore and imageAtomicAdd; 4
//     UNIFORM(Plan, plan_block);        a struct of at most 16 KiB
//     PUSH(MovePush, push_block);       a struct of at most 128 bytes
//
// The arrays are texel views, which a software driver reads many times faster than anything else.
// Some devices allow those only 65,536 texels, so each shader is also built with STORAGE_BUFFERS,
// where the same calls index storage blocks.
//
// A software driver optimises a shader's dead code for a long time before it drops it, on every run.
// So a shader that declares something rare is built a third time, with USUAL_JOB, which leaves it out.
#ifndef LIST_INTERFACE

#define CONSTANT(type, name) layout(constant_id = ID_##name) const type name
#define UNIFORM(type, name) layout(binding = SLOT_##name) uniform name##_uniform { type name; }
#define PUSH(type, name) layout(push_constant) uniform Push { type name; }

#ifdef USUAL_JOB
#define RARE_CONSTANT(type, name) const type name = type(0)
#define RARELY(name, value) false
#else
#define RARE_CONSTANT(type, name) CONSTANT(type, name) = type(0)
#define RARELY(name, value) (name == value)
#endif

// How many things an invocation keeps in arrays. SwiftShader neither unrolls by specialization
// constants nor indexes arrays quickly, so with storage blocks it is 1, as the tuning knows.
#ifdef STORAGE_BUFFERS
#define UNROLLED_CONSTANT(type, name) const type name = 1
#else
#define UNROLLED_CONSTANT(type, name) CONSTANT(type, name) = 1
#endif

#ifndef STORAGE_BUFFERS

#extension GL_EXT_samplerless_texture_functions : require

#define READS(type, name) layout(binding = SLOT_##name) uniform TEXTURE_##type name
#define WRITES(type, name) layout(binding = SLOT_##name, FORMAT_##type) uniform IMAGE_##type name

#define TEXTURE_uint utextureBuffer
#define TEXTURE_uvec2 utextureBuffer
#define TEXTURE_uvec4 utextureBuffer
#define TEXTURE_float textureBuffer
#define TEXTURE_vec2 textureBuffer
#define TEXTURE_vec4 textureBuffer
#define IMAGE_uint uimageBuffer
#define IMAGE_uvec2 uimageBuffer
#define IMAGE_uvec4 uimageBuffer
#define IMAGE_float imageBuffer
#define IMAGE_vec2 imageBuffer
#define IMAGE_vec4 imageBuffer
#define FORMAT_uint r32ui
#define FORMAT_uvec2 rg32ui
#define FORMAT_uvec4 rgba32ui
#define FORMAT_float r32f
#define FORMAT_vec2 rg32f
#define FORMAT_vec4 rgba32f

#else

#define READS(type, name) \
    layout(binding = SLOT_##name) readonly buffer name##_block { type name[]; }
#define WRITES(type, name) layout(binding = SLOT_##name) buffer name##_block { type name[]; }

#define texelFetch(name, index) widen(name[clamp(index, 0, name.length() - 1)])
#define imageLoad(name, index) texelFetch(name, index)
#define imageStore(name, index, texel) (name[index] = narrow(texel, name[0]))
#define imageAtomicAdd(name, index, value) atomicAdd(name[index], value)

uvec4 widen(uint value) { return uvec4(value, 0, 0, 1); }
uvec4 widen(uvec2 value) { return uvec4(value, 0, 1); }
uvec4 widen(uvec4 value) { return value; }
vec4 widen(float value) { return vec4(value, 0, 0, 1); }
vec4 widen(vec2 value) { return vec4(value, 0, 1); }
vec4 widen(vec4 value) { return value; }

// The second argument only selects the type, so its read is optimised away.
uint narrow(uvec4 texel, uint like) { return texel.x; }
uvec2 narrow(uvec4 texel, uvec2 like) { return texel.xy; }
uvec4 narrow(uvec4 texel, uvec4 like) { return texel; }
float narrow(vec4 texel, float like) { return texel.x; }
vec2 narrow(vec4 texel, vec2 like) { return texel.xy; }
vec4 narrow(vec4 texel, vec4 like) { return texel; }

#endif
#endif
