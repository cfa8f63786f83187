// The mean colours of four pixels, in linear light, and the weights behind them: 16 bits each.
struct Tints {
    vec4 red, green, blue, weight;
};

uvec4 pack_red_green(Tints tints) {
    return uvec4(ivec4(tints.red * 65535.0 + 0.5) | ivec4(tints.green * 65535.0 + 0.5) << 16);
}

uvec4 pack_blue_weight(Tints tints) {
    return uvec4(ivec4(tints.blue * 65535.0 + 0.5)) |
           (floatBitsToUint(tints.weight) + 0x8000u & 0xffff0000u);
}

Tints unpack_tints(uvec4 red_green, uvec4 blue_weight) {
    const float step = 1.0 / 65535.0;
    return Tints(vec4(ivec4(red_green & 0xffffu)) * step, vec4(ivec4(red_green >> 16)) * step,
                 vec4(ivec4(blue_weight & 0xffffu)) * step, uintBitsToFloat(blue_weight & 0xffff0000u));
}
