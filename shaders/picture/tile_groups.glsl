// A tile sums one group after another, and keeps for each pixel the sums of the one that leads there.
// The blend of inverse-square comes after its field, and follows the leaders that the field found.

CONSTANT(bool, CONTINUES) = false; // earlier groups had a sum of their own
CONSTANT(bool, FOCUSED) = false;   // one group leads everywhere, whatever its margin
CONSTANT(bool, GLOWS) = false;     // outside the shapes, the groups' colours mix

const float LOWEST = -1e30;

ivec4 leaders[QUADS];
vec4 leading_values[QUADS], second_values[QUADS], all_specks[QUADS];
ColorSums leading_colors[QUADS];

void load_leaders() {
    const bool HAS_BEGUN = RESUMES || CONTINUES;
    EACH_QUAD {
        int texel = quad_texel(quad);
        uvec4 leads = uvec4(0);
        if (HAS_BEGUN || BLENDS) leads = floatBitsToUint(imageLoad(field, plane_start(PLANE_LEADS) + texel));
        leaders[quad] = leaders_of(leads);
        leading_values[quad] = HAS_BEGUN && HAS_VALUES ? imageLoad(field, plane_start(VALUES_PLANE) + texel) : vec4(FOCUSED ? 0.0 : LOWEST);
        second_values[quad] = HAS_BEGUN ? leading_values[quad] - margins_of(leads) : vec4(LOWEST);
        all_specks[quad] = HAS_BEGUN && AREAS ? imageLoad(field, plane_start(PLANE_AREAS) + texel) : vec4(0);
        leading_colors[quad] = RESUMES && COLORS ? stored_colors(quad, PLANE_MEANS) : NO_COLORS;
    }
}

ColorSums choose(ColorSums kept, ColorSums other, bvec4 takes_other) {
    return ColorSums(mix(kept.red, other.red, takes_other), mix(kept.green, other.green, takes_other),
                     mix(kept.blue, other.blue, takes_other), mix(kept.weight, other.weight, takes_other));
}

// Sets the tile's sums, which are all of this group's, against the leaders'.
void contest(int group) {
    float most = (push.present_groups >> group & 1) != 0 ? -LOWEST : LOWEST;
    vec3 mean_color = BLENDS ? uintBitsToFloat(texelFetch(plan_texels, GROUP_COLOR_TEXEL + group).rgb) : vec3(0);
    EACH_QUAD {
        vec4 own = min(values[quad], most);
        if (FOCUSED) own *= 1.0 - 5e-7 * float(group); // so that the first wins a tie there too
        bvec4 leads = BLENDS    ? equal(leaders[quad], ivec4(group))
                      : FOCUSED ? bvec4(group == push.focus)
                                : greaterThan(own, leading_values[quad]);
        if (!BLENDS) {
            second_values[quad] = max(second_values[quad], mix(own, FOCUSED ? vec4(LOWEST) : leading_values[quad], leads));
            leaders[quad] = mix(leaders[quad], ivec4(group), leads);
        }
        if (HAS_VALUES) leading_values[quad] = mix(leading_values[quad], own, leads);
        if (AREAS) all_specks[quad] += specks[quad];
        if (!COLORS) continue;
        ColorSums given = BLENDS ? with_mean_color(colors[quad], mean_color) : colors[quad];
        ColorSums kept = choose(leading_colors[quad], given, leads);
        vec4 greatest = BLENDS ? imageLoad(field, quad_texel(quad)) : leading_values[quad];
        bvec4 mixes = GLOWS ? lessThan(greatest, vec4(scene.threshold)) : bvec4(false);
        leading_colors[quad] = choose(kept, add_colors(leading_colors[quad], vec4(1), given), mixes);
    }
}

// It overwrites the tile's sums.
void store_leaders(bool is_unfinished) {
    EACH_QUAD {
        values[quad] = leading_values[quad];
        specks[quad] = all_specks[quad];
        colors[quad] = leading_colors[quad];
        uvec4 leads = pack_leads(leaders[quad], leading_values[quad] - second_values[quad]);
        if (!BLENDS) imageStore(field, plane_start(PLANE_LEADS) + quad_texel(quad), uintBitsToFloat(leads));
    }
    store_tile(is_unfinished);
}
