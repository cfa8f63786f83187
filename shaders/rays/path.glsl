// What a ray does at glass and metal (Whitted, 1980). Both parts of a split are followed, so there is
// no noise. The weaker goes first, and so few ever wait.

struct Path {
    vec3 origin, direction;
    vec3 weight; // the share of what it sees that reaches the pixel; 0 for no path
    uint medium; // the colour of the glass where it entered, as square roots
    int inside;  // as in Ray
    int crossings;
};

const bool HAS_GLASS = (STYLES & 1 << STYLE_GLASS) != 0;
const int MAX_CROSSINGS = HAS_GLASS ? 8 : 6;

// A path is given up by degrees, from four times this weight down to it, so that no frame differs
// much from the next. In the air it then sees the surroundings straight away, and amid glass alone
// they look much the same.
const float LOST_WEIGHT = 0.004;
const float LOST_WEIGHT_IN_AIR = STYLES == 1 << STYLE_GLASS ? 0.04 : LOST_WEIGHT;

// How far from the surface a path starts, in thresholds of the field: more than a root is off by.
const float CLEARANCE = INVERSE_SQUARE ? 3e-3 : 1e-3;

Path path, waiting[2];
vec3 light; // that the paths of this point of the picture have found

float strength(Path p) {
    return max(max(p.weight.r, p.weight.g), p.weight.b);
}

Path either(Path a, Path b, bool takes_b) {
    return Path(mix(a.origin, b.origin, bvec3(takes_b)), mix(a.direction, b.direction, bvec3(takes_b)),
                mix(a.weight, b.weight, bvec3(takes_b)), mix(a.medium, b.medium, takes_b),
                mix(a.inside, b.inside, takes_b), mix(a.crossings, b.crossings, takes_b));
}

uint pack_medium(vec3 color) {
    return packUnorm4x8(vec4(sqrt(color), 0));
}

vec3 medium_color(Path p) {
    vec3 roots = unpackUnorm4x8(p.medium).rgb;
    return roots * roots;
}

// By Beer and Lambert, in the mean of the colours at the two ends.
vec3 transmittance(vec3 end_color, float length) {
    vec3 color = clamp(0.5 * (medium_color(path) + end_color), 0.004, 1.0);
    return exp2(log2(color) * (length * scenery.inverse_tint_depth));
}

// The share of unpolarized light that is mirrored, from the cosines on the two sides.
float fresnel(float near, float far, float ratio) {
    float across = (ratio * near - far) / max(ratio * near + far, 1e-9);
    float along = (near - ratio * far) / max(near + ratio * far, 1e-9);
    return 0.5 * (across * across + along * along);
}

// What a step leaves to the surroundings.
Path escaped;

// What is given up within glass counts as the mean light, so that none is lost.
void give_up_if_weak(inout Path p, bool has_room) {
    bool is_in_air = p.inside == 0;
    float least = mix(LOST_WEIGHT, LOST_WEIGHT_IN_AIR, is_in_air);
    float kept = smoothstep(least, 4.0 * least, strength(p)) *
                 float(all(bvec2(has_room, p.crossings <= MAX_CROSSINGS)));
    Path lost = p;
    lost.weight *= 1.0 - kept;
    escaped = either(escaped, lost, all(bvec2(is_in_air, strength(lost) > 0.0)));
    light += mix(lost.weight * scenery.mean_light.rgb, vec3(0), bvec3(is_in_air));
    p.weight *= kept;
}

// Goes on with one of the two, or else with one that waits.
void follow(Path a, Path b) {
    if (!HAS_GLASS) {
        give_up_if_weak(a, true);
        path = a;
        return;
    }
    bool has_room = strength(waiting[1]) == 0.0, a_is_stronger = strength(a) > strength(b);
    give_up_if_weak(a, has_room || a_is_stronger);
    give_up_if_weak(b, has_room || !a_is_stronger);
    bool b_is_weaker = strength(b) < strength(a);
    Path weak = either(a, b, b_is_weaker), strong = either(b, a, b_is_weaker);
    bool pushes = strength(weak) > 0.0, pops = strength(strong) == 0.0;
    Path first = waiting[0];
    path = either(either(strong, weak, pushes), first, pops);
    waiting[0] = either(either(first, strong, pushes), waiting[1], pops);
    waiting[1] = either(waiting[1], first, pushes);
    waiting[1].weight *= float(!pops);
}

// Splits the path at a surface that is `distance` along it. `goes_on` is false if it ends there.
void scatter(float distance, Surface surface, bool goes_on) {
    bool is_glass = has_style(surface.group, 1 << STYLE_GLASS);
    int beyond = 1 << surface.group & ~path.inside;
    float ratio = mix(1.0, scenery.ior, (path.inside & frame.glass_groups) != 0) /
                  mix(1.0, scenery.ior, (beyond & frame.glass_groups) != 0);
    vec3 normal = surface.normal, point = path.origin + distance * path.direction;
    // Rounding can make a ray meet the surface that it is leaving. Then it just carries on.
    float near = max(-dot(normal, path.direction), 0.0);
    float far2 = 1.0 - squared(ratio) * (1.0 - squared(near)), far = sqrt(max(far2, 0.0));
    float mirrored = mix(1.0, fresnel(near, far, ratio), all(bvec3(is_glass, far2 > 0.0, near > 0.0)));

    vec3 weight = mix(vec3(0), path.weight, bvec3(goes_on));
    vec3 aside = normal * (min(CLEARANCE / max(surface.steepness, 1e-9), 0.01) +
                           1e-6 * (length(point) + distance));
    Path reflected = Path(point + aside, normalize(path.direction + 2.0 * near * normal),
                          weight * mix(surface.color, vec3(mirrored), bvec3(is_glass)), path.medium,
                          path.inside, path.crossings + 1);
    Path refracted = Path(point - aside, normalize(ratio * path.direction + (ratio * near - far) * normal),
                          weight * (1.0 - mirrored),
                          mix(path.medium, pack_medium(surface.color), beyond != 0), beyond,
                          path.crossings + 1);
    follow(reflected, refracted);
}
