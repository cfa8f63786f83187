// What lies around a ball: its neighbours, the walls and the obstacles that it may touch.
#include "motion/flow.glsl"

CONSTANT(bool, OBSTRUCTED) = false;

READS(vec4, states);
READS(uvec4, tags);
READS(uvec4, neighbors);
READS(uint, neighbor_counts);
READS(vec4, contacts); // as flow_contacts.comp writes them
READS(vec4, contact_speeds);
PUSH(Stretch, stretch);

// Wendland's kernel, reaching 2 spacings, over its sum on a square or cubic lattice.
const float LATTICE_SUM = DIMS == 2 ? 1.8627 : 2.4746;
// The part of that sum which lies behind a wall, for a ball that touches it.
const float WALL_SHARE = DIMS == 2 ? 0.131 : 0.124;

float closeness(float distance) {
    return max(1.0 - 0.5 * distance, 0.0);
}

float kernel_times_sum(float distance) {
    float square = closeness(distance) * closeness(distance);
    return square * square * (1.0 + 2.0 * distance);
}

// The kernel's gradient is -SLOPE * slope_shape * offset.
#define SLOPE (5.0 / LATTICE_SUM)

float slope_shape(float distance) {
    return closeness(distance) * closeness(distance) * closeness(distance);
}

uvec4 neighbor_quad(int ball, int quad) {
    return texelFetch(neighbors, quad * plan.capacity + ball);
}

// An obstacle lies wholly behind its plane, which moves along its normal.
struct Contact {
    vec3 normal;
    float gap; // that the ball may close
    float speed;
};

Contact contact_at(int ball, int which, vec3 position, float step) {
    vec4 plane = texelFetch(contacts, CONTACT_TEXELS * ball + 1 + which);
    float speed = texelFetch(contact_speeds, ball)[which];
    return Contact(in_dims(plane.xyz), dot_in_dims(plane.xyz, position) - plane.w - speed * step, speed);
}

int contact_count(int ball) {
    return OBSTRUCTED ? int(texelFetch(contacts, CONTACT_TEXELS * ball).x) : 0;
}

// Solids count as liquid at rest. `solid` is the gradient of their share of the kernel, and the share.
vec4 with_plane(vec4 solid, vec3 normal, float gap) {
    float near = clamp(1.0 - gap, 0.0, 1.0), cube = WALL_SHARE * near * near * near;
    return solid * (1.0 - cube * near) + vec4(-4.0 * cube * (1.0 - solid.w) * normal, cube * near);
}

vec4 solid_share(int ball, vec3 position, float step) {
    vec4 solid = vec4(0);
    [[unroll]] for (int axis = 0; axis < DIMS; axis++) {
        solid = with_plane(solid, mat3(1)[axis], position[axis] - plan.low[axis]);
        solid = with_plane(solid, -mat3(1)[axis], plan.high[axis] - position[axis]);
    }
    if (!OBSTRUCTED) return solid;
    Contact nearest = contact_at(ball, 0, position, step);
    // An obstacle may line a wall, and must not count twice.
    vec4 obstacle = with_plane(vec4(0), nearest.normal, nearest.gap);
    return contact_count(ball) > 0 && obstacle.w > solid.w ? obstacle : solid;
}
