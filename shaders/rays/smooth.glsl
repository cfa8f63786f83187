// Averages the light's samples along a row or a column, over the pixels that show the same piece of
// surface. The samples are interleaved (Keller and Heidrich, 2001), and a tent as wide as two of the
// pattern's squares takes each of them equally.

// 2 where the samples are the hits themselves, which start with the same two words.
CONSTANT(int, SAMPLE_STRIDE) = 1;
CONSTANT(int, PATTERN_SIDE) = 4;
READS(uvec2, samples);

vec2 smoothed_light(Seen seen, ivec2 way) {
    // On the tangent plane, distance changes by so many pixels from one pixel to the next.
    float facing = max(-dot(seen.normal, seen.direction), 0.1);
    vec3 sideways = way.x != 0 ? frame.right.xyz + frame.eye_right.xyz : frame.down.xyz + frame.eye_down.xyz;
    float tilt = dot(seen.normal, sideways) / (facing * pixel_size(1.0));
    float inverse_size = seen.is_resolved ? 1.0 / max(pixel_size(seen.distance), 1e-20) : 0.0;
    float strictness = facing / (0.75 * PATTERN_SIDE * (1.0 + facing));
    vec3 sum = vec3(0);
    for (int tap = seen.hits ? 1 - PATTERN_SIDE : PATTERN_SIDE; tap < PATTERN_SIDE; tap++) {
        uvec2 other = texelFetch(samples, SAMPLE_STRIDE * pixel_index(seen.pixel + tap * way)).xy;
        float distance = uintBitsToFloat(other.x);
        float off_plane = min(distance - seen.distance, 1e10) * inverse_size - tilt * float(tap);
        float weight = clamp(2.0 - abs(off_plane) * strictness, 1e-6, 1.0) *
                       float(distance < NO_SURFACE) * float(PATTERN_SIDE - abs(tap));
        sum += weight * vec3(unpackUnorm2x16(other.y), 1);
        if (tap == PATTERN_SIDE - 1) break;
    }
    return sum.xy / max(sum.z, 1e-9);
}
