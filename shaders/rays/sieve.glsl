// Takes a ray past small inverse-square balls by their own terms alone, so that only the few rays
// that come near one need the far field.

// How far along a segment the listed balls together are sure to give less than `headroom`.
float sieved_length(vec3 origin, vec3 direction, float length, float headroom) {
    float share = headroom / 8.0; // a ball is near where it gives more
    float most = 0.0, most_if_none_near = 0.0, first_near = length;
    Cursor cursor = start_of_list(0, true);
    while (has_more(cursor)) {
        Element ball = next_ball(cursor);
        RayProfile profile = profile_along_ray(ball, origin, direction, length);
        float term = max(term_of(ball, q2_range(profile, 1.0).x), 0.0);
        float half_chord = sqrt(max(ball.amplitude / share - profile.least_q2, 0.0));
        float entry = (profile.nearest - half_chord) / ball.inverse_support;
        most += term;
        most_if_none_near += lesser(term, share);
        first_near = lesser(first_near, mix(length, entry, term > share));
        if (!has_more(cursor)) break;
    }
    return mix(mix(0.0, max(first_near, 0.0), most_if_none_near < headroom), length, most < headroom);
}
