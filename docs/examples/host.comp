// The host's own simulation: a fountain. Each drop starts with the members of an mb_device_ball.
#version 450

layout(local_size_x = 64) in;

struct Drop {
    vec3 position;
    float radius;
    float weight;
    uint color;
    float offset;
    float unused;
    vec2 velocity;
};

layout(std430, binding = 0) buffer Drops { Drop drops[]; };
layout(push_constant) uniform Frame { uint frame; };

const float step_seconds = 1.0 / 30;
const uint life = 50; // frames

float random(uint drop, uint salt) {
    uint bits = (drop * 747796405u + salt) * 2891336453u;
    return float(((bits ^ bits >> 15) * 277803737u) >> 8) / float(1 << 24);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (frame % life == i % life) {
        vec4 color = vec4(mix(vec3(0.1, 0.4, 1), vec3(0.3, 0.95, 0.9), random(i, 1)), 1);
        drops[i] = Drop(vec3(0, -2, 0), mix(0.03, 0.06, random(i, 2)), 1, packUnorm4x8(color), 0, 0,
                        vec2(3.6 * random(i, 3) - 1.8, 6 + 2.2 * random(i, 4)));
    }
    drops[i].velocity.y -= 9 * step_seconds;
    drops[i].position.xy += drops[i].velocity * step_seconds;
}
