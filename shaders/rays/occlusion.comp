// Notes how much light reaches each pixel's point: the key light by its ray, and the sky by how
// much of the nearby picture rises above the surface (McGuire and others, 2012). Neighbours sample
// different places, and `compose` averages them.
#version 450
#include "rays/pixel_pass.glsl"

WRITES(uvec2, samples);

CONSTANT(int, TAPS) = 12;

float openness(Seen seen) {
    const mat2 GOLDEN_TURN = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
    vec2 jitter = interleaved_point(seen.pixel);
    vec2 heading = vec2(cos(6.2831853 * jitter.x), sin(6.2831853 * jitter.x));
    float hidden = 0.0;
    for (int tap = seen.hits && seen.is_resolved ? 0 : TAPS; tap < TAPS; tap++) {
        // Dense near the pixel, so that both small creases and large hollows show.
        float share = (float(tap) + jitter.y) / float(TAPS);
        float radius = 1.5 + (frame.occlusion_radius - 1.5) * share * sqrt(share);
        ivec2 pixel = clamp(seen.pixel + ivec2(round(radius * heading)), ivec2(0), frame.size - 1);
        vec3 other =
            apart(seen, pixel, uintBitsToFloat(texelFetch(hits, pixel_index(pixel)).x));
        float distance2 = dot(other, other) + 0.01;
        float rise = dot(other, seen.normal) * inversesqrt(distance2);
        float reach = 3.0 * radius + 1.5 * frame.occlusion_radius;
        hidden += max(rise - 0.08, 0.0) / (1.0 + squared(distance2 / squared(reach)));
        heading = GOLDEN_TURN * heading;
        if (tap == TAPS - 1) break;
    }
    return clamp(1.0 - 2.4 * hidden / float(TAPS), 0.0, 1.0);
}

void main() {
    Seen seen = load_seen();
    uint reaches = packUnorm2x16(vec2(unpackUnorm2x16(seen.light).x, openness(seen)));
    if (seen.exists)
        imageStore(samples, invocation_index(),
                   uvec4(floatBitsToUint(seen.distance), reaches, 0, 0));
}
