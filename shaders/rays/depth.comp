// Writes the distances, in the scene's units.
#version 450
#include "rays/pixel_pass.glsl"

WRITES(uint, values);

const uint INFINITY_BITS = 0x7f800000;

void main() {
    Seen seen = load_seen();
    if (is_on_canvas(seen.pixel))
        imageStore(values, canvas_index(seen.pixel),
                   uvec4(seen.hits ? floatBitsToUint(seen.distance / frame.scale) : INFINITY_BITS));
}
