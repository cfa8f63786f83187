// Proves blocks deep in a fluid inside, and estimates the work of the others for mesh_signs. Where
// no negative ball reaches, the few nearest balls give a lower bound.
#version 450
#include "dispatch.glsl"

#define BALLS_A_TURN 2
#include "blocks.glsl"

CONSTANT(bool, CAN_PROVE) = false;

const int BUDGET = 1024;
const float NEAREST_SHARE = 0.465; // of the support

// The spline needs a root, and 1.668 (0.87 - q2)^4 stays just under it at a third of the cost.
void add_under_spline(Element ball) {
    float root = sqrt(sqrt(1.668 * ball.amplitude));
    ball.inverse_support *= sqrt(root);
    ball.base = (ball.base - 0.87) * root;
    mat3x4 shares = q2_shares(ball, xs, ys, zs);
    [[unroll]] for (int line = 0; line < LATE(16); line++) {
        vec4 rest = min(shares[0] + (shares[1][line & 3] + shares[2][line >> 2]), 0.0);
        rest *= rest;
        sums[line] += rest * rest;
    }
}

bool is_carved = false;

void visit(Element ball) {
    if (VARIED) {
        vec3 middle = 0.5 * (block_low() + block_high());
        bool reaches = least_q2(ball, middle, block_high() - middle) < 1.0;
        is_carved = is_carved || reaches && ball.amplitude < 0.0;
        ball.amplitude = max(ball.amplitude, 0.0);
    }
    if (SHAPED) ball = inner_ball(ball);
    if (KERNEL == KERNEL_SPLINE) add_under_spline(ball);
    else add_ball(ball);
}

bool are_all_inside() {
    bool inside = true;
    [[unroll]] for (int line = 0; line < LATE(16); line++)
        inside = all(greaterThan(sums[line], vec4(scene.threshold))) && inside;
    return inside;
}

void main() {
    int block = begin_item();
    ivec3 corner = begin_block(block);
    vec3 more = vec3(0.5, 0, 0); // balls further along a row cost less than further rows
    vec3 low = block_low(), high = block_high();
    if (CAN_PROVE && !walk_box(low - more, high + more, NEAREST_SHARE, push.levels, 0, BUDGET, false))
        is_carved = grid.carving_level > 0; // by a ball that the walk did not come to
    uvec2 uncropped = uncropped_bits(corner);
    bool is_proven = are_all_inside() && !is_carved || uncropped == uvec2(0);
    int work = count_box(low, high, push.levels, is_proven ? -1 : BUDGET);
    if (is_idle()) return;
    bool settled = is_proven || (work == 0 && !HAS_FAR_FIELD);
    if (settled) store_signs(block, is_proven ? uncropped : uvec2(0));
    int item = block & (SIEVE_BLOCKS - 1);
    int work_class = min(int(sqrt(2.0 * float(work))), (1 << WORK_CLASS_BITS) - 1);
    int key = item >> WORK_RUN_BITS << WORK_CLASS_BITS | work_class;
    imageStore(blocks, item, uvec4(settled ? SETTLED_KEY : key, block, 0, 0));
}
