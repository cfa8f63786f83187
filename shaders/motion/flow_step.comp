// One inner step: the neighbours and gravity change each ball's velocity, and it moves as far as the
// obstacles and the walls let it.
#version 450
#include "motion/surroundings.glsl"

CONSTANT(bool, GROUPED) = false;
CONSTANT(bool, COHESIVE) = false;

READS(vec4, pulls);
WRITES(vec4, new_states);
WRITES(uvec2, pairs);

// Nearer than this, balls repel whatever their pressure, so that sprays and skins do not clump.
const float CORE = 0.9, CORE_STIFFNESS = 0.03;
const float IMPACT_DRAG = 2.0; // grows with the speed of approach
const float GROUP_REPULSION = 0.003; // keeps groups from mixing
// Under pressure, balls lock like grains, and buoyancy alone would not part two groups. So a lighter
// ball is lifted past a heavier one by this share of their pressure. Twice as much would feed itself.
const float UNLOCKING = 0.36;
const float DEEPEST_UNLOCKED = 500.0; // spacings; so it fades away with gravity
const float CLEARLY_LIGHTER = 0.05;
const float COINCIDENT = 0.05;
const float CROWD = DIMS == 2 ? 2.0 : 3.5; // over three times the crowding at rest
const float DEEPEST_DENT = 0.4; // of a ball's half spacing, where obstacles disagree

struct Ball {
    vec3 position, velocity;
    float inverse_mass, pressure;
};

struct Sums {
    vec3 push;
    vec4 drag; // and the sum of its weights
    float crowding;
    float lift; // against gravity
};

float weight; // the length of gravity

void add_neighbor(inout Sums sums, Ball ball, int other, bool is_real, bool is_foreign) {
    vec3 apart = ball.position - POSITION(states, other);
    vec3 passing = VELOCITY(states, other) - ball.velocity;
    float distance = sqrt(dot_in_dims(apart, apart)), shape = is_real ? slope_shape(distance) : 0.0;
    float pressure = ball.pressure + uintBitsToFloat(texelFetch(tags, other).w);
    if (GROUPED) pressure += is_foreign ? GROUP_REPULSION * plan.stiffness : 0.0;
    float core = CORE_STIFFNESS * plan.stiffness * max(CORE - distance, 0.0);
    sums.push += apart * (SLOPE * shape * pressure + core);
    float drag = shape * (plan.viscosity + IMPACT_DRAG * clamp(dot_in_dims(passing, apart), 0.0, 0.4));
    sums.drag += vec4(passing, 1) * drag;
    sums.crowding += is_real && distance < COINCIDENT ? CROWD : shape;
    if (!GROUPED) return;
    float lighter = ball.inverse_mass - uintBitsToFloat(texelFetch(tags, other).y);
    sums.lift += shape * min(pressure, 2.0 * DEEPEST_UNLOCKED * weight) *
                 clamp(lighter * (1.0 / CLEARLY_LIGHTER), -1.0, 1.0);
}

Sums sum_neighbors(Ball ball, int index) {
    Sums sums = Sums(vec3(0), vec4(0), 0.0, 0.0);
    int count = int(texelFetch(neighbor_counts, index).x);
    for (int quad = 0; 4 * quad < count;) {
        uvec4 entries = neighbor_quad(index, quad);
        [[unroll]] for (int i = 0; i < 4; i++) {
            bool is_real = 4 * quad + i < count;
            add_neighbor(sums, ball, is_real ? int(entries[i] & NUMBER_MASK) : index, is_real,
                         entries[i] > NUMBER_MASK);
        }
        if (4 * ++quad >= count) break;
    }
    // A full list is lopsided, and would drive the whole crowd one way.
    sums.crowding = count == 4 * QUADS ? CROWD : sums.crowding;
    sums.push = sums.crowding >= CROWD ? vec3(0) : sums.push;
    sums.lift = sums.crowding >= CROWD ? 0.0 : sums.lift;
    return sums;
}

