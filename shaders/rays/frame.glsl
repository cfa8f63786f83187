// The camera, and where pixels lie in the buffers.
#include "rays/rays.h"

UNIFORM(RayFrame, frame_block);

// Copy frame_block here first in main.
RayFrame frame;

const float NO_SURFACE = NO_SURFACE_DISTANCE;

// `place` is in pixels from the picture's top left corner.
vec3 camera_origin(vec2 place) {
    return frame.eye.xyz + place.x * frame.eye_right.xyz + place.y * frame.eye_down.xyz;
}

vec3 camera_direction(vec2 place) {
    return normalize(frame.corner.xyz + place.x * frame.right.xyz + place.y * frame.down.xyz);
}

// The width of a pixel at this distance from the camera.
float pixel_size(float distance) {
    return frame.pixel_width + frame.pixel_angle * distance;
}

// A unit vector at a right angle to this one.
vec3 across_from(vec3 direction) {
    return normalize(mix(vec3(0, direction.z, -direction.y), vec3(direction.y, -direction.x, 0),
                         bvec3(abs(direction.x) > 0.5)));
}

// Pixels off the traced rows read the nearest one on them.
int pixel_index(ivec2 pixel) {
    return clamp(pixel.y - frame.first_row, 0, frame.rows - 1) * frame.pitch +
           clamp(pixel.x, 0, frame.size.x - 1);
}

bool is_on_canvas(ivec2 pixel) {
    int row = pixel.y - frame.canvas_first_row;
    return row >= 0 && row < frame.canvas_rows;
}

int canvas_index(ivec2 pixel) {
    return (pixel.y - frame.canvas_first_row) * frame.pitch + pixel.x;
}

// Not by `%` and `/`, which a software driver does lane by lane.
ivec2 column_and_row(int index, int width) {
    int row = int(float(index) / float(width));
    int column = index - row * width;
    int carry = int(column >= width) - int(column < 0);
    return ivec2(column - carry * width, row + carry);
}

// Goes through `count` places in eight passes, each of every eighth place. So any slice of a
// dispatch is a fair sample of it, and a software driver's threads get equal work.
int interleaved(int place, int count) {
    int left = place, chosen = place;
    [[unroll]] for (int pass = 0; pass < 8; pass++) {
        int length = count + 7 - pass >> 3;
        chosen = left >= 0 && left < length ? 8 * left + pass : chosen;
        left -= length;
    }
    return chosen;
}

// The pixels of each square of the pattern take different points of a Fibonacci lattice in the unit
// square, and neighbours take distant ones.
vec2 interleaved_point(ivec2 pixel) {
    bool is_small = frame.pattern_side == 4;
    ivec2 bits = ivec2(pixel.x ^ pixel.y, pixel.y);
    ivec2 spread = (bits & 1) << 4 | (bits & 2) << 1 | bits >> 2 & 1;
    float rank = float((spread.x << 1 | spread.y) >> (is_small ? 2 : 0));
    return vec2(fract(0.618034 * rank), (rank + 0.5) * (is_small ? 1.0 / 16.0 : 1.0 / 64.0));
}

// The same in the unit disc, where a shadow's edge passes them one by one, whichever way it lies.
// Parabolas stand in for the sine and cosine.
vec2 interleaved_disc_point(ivec2 pixel) {
    vec2 point = interleaved_point(pixel), phase = 2.0 * fract(point.x + vec2(0, 0.25)) - 1.0;
    return 4.0 * phase * (1.0 - abs(phase)) * sqrt(point.y);
}
