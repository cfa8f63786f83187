// Proves blocks deep in a fluid inside, and lists the others for mesh_signs.
//
// Where no weight is negative, the few nearest balls give a lower bound. Where the kernel is convex
// in q2, so does its tangent. One value and gradient then vouch for 2 x 2 x 2 points.
#version 450
#include "dispatch.glsl"

#include "blocks.glsl"

layout(constant_id = 3) const bool CAN_PROVE = false;

// Two counts, and then the blocks. Those with no ball near fill the list from its end, so that
// neighbouring lanes will have about as much to do.
WRITES(12, uint, doubtful);

const int BUDGET = 1024;
const float NEAREST_SHARE = 0.42;

vec3 middles[2], half_steps[2];
vec4 tangents[8]; // half the gradient, and the value

void visit(Ball ball) {
    vec3 apart[2], shares[2];
    [[unroll]] for (int i = 0; i < 2; i++) {
        apart[i] = middles[i] - ball.centre;
        shares[i] = (apart[i] * apart[i] + half_steps[i] * half_steps[i]) * ball.scale;
        shares[i].z += ball.base;
        apart[i] *= ball.scale * ball.amplitude;
    }
    [[unroll]] for (int i = 0; i < 8; i++) {
        ivec3 c = corner_of(i);
        float q2 = shares[c.x].x + shares[c.y].y + shares[c.z].z;
        tangents[i] += vec4(vec3(apart[c.x].x, apart[c.y].y, apart[c.z].z) * kernel_slope(kernel, q2),
                            ball.amplitude * kernel_value(kernel, q2));
    }
}

void main() {
    int block = begin_item();
    ivec3 corner = block_corner(block);
    [[unroll]] for (int i = 0; i < 2; i++) {
        vec3 low = point_place(corner + 2 * i), high = point_place(corner + 2 * i + 1);
        middles[i] = 0.5 * (low + high);
        half_steps[i] = 0.5 * (high - low);
    }
    [[unroll]] for (int i = 0; i < 8; i++) tangents[i] = vec4(0);
    if (CAN_PROVE)
        walk_box(point_place(corner), point_place(corner + 3), NEAREST_SHARE, push.levels, 0, BUDGET,
                 1, false);
    float least = 1e38, most = 0.0;
    [[unroll]] for (int i = 0; i < 8; i++) {
        vec3 half_step = mix(half_steps[0], half_steps[1], bvec3(corner_of(i)));
        least = min(least, tangents[i].w - 2.0 * dot(abs(tangents[i].xyz), half_step));
        most = max(most, tangents[i].w);
    }
    if (is_idle()) return;
    uvec2 bits = uncropped_bits(corner);
    if (least > scene.threshold || bits == uvec2(0)) {
        store_signs(block, bits);
    } else {
        bool is_bare = most == 0.0;
        int rank = int(imageAtomicAdd(doubtful, int(is_bare), 1u));
        imageStore(doubtful, 2 + (is_bare ? push.total - 1 - rank : rank), uvec4(block));
    }
}