// Balls at one point have no direction to part in, so each is given its own.
vec3 scatter(uint number, vec3 position) {
    uvec3 bits = (number + floatBitsToUint(position.x)) * uvec3(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u);
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return in_dims(vec3(ivec3(bits >> 8)) / 16777216.0 - 0.5);
}

// Takes from the velocity what would carry the ball into an obstacle, and returns the ball's way.
// A ball that is inside one is lifted out, and gains no speed by that.
vec3 way_past_obstacles(inout Ball ball, int index, vec3 shift, float step) {
    int count = contact_count(index);
    float longest = texelFetch(contacts, CONTACT_TEXELS * index).y;
    ball.velocity *= min(longest / max(length(ball.velocity), 1e-20), 1.0);
    shift *= min(longest, 1.0);
    // Twice over, with the nearest last.
    for (int turn = 2 * count - 1; turn >= 0;) {
        Contact contact = contact_at(index, turn >= count ? turn - count : turn, ball.position, step);
        float least = contact.speed - max(contact.gap, 0.0);
        ball.velocity += contact.normal * max(least - dot(contact.normal, ball.velocity), 0.0);
        shift += contact.normal * max(min(-contact.gap, 1.0) - dot(contact.normal, shift), 0.0);
        if (--turn < 0) break;
    }
    vec3 way = within_walls(ball.position + ball.velocity + shift) - ball.position;
    for (int which = 0; which < count;) {
        Contact contact = contact_at(index, which, ball.position, step);
        float room = max(contact.gap + DEEPEST_DENT, 0.0) + max(-contact.speed, 0.0) + 1e-4;
        float share = room / max(-dot(contact.normal, way), room);
        way *= share;
        ball.velocity *= share;
        if (++which == count) break;
    }
    return way;
}

vec3 along_walls(vec3 velocity, vec3 position) {
    velocity = mix(velocity, max(velocity, 0.0), lessThanEqual(position, plan.low.xyz));
    return mix(velocity, min(velocity, 0.0), greaterThanEqual(position, plan.high.xyz));
}

void main() {
    plan = plan_block;
    float step = stretch.step;
    bool is_last = step + float(disguised(1)) == stretch.steps;
    int invocation = invocation_index(), index = min(invocation, plan.liquid_count - 1);
    uvec4 tag = texelFetch(tags, index);
    Ball ball = Ball(POSITION(states, index), VELOCITY(states, index), uintBitsToFloat(tag.y),
                     uintBitsToFloat(tag.w));
    weight = max(length(in_dims(plan.gravity.xyz)), 1e-20);
    Sums sums = sum_neighbors(ball, index);
    vec3 from_solids = -solid_share(index, ball.position, step).xyz;
    sums.push += ball.pressure * from_solids;
    if (GROUPED) sums.push -= in_dims(plan.gravity.xyz) * (UNLOCKING * sums.lift / weight);
    if (COHESIVE) sums.push += in_dims(texelFetch(pulls, index).xyz);
    vec3 drag = sums.drag.xyz / max(sums.drag.w * ball.inverse_mass, 1.0);
    ball.velocity = in_dims(ball.velocity + plan.gravity.xyz + (sums.push + drag) * ball.inverse_mass);
    ball.velocity = along_walls(ball.velocity, ball.position);

    vec3 jitter = scatter(tag.x + 977u * floatBitsToUint(stretch.start + step), ball.position);
    vec3 shift = sums.crowding >= CROWD ? 2.0 * jitter + from_solids : vec3(0);
    vec3 way = OBSTRUCTED ? way_past_obstacles(ball, index, shift, step) : ball.velocity + shift;
    vec3 position = within_walls(ball.position + way);
    vec3 velocity = along_walls(ball.velocity, position);
    if (invocation >= plan.liquid_count) return;
    STORE_STATE(new_states, index, position, velocity);
    // For the next sort.
    if (is_last) imageStore(pairs, index, uvec4(cell_key(position), index, 0, 0));
}
