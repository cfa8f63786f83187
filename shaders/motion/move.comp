// Moves each ball by some steps and bounces it off the walls.
#version 450
#include "dispatch.glsl"

layout(constant_id = 0) const int AXES = 3; // 2 leaves z alone

WRITES(0, vec4, shapes);
WRITES(1, vec4, velocities);
// The same again, since a processor pays for each float that it stores.
WRITES(2, vec2, shape_halves);
WRITES(3, vec2, velocity_halves);
layout(push_constant) uniform Push { MovePush push_block; };

MovePush push;

void step_axis(inout float position, inout float velocity, float low, float high, float kick) {
    precise float speed = velocity + kick;
    precise float free = position + speed * push.seconds;
    bool under = free < low;
    float width = high - low;
    float depth = under ? low - free : free - high;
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
    velocity = crossed && width > 0.0 ? (settles ? 0.0 : inward * rebound) : speed;
}

void main() {
    push = push_block;
    int index = invocation_index();
    vec4 shape = imageLoad(shapes, min(index, push.count - 1));
    vec4 before = imageLoad(velocities, min(index, push.count - 1));
    vec4 velocity = before;
    int steps = 0;
    do {
        [[unroll]] for (int axis = 0; axis < AXES; axis++)
            step_axis(shape[axis], velocity[axis], push.low[axis], push.high[axis], push.kick[axis]);
    } while (++steps < push.steps);
    bool stores = index < push.count, turned = stores && velocity != before;
    if (stores) imageStore(shape_halves, 2 * index, shape);
    if (turned) imageStore(velocity_halves, 2 * index, velocity);
    if (AXES == 3 && stores) imageStore(shape_halves, 2 * index + 1, shape.zwzw);
    if (AXES == 3 && turned) imageStore(velocity_halves, 2 * index + 1, velocity.zwzw);
}
