// Finds which of a node's eight children the surface may cross. No kernel rises, so a term lies
// between its values at a box's nearest and furthest points.
#version 450
#include "dispatch.glsl"

#include "field.glsl"

READS(8, uvec2, items);
WRITES(9, uint, kept_children);

const int BUDGET = 16384;

vec3 middles[2];
float half_side; // with the margin
vec2 bounds[8];  // the least and the greatest F

void visit(Ball ball) {
    vec3 nearest[2], furthest[2];
    [[unroll]] for (int i = 0; i < 2; i++) {
        vec3 apart = abs(ball.centre - middles[i]);
        vec3 near = max(apart - half_side, 0.0);
        vec3 far = apart + half_side;
        nearest[i] = near * near * ball.scale + vec3(0, 0, ball.base);
        furthest[i] = far * far * ball.scale + vec3(0, 0, ball.base);
    }
    // Widened for the rounding of either sum.
    vec2 amplitudes = ball.amplitude * vec2(0.9995, 1.0005);
    [[unroll]] for (int child = 0; child < LATE(8); child++) {
        ivec3 c = corner_of(child);
        vec2 terms = amplitudes * vec2(
            kernel_value(kernel, furthest[c.x].x + furthest[c.y].y + furthest[c.z].z),
            kernel_value(kernel, nearest[c.x].x + nearest[c.y].y + nearest[c.z].z));
        bounds[child] += ball.amplitude < 0.0 ? terms.yx : terms;
    }
}

bool may_hold_surface(int child) {
    vec3 middle = mix(middles[0], middles[1], bvec3(corner_of(child)));
    vec3 past = max(vec3(mesh.first.xyz) - middle, middle - vec3(mesh.last.xyz));
    float crop_distance = max(past.x, max(past.y, past.z));
    if (crop_distance > half_side || bounds[child].y < scene.threshold) return false;
    return crop_distance > -half_side || !(bounds[child].x > scene.threshold);
}

void main() {
    int item = begin_item();
    float side = node_side(push.level - 1);
    middles[0] = (2.0 * vec3(key_node(texelFetch(items, item).xy)) + 0.5) * side - 0.5;
    middles[1] = middles[0] + side;
    half_side = 0.5 * side - 0.5 + grid.margin;
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec4 sums = saved(i, vec4(0));
        bounds[2 * i] = sums.xy;
        bounds[2 * i + 1] = sums.zw;
    }
    report(walk_box(middles[0] - half_side, middles[1] + half_side, 1.0, push.levels,
                    push.round * BUDGET, BUDGET, false));
    [[unroll]] for (int i = 0; i < 4; i++) save(i, vec4(bounds[2 * i], bounds[2 * i + 1]));
    uint kept = 0u;
    [[unroll]] for (int child = 0; child < 8; child++)
        kept |= uint(may_hold_surface(child)) << child;
    if (!is_idle()) imageStore(kept_children, item, uvec4(kept));
}
