// Carries the key light through glass to the floor, as photons that are bent at the top and at the
// underside (Wyman and Davis, 2006). The hits are those of rays from the light to the map's texels.
#version 450
#include "rays/pixel_pass.glsl"
#include "rays/styles.glsl"
#include "rays/floor_layers.glsl"

READS(vec4, undersides);
WRITES(uint, photons); // for each texel and layer. Integer sums have no order.

// What absorption and two reflections leave.
const float PASSED = 0.76;

// Points are in texels: two along the map, and the height.
vec3 on_map_axes(vec3 direction) {
    return direction * mat3(normalize(frame.eye_right.xyz), normalize(frame.eye_down.xyz), frame.sky.xyz);
}

vec2 landing(vec3 point, vec3 direction) {
    return point.xy + direction.xy * (max(point.z, 0.0) / max(-direction.z, 1e-3));
}

vec4 underside_at(vec2 place) {
    ivec2 texel = ivec2(clamp(place, 0.0, float(push.side - 1)) + 0.5);
    return texelFetch(undersides, texel.y * push.side + texel.x);
}

void land(vec2 place, float light, float distance) {
    float layer = min(layer_at(distance), 2.999);
    vec3 at = vec3(clamp(place, 0.0, float(push.side) - 1.001), layer), share = fract(at);
    [[unroll]] for (int i = 0; i < 8; i++) {
        ivec3 step = ivec3(i, i >> 1, i >> 2) & 1, cell = ivec3(at) + step;
        vec3 weights = mix(1.0 - share, share, vec3(step));
        imageAtomicAdd(photons, 4 * (cell.y * push.side + cell.x) + cell.z,
                       uint(PHOTON_UNITS * light * weights.x * weights.y * weights.z + 0.5));
    }
}

void main() {
    Seen top = load_seen();
    vec4 below = underside_at(vec2(top.pixel));
    if (!top.exists || !top.hits || !has_style(top.group, 1 << STYLE_GLASS) || below.w < 0.0) return;
    vec3 ray = on_map_axes(top.direction), normal = on_map_axes(top.normal);
    float from_floor = (push.light_distance - top.distance) / frame.pixel_width;
    float thickness = max(from_floor - below.w / frame.pixel_width, 0.0);
    vec3 inner = refract(ray, normal, 1.0 / push.ior);
    vec3 exit = vec3(top.pixel, 0) - from_floor * ray + thickness * inner;

    vec4 there = underside_at(landing(exit, ray));
    vec3 outer = refract(inner, on_map_axes(-(there.w < 0.0 ? below : there).xyz), push.ior);
    // A slant light lands far away and thinly, and one that is mirrored inside has no direction.
    float light = PASSED * smoothstep(0.0, 0.25, -outer.z) * smoothstep(0.0, 0.3, -dot(ray, normal));
    land(landing(exit, outer), light, below.w);
}
