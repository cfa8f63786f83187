/* What the viewer's C and GLSL share. */
#ifndef SHADERS_VIEWER_LAYOUT_H
#define SHADERS_VIEWER_LAYOUT_H

/* What fills a rectangle. Each has a pipeline. */
#define FILL_EXACT 0     /* the canvas, pixel for pixel */
#define FILL_STRETCHED 1 /* a smaller picture in the canvas's top left */
#define FILL_ROWS 2      /* the rows that the host has written */
#define FILL_TINT 3      /* the rectangle's own colour, blended */
#define FILL_COUNT 4

#ifdef VULKAN
layout(push_constant) uniform Sizes {
    vec2 window, picture;
}
sizes;
#else
typedef struct fill_sizes {
    float window[2], picture[2];
} fill_sizes;
_Static_assert(sizeof(fill_sizes) == 16, "two vec2");
#endif

#endif
