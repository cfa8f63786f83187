// Writes each ball's term, as terms.glsl lays them out.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"
#include "color.glsl"
#include "picture/plan.glsl"
#include "picture/terms.glsl"
#include "picture/packed_color.glsl"
#include "picture/filed.glsl"

CONSTANT(int, ITEMS) = 1;

WRITES(vec2, term_halves);
WRITES(uvec2, extras);

// Keeps a ball on a pixel centre finite. Being the same for all, it lets the stronger ball win.
const float SMALLEST_DISTANCE2 = 1e-16;
const float SQUARE_OF_EQUAL_AREA = 0.886227; // half its side, for a disc of radius 1

// A ball on the picture, in pixels.
struct Footprint {
    float amplitude;
    float support2, spread2; // squared: its own support, and the most once specks are spread
    float height2;           // off the plane
    float shown2;            // the squared radius at which it shows alone, if there may be specks
    bool is_speck;
};

float bounded_square(float pixels) {
    return clamp(squared(pixels), 1e-30, 1e30);
}

Footprint footprint_of(Place place, Look look) {
    float support = place.support * plan.scale.x;
    Footprint ball = Footprint(support > 1e-15 ? look.amplitude : 0.0, bounded_square(support),
                               bounded_square(spread_support(place.support)),
                               height2_of(place, look), 0.0, false);
    if (SPECKS && ball.amplitude > 0.0)
        ball.shown2 = ball.support2 * kernel_inverse(kernel, scene.threshold / ball.amplitude, 9);
    ball.is_speck = ball.shown2 > ball.height2 && ball.shown2 < SPECK_RADIUS * SPECK_RADIUS &&
                    (KERNEL == KERNEL_INVERSE_SQUARE || support < SPECK_SUPPORT);
    return ball;
}

// Its amplitude is over the threshold, and small enough to be squared.
Profile blend_profile(Footprint ball) {
    float kept = ball.support2 / ball.spread2 * squared(plan.reach_scale / plan.scale.x);
    return Profile(1.0 / ball.spread2, clamp(ball.amplitude / scene.threshold, 0.0, 1e9) * kept,
                   ball.height2 / ball.spread2);
}

Profile unbounded_profile(Footprint ball) {
    float softening = ball.is_speck ? max(ball.shown2 / SPECK_PEAK, 0.5) : SMALLEST_DISTANCE2;
    return Profile(ball.height2 + softening, ball.amplitude * ball.support2, 0.0);
}

// Spreading keeps the term's integral, so that crowds of specks still merge.
Profile spread_profile(Footprint ball) {
    float spread = ball.amplitude * ball.support2 / ball.spread2;
    return Profile(1.0 / ball.spread2, speck_amplitude(spread, ball.height2 / ball.support2), 0.0);
}

// It keeps the term's value at the radius.
Profile halo_profile(Footprint ball) {
    float radius2 = ball.support2 / squared(scene.support_scale);
    float at_radius = kernel_value(kernel, min(radius2 / ball.spread2, 1.0 / squared(scene.support_scale)));
    return Profile(1.0 / ball.spread2, ball.amplitude / (scene.amplitude_scale * at_radius),
                   ball.height2 / ball.spread2);
}

Profile profile_of(Place place, Look look) {
    Footprint ball = footprint_of(place, look);
    Profile profile = Profile(1.0 / ball.support2, ball.amplitude, ball.height2 / ball.support2);
    if (BLENDS) profile = blend_profile(ball);
    else if (UNBOUNDED) profile = unbounded_profile(ball);
    else if (HALOS && !ball.is_speck) profile = halo_profile(ball);
    else if (SPECKS && (ball.is_speck || ball.support2 < squared(0.5 * MIN_SUPPORT)))
        profile = spread_profile(ball);
    if (ball.is_speck) profile.extra = -SQUARE_OF_EQUAL_AREA * sqrt(ball.shown2 - ball.height2);
    return profile;
}

int half_of(int slot) {
    return ALIKE ? 2 + slot : 2 * slot;
}

void main() {
    load_plan();
    // The scattered reads come first, so that their cache misses overlap.
    Place places[ITEMS];
    Look looks[ITEMS];
    int slots[ITEMS];
    [[unroll]] for (int item = 0; item < ITEMS; item++) {
        Filed filed = filed_at(item_index(item, ITEMS));
        int index = filed.index;
        slots[item] = filed.slot;
        // A processor waits for its stores' misses one by one, so a load fetches each line first.
        int fetched = floatBitsToInt(imageLoad(term_halves, half_of(slots[item])).x);
        if (HAS_EXTRAS) fetched |= int(imageLoad(extras, slots[item]).x);
        if (RANKS) slots[item] |= fetched & plan.levels[0].zero;
        places[item] = load_place(index);
        if (item == 0 || !ALIKE || COLORS) looks[item] = load_look(index);
    }
    if (ALIKE) {
        Profile profile = profile_of(places[0], looks[0]);
        int part = invocation_index();
        vec2 halves = part == 0 ? vec2(profile.size, profile.amplitude) : vec2(profile.extra);
        // The second invocation has a ball even in a scene of one, as reads are clamped.
        if (part < 2) imageStore(term_halves, part, halves.xyxy);
    }
    [[unroll]] for (int item = 0; item < ITEMS; item++) {
        int slot = slots[item];
        bool stores = item_index(item, ITEMS) < scene.count;
        vec2 position = clamp(to_pixels(places[item].centre.xy), -1e18, 1e18);
        if (stores) imageStore(term_halves, half_of(slot), position.xyxy);
        Profile profile = ALIKE ? Profile(0.0, 0.0, 0.0) : profile_of(places[item], looks[item]);
        if (stores && !ALIKE)
            imageStore(term_halves, 2 * slot + 1, vec4(profile.size, profile.amplitude, 0, 0));
        uint color = COLORS ? pack_color(unpack_linear(looks[item].color)) : 0u;
        if (stores && HAS_EXTRAS)
            imageStore(extras, slot, uvec4(color, floatBitsToUint(profile.extra), 0, 0));
    }
}
