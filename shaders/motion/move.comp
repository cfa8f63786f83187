// Moves each ball by some steps and bounces it off the walls.
#version 450
#include "dispatch.glsl"
#include "motion/fixed.h"

CONSTANT(int, AXES) = 3; // 2 leaves z alone

READS(vec4, places);
READS(vec4, remainders);
READS(vec4, velocities);
// The same again. A software driver pays for each float that it stores, hence the halves.
WRITES(vec2, place_halves);
WRITES(vec4, new_remainders);
WRITES(vec2, velocity_halves);
PUSH(MovePush, push_block);

MovePush push;

// A step this much shorter than the position would lose over 0.05% of itself to rounding, so what
// it loses is carried on to the next, as in Kahan's sum.
const float SHORT_STEP = 1.0 / 8192.0;

void step_axis(inout float position, inout float remainder, inout float velocity, float low,
               float high, float kick) {
    precise float speed = velocity + kick;
    precise float step = speed * push.seconds + remainder;
    precise float free = position + step;
    precise float lost_step = step - (free - position);
    float carried = abs(step) < SHORT_STEP * abs(position) ? lost_step : 0.0;
    precise float below = (low - free) - carried, above = (free - high) + carried;
    bool under = below > 0.0;
    float width = high - low;
    float depth = under ? below : above;
    float inward = under ? 1.0 : -1.0;

    // A fast ball goes on to cross further walls within the step.
    float further = depth > width ? min(ceil(depth / max(width, 1e-30)) - 1.0, 1e7) : 0.0;
    float rest = clamp(depth - further * width, 0.0, width);
    inward = fract(further * 0.5) > 0.0 ? -inward : inward;
    float rebound = abs(speed) * push.bounce;
    int more = int(further);
    float loss = push.bounce;
    [[unroll]] for (int bit = 0; bit < 6; bit++) {
        rebound *= (more >= 63 || (more >> bit & 1) != 0) ? loss : 1.0;
        loss *= loss;
    }

    // Mirroring lifts a ball against gravity. Where that would give back much of the energy that
    // the bounce takes, the ball would shiver for ever, so it leaves from the wall itself.
    float pull = -kick * inward;
    float travel = abs(speed) * push.seconds;
    float gained = pull * (2.0 * min(rest, travel) - 0.5 * travel * (1.0 + push.bounce));
    float lost = 0.5 * abs(speed) * travel * (1.0 - push.bounce * push.bounce);
    bool weighed_down = pull > 0.0 && push.bounce < 1.0 && rest <= 1.01 * travel;
    bool settles = weighed_down && rebound <= pull && abs(speed) <= 3.0 * pull;
    rest = settles || (weighed_down && gained > 0.5 * lost) ? 0.0 : rest;

    bool crossed = depth > 0.0;
    position = crossed ? clamp((inward > 0.0 ? low : high) + inward * rest, low, high) : free;
    remainder = crossed ? 0.0 : carried;
    velocity = crossed && width > 0.0 ? (settles ? 0.0 : inward * rebound) : speed;
}

void main() {
    push = push_block;
    int index = invocation_index();
    int texel = min(index, push.count - 1);
    vec4 place = texelFetch(places, texel);
    vec4 old_remainder = texelFetch(remainders, texel), remainder = old_remainder;
    vec4 old_velocity = texelFetch(velocities, texel), velocity = old_velocity;
    int steps = 0;
    do {
        [[unroll]] for (int axis = 0; axis < AXES; axis++)
            step_axis(place[axis], remainder[axis], velocity[axis], push.low[axis], push.high[axis],
                      push.kick[axis]);
    } while (++steps < push.steps);
    bool stores = index < push.count && velocity.w != FIXED_MARK;
    bool turned = stores && velocity != old_velocity;
    if (stores) imageStore(place_halves, 2 * index, place);
    if (stores && remainder != old_remainder) imageStore(new_remainders, index, remainder);
    if (turned) imageStore(velocity_halves, 2 * index, velocity);
    if (AXES == 3 && stores) imageStore(place_halves, 2 * index + 1, place.zwzw);
    if (AXES == 3 && turned) imageStore(velocity_halves, 2 * index + 1, velocity.zwzw);
}
