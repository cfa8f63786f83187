// Strengthens each kernel whose own centre is not well inside the liquid. Without this, thin sheets
// beside deep liquid tear.
#version 450
#include "dispatch.glsl"

#include "nearby.glsl"

READS(uint, ranks);
// The centre and the group; then q2's factors of xx, yy and zz, and the looseness; then those of
// xy, yz and zx, and the particle's number.
READS(vec4, kernels);
READS(float, peaks);
WRITES(float, next_peaks);
WRITES(float, look_floats);

const float WELL_INSIDE = 1.15 * SURFACE_DENSITY, MAX_BOOST = 2.0;

vec4 own;
float density;

int items_before(int slot) {
    return int(texelFetch(ranks, slot).x);
}

void visit(int item) {
    vec4 apart = texelFetch(kernels, 3 * item) - own;
    float q2 = dot(apart.xyz, texelFetch(kernels, 3 * item + 1).xyz * apart.xyz +
                                  texelFetch(kernels, 3 * item + 2).xyz * apart.yzx);
    density += !GROUPED || apart.w == 0.0 ? texelFetch(peaks, item).x * falloff(q2) : 0.0;
}

void main() {
    push = push_block;
    int item = invocation_index();
    if (item >= item_count()) return;
    own = texelFetch(kernels, 3 * item);
    float looseness = texelFetch(kernels, 3 * item + 1).w, peak = texelFetch(peaks, item).x;
    density = 0.0;
    if (looseness > 0.0) visit_nearby(own.xyz, int(own.w));
    peak *= mix(1.0, clamp(WELL_INSIDE / max(density, peak), 1.0, MAX_BOOST), looseness);
    imageStore(next_peaks, item, vec4(peak));
    int number = int(texelFetch(kernels, 3 * item + 2).w);
    imageStore(look_floats, 4 * number, vec4(peak * push.liquid_weight));
}
