// Writes the sources.
#version 450
#include "dispatch.glsl"
#include "balls.glsl"
#include "color.glsl"
#include "picture/plan.glsl"
#include "picture/sources.glsl"
#include "picture/tints.glsl"

layout(constant_id = 9) const int ITEMS = 1;
layout(constant_id = 10) const bool RANKS = false; // as in cell_keys.comp

READS(6, uvec2, pairs);
READS(7, uint, starts);
WRITES(8, vec2, source_halves);
WRITES(9, uvec2, extras);

// Keeps a ball on a pixel centre finite. Being the same for all, it lets the stronger ball win.
const float SMALLEST_DISTANCE2 = 1e-16;
const float SQUARE_OF_EQUAL_AREA = 0.886227; // half its side, for a disc of radius 1

Form form_of(Shape shape, Look look) {
    float support = shape.support * plan.scale.x;
    float amplitude = support > 1e-15 ? look.amplitude : 0.0;
    float support2 = clamp(squared(support), 1e-30, 1e30);
    float lift2 = height2_of(shape, look);

    float shown2 = 0.0;
    if (SPECKS && amplitude > 0.0)
        shown2 = support2 * kernel_inverse(kernel, scene.threshold / amplitude, 9);
    bool is_speck = shown2 > lift2 && shown2 < SPECK_RADIUS * SPECK_RADIUS &&
                    (KERNEL == KERNEL_INVERSE_SQUARE || support < SPECK_SUPPORT);
    float widest2 = clamp(squared(spread_support(shape.support)), 1e-30, 1e30);

    vec2 source = vec2(1.0 / support2, amplitude);
    if (TINT) {
        source = vec2(1.0 / widest2, max(amplitude, 0.0) * TINT_REACH * TINT_REACH * support2 / widest2);
    } else if (ENDLESS) {
        float softening = is_speck ? max(shown2 / SPECK_PEAK, 0.5) : SMALLEST_DISTANCE2;
        source = vec2(lift2 + softening, amplitude * support2);
    } else if (SPECKS && (is_speck || support < 0.5 * MIN_SUPPORT)) {
        // Spreading keeps the term's integral, so that crowds of specks still merge.
        float spread = amplitude * support2 / widest2 * kernel_value(kernel, lift2 / support2) /
                       kernel_value(kernel, 0.0);
        float highest = SPECK_PEAK * scene.threshold / kernel_value(kernel, 0.0);
        source = vec2(1.0 / widest2, clamp(spread, -highest, highest));
        lift2 = is_speck ? lift2 : 0.0;
    }
    float extra = is_speck ? -SQUARE_OF_EQUAL_AREA * sqrt(shown2 - lift2) : lift2 * source.x;

    return Form(source.x, source.y, extra);
}

int half_of(int slot) {
    return ALIKE ? 2 + slot : 2 * slot;
}

void main() {
    load_plan();
    // The scattered reads come first, so that their cache misses overlap.
    Shape shapes[ITEMS];
    Look looks[ITEMS];
    int slots[ITEMS];
    [[unroll]] for (int item = 0; item < ITEMS; item++) {
        int own = max(min(item_index(item, ITEMS), scene.count - 1), 0);
        ivec2 pair = plan.is_sorted != 0 ? ivec2(texelFetch(pairs, own).xy) : ivec2(0, own);
        int index = RANKS ? own : pair.y;
        slots[item] = RANKS ? int(texelFetch(starts, pair.x).x) + pair.y : own;
        // A processor waits for its stores' misses one by one, so a load fetches each line first.
        int fetched = floatBitsToInt(imageLoad(source_halves, half_of(slots[item])).x);
        if (HAS_EXTRAS) fetched |= int(imageLoad(extras, slots[item]).x);
        if (RANKS) slots[item] |= fetched & plan.levels[0].zero;
        shapes[item] = load_shape(index);
        if (item == 0 || !ALIKE || COLORS) looks[item] = load_look(index);
    }
    if (ALIKE) {
        Form form = form_of(shapes[0], looks[0]);
        int part = invocation_index();
        vec2 halves = part == 0 ? vec2(form.size, form.amplitude) : vec2(form.extra);
        // The second invocation has a ball even in a scene of one, as reads are clamped.
        if (part < 2) imageStore(source_halves, part, halves.xyxy);
    }
    [[unroll]] for (int item = 0; item < ITEMS; item++) {
        int slot = slots[item];
        bool stores = item_index(item, ITEMS) < scene.count;
        vec2 position = clamp(to_pixels(shapes[item].centre.xy), -1e18, 1e18);
        if (stores) imageStore(source_halves, half_of(slot), position.xyxy);
        Form form = ALIKE ? Form(0.0, 0.0, 0.0) : form_of(shapes[item], looks[item]);
        if (stores && !ALIKE)
            imageStore(source_halves, 2 * slot + 1, vec4(form.size, form.amplitude, 0, 0));
        uint color = COLORS ? pack_tint(unpack_linear(looks[item].color)) : 0u;
        if (stores && HAS_EXTRAS)
            imageStore(extras, slot, uvec4(color, floatBitsToUint(form.extra), 0, 0));
    }
}
