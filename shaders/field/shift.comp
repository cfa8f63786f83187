// Measures each centre from another origin. Near that, the difference of the floats is exact, and
// the remainders then give back what rounding had taken.
#version 450
#include "dispatch.glsl"

CONSTANT(bool, HAS_REMAINDERS) = false;

READS(vec4, places);
READS(vec4, remainders);
WRITES(vec4, shifted_places);
PUSH(ShiftPush, push);

void main() {
    int index = invocation_index();
    if (index >= push.count) return;
    vec4 place = texelFetch(places, index);
    vec3 remainder = HAS_REMAINDERS ? texelFetch(remainders, index).xyz : vec3(0);
    precise vec3 centre = (place.xyz - push.shift.xyz) + (remainder - push.remainder.xyz);
    bool is_sharp = all(lessThan(abs(centre) / push.sharp_radii, place.www));
    imageStore(shifted_places, index, vec4(centre, is_sharp ? place.w : 0.0));
}
