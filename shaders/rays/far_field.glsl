// Inverse-square has no reach, so every ball matters to every interval. The distant ones are taken
// in groups (Barnes and Hut, 1986), with their second moments, and summed once for all of a beam's
// rays into a polynomial: cubic along the beam and quadratic across it.

// The cubic is known at four knots, Chebyshev's points. The matrix turns its values there into
// coefficients.
const vec4 KNOTS = vec4(-0.9238795, -0.3826834, 0.3826834, 0.9238795);
const mat4 CUBIC_FROM_KNOTS = mat4(-0.1035534, 0.1120854, 0.7071068, -0.7653669,
                                      0.6035534, -1.5771610, -0.7071068, 1.8477591,
                                      0.6035534, 1.5771610, -0.7071068, -1.8477591,
                                      -0.1035534, -0.1120854, 0.7071068, 0.7653669);

struct FarField {
    vec3 middle;
    mat3 axes; // two across the beam, and one along it
    float half_length;
    vec4 value, by_x, by_y, by_xx, by_xy, by_yy; // derivatives at the knots
    vec2 skew; // how the first power left out adds up, across the beam
} far;

// Each of the scene's groups has derivatives of its own.
vec4 kept_derivatives[16][6];

void keep_far_field(int group) {
    kept_derivatives[group] =
        vec4[](far.value, far.by_x, far.by_y, far.by_xx, far.by_xy, far.by_yy);
}

void recall_far_field(int group) {
    if (GROUPED && INVERSE_SQUARE) {
        vec4 kept[6] = kept_derivatives[group];
        far = FarField(far.middle, far.axes, far.half_length, kept[0], kept[1], kept[2], kept[3],
                       kept[4], kept[5], far.skew);
    }
}

void add_to_far_field(bool adds, Multipole pole) {
    vec3 from_group = far.middle - pole.centre;
    vec3 local = from_group * far.axes;
    vec4 ahead = KNOTS * far.half_length;
    vec4 along = local.z + ahead;
    vec4 inverse = 1.0 / (along * along + (dot(local.xy, local.xy) + squared(pole.group.offset)));
    inverse = mix(vec4(0), inverse, bvec4(adds));
    vec3 pulled = pole.spread * far.axes[2];
    vec4 moment = dot(from_group, pole.spread * from_group) +
                  ahead * (2.0 * dot(from_group, pulled) + ahead * dot(far.axes[2], pulled));
    vec4 term = group_terms(pole, inverse, moment);
    vec4 first = -2.0 * term * inverse, second = -4.0 * first * inverse;
    far.skew += local.xy * (second.y * 0.5);
    far.value += term;
    far.by_x += first * local.x;
    far.by_y += first * local.y;
    far.by_xx += first + second * (local.x * local.x);
    far.by_xy += second * (local.x * local.y);
    far.by_yy += first + second * (local.y * local.y);
}

// Whether the errors of grouping and of the polynomial are small: beside the group's own term, or
// beside the threshold. Each grows with its size over the gap, to the first power that is left out.
bool is_far(Multipole pole, float width, Query query) {
    Group group = pole.group;
    vec3 apart = far.middle - pole.centre;
    float distance2 = dot(apart, apart) + squared(group.offset), radius = pole.radius;
    float gap = sqrt(distance2) - 0.5 * (radius + far.half_length + width);
    float across = width * (6.0 * squared(width) + 4.0 * pole.variance);
    float along = 2.0 * squared(squared(far.half_length));
    float error = (0.8 * grouping_error(pole) + across) * gap + along;
    float clearance = radius + far.half_length + width;
    float color_reach = mix(0.0, scene.color_reach, query.blends_colors);
    float allowed = query.error_scale * max(1.4e-4 * abs(group.mass), 3e-5 * distance2);
    return group.mass != 0.0 &&
           distance2 > squared(clearance + max(0.3 * clearance, color_reach * group.support)) &&
           error * abs(group.mass) < allowed * squared(squared(gap));
}

