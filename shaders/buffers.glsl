// Arrays in buffers, as MB_READ and MB_WRITE bind them. They are texel views, which a software
// driver reads many times faster than anything else. Some devices allow those only 65,536 texels,
// so each shader is also built with STORAGE_BUFFERS, where the same calls index storage blocks.
#ifndef STORAGE_BUFFERS

#extension GL_EXT_samplerless_texture_functions : require

#define READS(slot, type, name) layout(binding = slot) uniform TEXTURE_##type name
#define WRITES(slot, type, name) layout(binding = slot, FORMAT_##type) uniform IMAGE_##type name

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

#define READS(slot, type, name) layout(binding = slot) readonly buffer name##_block { type name[]; }
#define WRITES(slot, type, name) layout(binding = slot) buffer name##_block { type name[]; }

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
