// The surface at a root, from the listed balls: its analytic normal and its colour.

struct Surface {
    float correction; // a Newton step, to add to the distance along the ray
    vec3 normal;      // on the ray's side
    vec3 color;       // linear
    float steepness;  // of the field
    int group;
};

// A group's field at a point.
struct Shade {
    vec4 field; // the gradient and the value
    vec4 color; // weighted, and the weight
};

void add_to_shade(inout Shade shade, vec3 point, Element ball) {
    vec4 q2s = q2_and_gradient(ball, point);
    float q2 = q2s.w, term = term_of(ball, q2);
    float slope = ball.amplitude * kernel_slope(kernel, off_centre(q2));
    shade.field += vec4(q2s.xyz * slope, term);
    shade.color += color_weight(term, q2) * vec4(unpack_linear(ball.color), 1);
}

// With a weight of 1. An index that varies would make all of `frame` slow.
vec4 mean_color_of(int group) {
    return GROUPED ? frame_block.mean_colors[group] : frame.mean_colors[0];
}

void shade_points(vec3 points[RAYS_A_PASS], int group, bool is_wanted,
                  out Shade shades[RAYS_A_PASS]) {
    recall_far_field(group);
    FOR_EACH_RAY(i)
        shades[i] = Shade(INVERSE_SQUARE && !DIRECT ? far_at(points[i]) : vec4(0), vec4(0));
    Cursor cursor = start_of_list(group, is_wanted);
    while (has_more(cursor)) {
        [[unroll]] for (int turn = 0; turn < BALLS_A_TURN; turn++) {
            Element ball = next_ball(cursor);
            FOR_EACH_RAY(i) add_to_shade(shades[i], points[i], ball);
        }
        if (!has_more(cursor)) break;
    }
}

// At roots on the surface of `group`. Between two groups that lies where their fields are equal, and
// has the colour of the one entered.
void shade_roots(vec3 points[RAYS_A_PASS], Query query, int group, bool is_wanted,
                 out Shade shades[RAYS_A_PASS]) {
    int groups = 1 << group | query.inside;
    FOR_EACH_RAY(i) shades[i] = Shade(vec4(0, 0, 0, query.level), vec4(0));
    while (has_group(groups)) {
        int next = for_first_group(query, groups).group;
        Shade own[RAYS_A_PASS];
        shade_points(points, next, is_wanted, own);
        FOR_EACH_RAY(i) {
            if (GROUPED) own[i].field -= shades[i].field - vec4(0, 0, 0, query.level);
            shades[i] = own[i];
        }
        if (!has_other_group(groups, next)) break;
    }
}

Surface surface_of(Shade shade, vec3 direction, Query query, int group) {
    vec4 field = shade.field, color = shade.color;
    query = for_first_group(query, 1 << group);
    // Rounding may put a path where no ball reaches, and that must not turn it black.
    color += (INVERSE_SQUARE ? mean_color_weight(color.a, scene.ample_color_weight) : 1e-25) *
             mean_color_of(group);

    float steepness = max(max(abs(field.x), abs(field.y)), abs(field.z));
    vec3 normal = steepness > 1e-30 ? normalize(field.xyz * (-query.side / steepness)) : -direction;
    float rate = dot(field.xyz, direction);
    return Surface(query.side * rate > 0.0 ? (query.level - field.w) / rate : 0.0, normal,
                   color.rgb / max(color.a, 1e-30), steepness, group);
}