// The same `value` all over this much of the beam.
void start_far_field(Beam beam, float length, float value) {
    vec3 across = normalize(
        cross(beam.direction, abs(beam.direction.x) < 0.6 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    far = FarField(beam.origin + (beam.start + 0.5 * length) * beam.direction,
                   mat3(across, cross(beam.direction, across), beam.direction), 0.5 * length,
                   vec4(value), vec4(0), vec4(0), vec4(0), vec4(0), vec4(0), vec2(0));
}

// Lists one group's balls near this much of the beam, and sums the rest.
void gather_group(Beam beam, float length, int list_level, Query query, int last_turn,
                  bool is_wanted) {
    summed_groups = 1u << query.group;
    start_far_field(beam, length, 0.0);
    float width = width_at(beam, beam.start + length);
    Walk walk = Walk(frame.top_level, 0, 0);
    bool goes_on = is_wanted;
    while (goes_on) {
        Multipole pole = load_multipole(frame.count, node_at(frame.count, walk));
        bool summed = !DIRECT && is_far(pole, width, query);
        bool near = !summed && !is_empty(pole.bounds);
        bool listed = near && (is_ball(pole.bounds) || walk.level <= list_level);
        add_to_far_field(summed, pole);
        list_nodes(int(listed), is_ball(pole.bounds), walk);
        goes_on =
            advance(walk, near && !listed) && list_fits() && work < last_turn;
    }
}

// The same for the groups whose surfaces may lie there. Returns the most that their skews come to.
float gather_near_and_far(Beam beam, float length, int list_level, Query query, bool is_wanted) {
    int groups = mix(0, listed_groups | query.inside, is_wanted), last_turn = work + MAX_WALK;
    float skew = 0.0;
    clear_list();
    while (has_group(groups)) {
        Query of_group = for_first_group(query, groups);
        int first = list_size;
        gather_group(beam, length, list_level, of_group, last_turn, is_wanted);
        skew = max(distance(far.skew, vec2(0)), skew);
        if (GROUPED) {
            chain_entries(first, of_group.group);
            keep_far_field(of_group.group);
        }
        if (!has_other_group(groups, of_group.group)) break;
    }
    if (work >= last_turn) list_size = LIST_CAPACITY + 1;
    return skew;
}

vec4 far_at_knots(vec4 x, vec4 y) {
    return far.value + x * (far.by_x + 0.5 * x * far.by_xx + y * far.by_xy) +
           y * (far.by_y + 0.5 * y * far.by_yy);
}

// The far field on a ray, as a cubic in the distance from `origin`.
vec4 far_cubic(vec3 origin, vec3 direction) {
    vec3 start = (origin - far.middle) * far.axes, heading = direction * far.axes;
    vec4 distances = (KNOTS * far.half_length - start.z) / heading.z;
    vec4 c = CUBIC_FROM_KNOTS *
             far_at_knots(start.x + distances * heading.x, start.y + distances * heading.y);
    float z = start.z / far.half_length, rate = heading.z / far.half_length;
    return vec4(c.x + z * (c.y + z * (c.z + z * c.w)),
                (c.y + z * (2.0 * c.z + 3.0 * z * c.w)) * rate,
                (c.z + 3.0 * z * c.w) * squared(rate), c.w * cubed(rate));
}

// Its gradient and its value at a point.
vec4 far_at(vec3 point) {
    vec3 local = (point - far.middle) * far.axes;
    float z = local.z / far.half_length;
    vec4 weights = vec4(1, z, z * z, cubed(z)) * CUBIC_FROM_KNOTS;
    vec4 cubic = far_cubic(point, far.axes[2]);
    vec3 gradient =
        vec3(dot(weights, far.by_x + local.x * far.by_xx + local.y * far.by_xy),
             dot(weights, far.by_y + local.x * far.by_xy + local.y * far.by_yy), cubic.y);
    return vec4(far.axes * gradient, cubic.x);
}
