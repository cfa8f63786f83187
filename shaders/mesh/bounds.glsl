// Finds which of a node's eight children the surface may cross. No kernel rises, so a term lies
// between its values at a box's nearest and furthest points: interval arithmetic (Moore, 1966).
READS(uvec2, items);
WRITES(uint, kept_children);

// Covers the error of the sums that give the signs, which must never contradict a bound.
const float WIDENING = KERNEL == KERNEL_INVERSE_SQUARE ? 4e-3 : 5e-4;

vec3 middles[2];
float half_side; // with the margin
vec2 bounds[8];  // the least and the greatest F

// Of the ball at hand. A rival's term takes from the least F, since it may win the place.
bool is_rival = false;

int begin_node() {
    int item = begin_item();
    float side = node_side(push.level - 1);
    middles[0] = (2.0 * vec3(key_node(texelFetch(items, item).xy)) + 0.5) * side - 0.5;
    middles[1] = middles[0] + side;
    half_side = 0.5 * side - 0.5 + grid.margin;
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec4 sums = saved(i, vec4(0));
        bounds[2 * i] = sums.xy;
        bounds[2 * i + 1] = sums.zw;
    }
    return item;
}

// A term's q2 in a child lies between these.
void add_range(int child, float amplitude, float least, float greatest) {
    vec2 terms = amplitude * (1.0 + vec2(-WIDENING, WIDENING)) *
                 vec2(kernel_value(kernel, greatest), kernel_value(kernel, least));
    bounds[child] += is_rival ? vec2(min(-terms.y, 0.0), 0) : amplitude < 0.0 ? terms.yx : terms;
}

vec3 child_middle(int child) {
    return mix(middles[0], middles[1], bvec3(corner_of(child)));
}

// A ball that lies within `blur` of its centre, and whose base may be greater by `more_base`.
void add_bounds(Element ball, float blur, float more_base) {
    vec3 nearest[2], furthest[2];
    [[unroll]] for (int i = 0; i < 2; i++) {
        mat2x3 range = q2_range_shares(ball, middles[i], vec3(half_side + blur));
        nearest[i] = range[0];
        furthest[i] = range[1] + vec3(0, 0, more_base);
    }
    [[unroll]] for (int child = 0; child < LATE(8); child++) {
        ivec3 c = corner_of(child);
        add_range(child, ball.amplitude, nearest[c.x].x + nearest[c.y].y + nearest[c.z].z,
                  furthest[c.x].x + furthest[c.y].y + furthest[c.z].z);
    }
}

bool may_hold_surface(int child) {
    vec3 middle = child_middle(child);
    vec3 past = max(vec3(mesh.first.xyz) - middle, middle - vec3(mesh.last.xyz));
    float crop_distance = max(past.x, max(past.y, past.z));
    if (crop_distance > half_side || bounds[child].y < scene.threshold) return false;
    return crop_distance > -half_side || !(bounds[child].x > scene.threshold);
}

void end_node(int item) {
    [[unroll]] for (int i = 0; i < 4; i++) save(i, vec4(bounds[2 * i], bounds[2 * i + 1]));
    uint kept = 0u;
    [[unroll]] for (int child = 0; child < 8; child++)
        kept |= uint(may_hold_surface(child)) << child;
    if (!is_idle()) imageStore(kept_children, item, uvec4(kept));
}
