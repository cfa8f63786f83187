#version 450
// One rectangle an instance, as a strip of four vertices.

#include "viewer/layout.h"

layout(location = 0) in vec4 edges; // left, top, right, bottom, in pixels
layout(location = 1) in vec4 color;
layout(location = 0) flat out vec4 tint;

void main() {
    vec2 corner = mix(edges.xy, edges.zw, vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1));
    gl_Position = vec4(2.0 * corner / sizes.window - 1.0, 0.0, 1.0);
    tint = color;
}
