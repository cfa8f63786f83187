// Measures each centre from another origin. Near that, the difference of the floats is exact, and
// the remainders then give back what rounding had taken.
#version 450
#include "dispatch.glsl"

layout(constant_id = 0) const bool HAS_REMAINDERS = false;

READS(0, vec4, places);
READS(1, vec4, remainders);
WRITES(2, vec4, shifted_places);
layout(push_constant) uniform Push { ShiftPush push; };

void main() {
    int index = invocation_index();
    if (index >= push.count) return;
    vec4 place = texelFetch(places, index);
    vec3 remainder = HAS_REMAINDERS ? texelFetch(remainders, index).xyz : vec3(0);
    precise vec3 centre = (place.xyz - push.shift.xyz) + (remainder - push.remainder.xyz);
    bool is_sharp = all(lessThan(abs(centre) / push.sharp_radii, place.www));
    imageStore(shifted_places, index, vec4(centre, is_sharp ? place.w : 0.0));
}
