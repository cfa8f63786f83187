// A short table as a sum of ramps, which start at the support and level off at its samples. That is
// exact, and quicker than a read for each ball at each pixel.

RARE_CONSTANT(int, BENDS); // the table's steps, or 0 to read it

float ramp_slopes[MOST_BENDS];

void load_ramps() {
    float inner = 0.0;
    [[unroll]] for (int step = 0; step < BENDS; step++) {
        float slope = -float(BENDS) * table_entry(kernel, float(step)).y;
        ramp_slopes[step] = slope - inner;
        inner = slope;
    }
}

vec4 bent_line(vec4 q2) {
    vec4 depth = max(1.0 - sqrt(q2), 0.0), sum = ramp_slopes[0] * depth;
    [[unroll]] for (int step = 1; step < BENDS; step++)
        sum += ramp_slopes[step] * min(depth, 1.0 - float(step) / float(BENDS));
    return sum;
}
