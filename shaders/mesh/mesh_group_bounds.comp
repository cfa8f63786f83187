// Bounds an inverse-square field in a node's children, from groups of balls.
#version 450
#include "dispatch.glsl"

#include "groups.glsl"

#include "bounds.glsl"

// After so many turns it takes any group. The bounds are then looser, and still hold.
const int BUDGET = 16384;

// A group's sum lies between those of one ball that is this much nearer and further. From afar its
// balls' displacements cancel, and Taylor's remainder is at most 3 variance / gap^4.
float blur_of(Multipole pole, float gap) {
    float radius = pole.radius * mesh.tree_unit;
    bool is_afar = gap > 4.0 * radius && pole.group.offset == 0.0;
    return is_afar ? 3.0 * pole.variance * squared(mesh.tree_unit) / gap : radius;
}

// Returns whether the node needs its children instead.
bool visit(Multipole pole) {
    vec3 centre = centre_of(pole);
    // Along each axis, as add_bounds blurs a ball.
    vec3 outside = max(middles[0] - centre, centre - middles[1]) - half_side;
    float gap = length(max(outside - pole.radius * mesh.tree_unit, 0.0));
    float blur = blur_of(pole, gap);
    float amplitude = pole.group.mass * squared(mesh.tree_unit); // in thresholds
    // Far from small nodes the field is flat, so a little slack would keep many.
    float slack = 2e-3 * min(1.0, 64.0 * half_side / gap);
    bool is_faint = gap > 0.0 && 2.0 * blur * abs(amplitude) < slack * cubed(gap);
    bool is_tight = blur <= half_side / 3.0 || is_faint || work > BUDGET;
    bool opens = int(pole.bounds.w) < 0 && (pole.group.mass == 0.0 || !is_tight);
    float offset = abs(pole.group.offset) * mesh.tree_unit;
    vec2 offsets = offset > 0.0 ? max(offset + vec2(-blur, blur), 0.0) : vec2(0);
    vec2 bases = offsets * offsets + 1e-24;
    Element stand_in =
        Element(centre, 1.0, bases.x, opens ? 0.0 : amplitude * scene.threshold, 0u, 0, true);
    is_rival = GROUPED && pole.groups != 1u << push.group;
    add_bounds(stand_in, blur, bases.y - bases.x);
    return opens;
}

void main() {
    int item = begin_node();
    Walk walk = Walk(mesh.tree_top, 0, 0);
    summed_groups = ~0u;
    work = 0;
    for (bool goes_on = true; goes_on;) {
        goes_on = advance(walk, visit(multipole_at(walk)));
        if (!goes_on) break;
    }
    end_node(item);
}
