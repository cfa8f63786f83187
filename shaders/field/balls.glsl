// The scene's balls and field, as MB_BALL_INPUTS gives them.
#include "kernel.h"
#include "field/element.glsl"

// A count that only the driver can unroll, once it has dropped all kernels but one. Unrolled
// before, a loop holds each of them many times over: slow to load, and too much for SwiftShader.
#define LATE(count) ((count) + 0 * KERNEL)

READS(vec4, ball_places);
READS(uvec4, ball_looks);
UNIFORM(SceneInfo, scene_block);
READS(vec2, kernel_table);

SceneInfo scene;
Kernel kernel;

// Call first in main.
void load_scene() {
    scene = scene_block;
    kernel = Kernel(KERNEL, scene.steepness, scene.tail, scene.table_steps);
}

vec2 table_entry(Kernel unused, float step) {
    return texelFetch(kernel_table, int(step)).xy;
}

// An element as its planes hold it. The indexes make an Element of these two.
struct Place {
    vec3 centre;
    float support; // around all of a shape; 0 for one that adds nothing or is not finite
};

struct Look {
    float amplitude; // 0 for a ball that is not finite
    uint color;     // packed sRGB
    float offset;
    int group;
};

// By the bits, since a compiler may assume that no float is infinite or NaN.
bool is_finite(uvec4 bits) {
    return all(notEqual(bits & 0x7f800000u, uvec4(0x7f800000u)));
}

// An index past the count reads the last ball, so that idle lanes stay in range.
int ball_texel(int index, int stride) {
    return max(min(index, scene.count - 1), 0) * stride;
}

Place load_place(int index) {
    vec4 place = texelFetch(ball_places, ball_texel(index, scene.place_stride));
    bool adds = is_finite(floatBitsToUint(place)) && place.w > 0.0;
    return Place(adds ? place.xyz : vec3(0), adds ? place.w * scene.support_scale : 0.0);
}

Look load_look(int index) {
    uvec4 look = texelFetch(ball_looks, ball_texel(index, scene.look_stride) + scene.look_offset);
    bool adds = is_finite(look.xzxz);
    float weight = clamp(uintBitsToFloat(look.x), -scene.max_weight, scene.max_weight);
    return Look(adds ? weight * scene.amplitude_scale : 0.0, look.y,
                adds ? uintBitsToFloat(look.z) : 0.0, int(min(look.w, scene.last_group)));
}
