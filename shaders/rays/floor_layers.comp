// Sorts what the floor's rays met into the layers. The rays went to the key light, or straight up.
#version 450
#include "rays/pixel_pass.glsl"
#include "rays/styles.glsl"
#include "rays/floor_layers.glsl"

WRITES(vec4, layers);     // for each texel, the key light's and then the sky's
WRITES(vec4, undersides); // of glass, towards the key light: the normal, and the distance or -1

void main() {
    Seen seen = load_seen();
    bool is_glass = seen.hits && has_style(seen.group, 1 << STYLE_GLASS);
    float layer = layer_at(seen.distance);
    vec4 shares = max(1.0 - abs(layer - vec4(0, 1, 2, 3)), 0.0);
    if (push.is_sky != 0) {
        // What is low has a body above it, which hides the sky from farther away.
        shares.xyz = 0.27 * clamp(vec3(1, 2, 3) - layer, 0.0, 1.0);
        shares.w = (1.0 - shares.x - shares.y - shares.z) * min(widest_blur() / blur_at(seen.distance), 1.0);
        // Glass lets the sky through, except where it bends it aside.
        float slant = 1.0 - squared(dot(seen.normal, seen.direction));
        shares *= is_glass ? 0.38 + 0.62 * squared(slant) : 1.0;
    }
    if (!seen.exists) return;
    imageStore(layers, 2 * invocation_index() + push.is_sky, seen.hits ? shares : vec4(0));
    if ((STYLES & 1 << STYLE_GLASS) != 0 && push.is_sky == 0)
        imageStore(undersides, invocation_index(), vec4(seen.normal, is_glass ? seen.distance : -1.0));
}
