/* Lets one header be read as both C and GLSL. Formulas run in double on the host. */
#ifndef MB_SHADERS_SHARED_H
#define MB_SHADERS_SHARED_H

#ifdef VULKAN

#define SHARED_FUNCTION
#define SHARED_STRUCT(name) struct name
#define SHARED_SIZE(name, bytes)
#define real float
#define fmax max
#define fmin min

#else

#include <math.h>
#include <stdint.h>

#define SHARED_FUNCTION static inline
#define SHARED_STRUCT(name)                                                                        \
    typedef struct name name;                                                                      \
    struct name
#define SHARED_SIZE(name, bytes) _Static_assert(sizeof(name) == (bytes), "C and GLSL must agree");
typedef double real;
typedef uint32_t uint;

/* Unlike GLSL's, these align to 4 bytes: order the members so that none needs padding. */
typedef struct {
    float x, y;
} vec2;
typedef struct {
    float x, y, z, w;
} vec4;
typedef struct {
    int32_t x, y;
} ivec2;
typedef struct {
    int32_t x, y, z, w;
} ivec4;

#endif
#endif
