// The surface at a root, from the listed balls: its analytic normal and its colour.

struct Surface {
    float correction; // a Newton step, to add to the distance along the ray
    vec3 normal;      // on the ray's side
    vec3 color;       // linear
    float steepness;  // of the field
    int group;
};

// To the gradient and value in `field`, and to the weighted colour and its weight.
void add_to_surface(vec3 point, Element ball, inout vec4 field, inout vec4 color) {
    vec4 q2s = q2_and_gradient(ball, point);
    float q2 = q2s.w, term = term_of(ball, q2);
    float slope = ball.amplitude * kernel_slope(kernel, off_centre(q2));
    field += vec4(q2s.xyz * slope, term);
    color += color_weight(term, q2) * vec4(unpack_linear(ball.color), 1);
}

// With a weight of 1. An index that varies would make all of `frame` slow.
vec4 mean_color_of(int group) {
    return GROUPED ? frame_block.mean_colors[group] : frame.mean_colors[0];
}

// The gradient and value of one group's field.
vec4 field_at(vec3 point, int group, bool is_wanted, out vec4 color) {
    recall_far_field(group);
    vec4 field = INVERSE_SQUARE && !DIRECT ? far_at(point) : vec4(0);
    color = vec4(0);
    Cursor cursor = start_of_list(group, is_wanted);
    while (has_more(cursor)) {
        [[unroll]] for (int i = 0; i < BALLS_A_TURN; i++)
            add_to_surface(point, next_ball(cursor), field, color);
        if (!has_more(cursor)) break;
    }
    return field;
}

// Between two groups it lies where their fields are equal, and has the colour of the one entered.
Surface surface_at(vec3 point, vec3 direction, Query query, int group, bool is_wanted) {
    int groups = 1 << group | query.inside;
    vec4 field = vec4(0, 0, 0, query.level), color;
    while (has_group(groups)) {
        int next = for_first_group(query, groups).group;
        vec4 excess = field - vec4(0, 0, 0, query.level);
        field = field_at(point, next, is_wanted, color) - (GROUPED ? excess : vec4(0));
        if (!has_other_group(groups, next)) break;
    }
    query = for_first_group(query, 1 << group);
    if (INVERSE_SQUARE)
        color += mean_color_weight(color.a, scene.ample_color_weight) * mean_color_of(group);

    float steepness = max(max(abs(field.x), abs(field.y)), abs(field.z));
    vec3 normal = steepness > 1e-30 ? normalize(field.xyz * (-query.side / steepness)) : -direction;
    float rate = dot(field.xyz, direction);
    return Surface(query.side * rate > 0.0 ? (query.level - field.w) / rate : 0.0, normal,
                   color.rgb / max(color.a, 1e-30), steepness, group);
}
