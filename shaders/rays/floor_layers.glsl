// The floor's light is kept in four layers, by how wide a blur it takes.

PUSH(FloorPush, push);

// In texels, for what lies this far from the floor.
float blur_at(float distance) {
    return max(push.softness * distance, 0.1);
}

float widest_blur() {
    return FLOOR_BLUR * float(push.side);
}

float layer_at(float distance) {
    return clamp(3.0 + log2(blur_at(distance) / widest_blur()) / log2(FLOOR_LAYER_RATIO), 0.0, 3.0);
}
