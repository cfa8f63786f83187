// PLANE_LEADS holds the margin by which a pixel's group leads the next, as a float whose lowest four
// bits name the group. It is never denormal, since a device may flush those.
const float NO_MARGIN = 1e-35;

uvec4 pack_leads(ivec4 leaders, vec4 margins) {
    margins = mix(margins, vec4(0.5 * NO_MARGIN), lessThan(abs(margins), vec4(NO_MARGIN)));
    return floatBitsToUint(margins) & ~15u | uvec4(leaders);
}

ivec4 leaders_of(uvec4 leads) {
    return ivec4(leads & 15u);
}

vec4 margins_of(uvec4 leads) {
    return uintBitsToFloat(leads & ~15u);
}

// How far the group that leads in `own` is ahead at other pixels: negative past a seam. Where no
// ball reaches, nobody is ahead.
vec4 lead_at(uvec4 own, uvec4 others) {
    vec4 margins = max(margins_of(others) - NO_MARGIN, 0.0);
    return mix(-margins, margins, equal(leaders_of(own), leaders_of(others)));
}
