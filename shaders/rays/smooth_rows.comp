// Averages the light's samples along rows. `compose` then does along columns.
#version 450
#include "rays/pixel_pass.glsl"
#include "rays/smooth.glsl"

WRITES(uvec2, smoothed);

void main() {
    Seen seen = load_seen();
    uint reaches = packUnorm2x16(smoothed_light(seen, ivec2(1, 0)));
    if (seen.exists)
        imageStore(smoothed, invocation_index(), uvec4(floatBitsToUint(seen.distance), reaches, 0, 0));
}
