// How an invocation of `trace_paths` keeps its place between rounds.

void store_texel(int texel, uvec4 words) {
    imageStore(path_states, invocation_index() * PATH_STATE_TEXELS + texel, words);
}

// Zeros unless it `is_saved`.
uvec4 load_texel(int texel, bool is_saved) {
    int index = mix(0, invocation_index() * PATH_STATE_TEXELS + texel, is_saved);
    return mix(uvec4(0), imageLoad(path_states, index), bvec4(is_saved));
}

void store_path(int texel, Path p) {
    store_texel(texel, uvec4(floatBitsToUint(p.origin), p.medium));
    store_texel(texel + 1, uvec4(floatBitsToUint(p.direction), p.inside));
    store_texel(texel + 2, uvec4(floatBitsToUint(p.weight), p.crossings));
}

Path load_path(int texel, bool is_saved) {
    uvec4 a = load_texel(texel, is_saved), b = load_texel(texel + 1, is_saved),
          c = load_texel(texel + 2, is_saved);
    return Path(uintBitsToFloat(a.xyz), uintBitsToFloat(b.xyz), uintBitsToFloat(c.xyz), a.w,
                int(b.w), int(c.w));
}

void store_state() {
    store_texel(0, uvec4(job, point, control.splits, control.overflows));
    store_texel(1, floatBitsToUint(vec4(distances[0], next_length, control.max_step, 0)));
    store_texel(2, floatBitsToUint(sums));
    store_texel(3, floatBitsToUint(vec4(light, 0)));
    store_path(4, path);
    store_path(7, waiting[0]);
    store_path(10, waiting[1]);
}

void load_state(bool is_saved, int first_job) {
    ivec4 counts = ivec4(load_texel(0, is_saved));
    vec4 lengths = uintBitsToFloat(load_texel(1, is_saved));
    job = mix(first_job, counts.x, is_saved);
    point = counts.y;
    distances[0] = lengths.x;
    next_length = lengths.y;
    control = StepControl(counts.z, counts.w, lengths.z);
    sums = uintBitsToFloat(load_texel(2, is_saved));
    light = uintBitsToFloat(load_texel(3, is_saved).xyz);
    path = load_path(4, is_saved);
    waiting[0] = load_path(7, is_saved);
    waiting[1] = load_path(10, is_saved);
}
