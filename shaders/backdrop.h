/* What lies behind a picture: see backdrop.glsl. */
#ifndef MB_SHADERS_BACKDROP_H
#define MB_SHADERS_BACKDROP_H

#include "shared.h"

SHARED_STRUCT(Backdrop) {
    vec4 top, bottom; /* sRGB; the same, but for a gradient */
    vec2 picture_size;
    ivec2 image_size; /* 0 if none is shown */
    int is_frame;     /* a host's own, whose alpha may mean anything */
    int is_swapped;   /* blue comes first */
    ivec2 padding;
};
SHARED_SIZE(Backdrop, 64)

#endif
