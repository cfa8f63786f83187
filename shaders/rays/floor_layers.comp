// Sorts what the floor's rays met into four layers, by how wide a blur its shadow takes. The rays
// went to the key light, or straight up.
#version 450
#include "rays/pixel_pass.glsl"
#include "rays/styles.glsl"

WRITES(vec4, layers); // for each texel, the key light's and then the sky's
PUSH(FloorPush, push);

void main() {
    Seen seen = load_seen();
    // Glass lets light through, except where it bends it aside.
    float slant = 1.0 - squared(dot(seen.normal, seen.direction));
    float opacity = has_style(seen.group, 1 << STYLE_GLASS) ? 0.38 + 0.62 * squared(slant) : 1.0;
    float widest = FLOOR_BLUR * float(push.side), blur = max(push.softness * seen.distance, 0.1);
    float layer = clamp(3.0 + log2(blur / widest) / log2(FLOOR_LAYER_RATIO), 0.0, 3.0);
    vec4 shares = max(1.0 - abs(layer - vec4(0, 1, 2, 3)), 0.0);
    if (push.is_sky != 0) {
        // What is low has a body above it, which hides the sky from farther away.
        shares.xyz = 0.27 * clamp(vec3(1, 2, 3) - layer, 0.0, 1.0);
        shares.w = (1.0 - shares.x - shares.y - shares.z) * min(widest / blur, 1.0);
    }
    if (seen.exists)
        imageStore(layers, 2 * invocation_index() + push.is_sky, seen.hits ? opacity * shares : vec4(0));
}
