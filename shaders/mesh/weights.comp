// Gives each ball back the weight that it was given.
#version 450
#include "dispatch.glsl"

WRITES(0, uvec4, looks);
layout(push_constant) uniform Push { int count; };

void main() {
    int index = invocation_index();
    if (index < count) imageStore(looks, index, imageLoad(looks, index).wyzw);
}
