// Reads the far fields that mesh_far.comp has summed. Include it after field.glsl.
#include "far.glsl"

READS(vec4, far_values);

// The 4 x 4 values at a station along z. A contest's are less its rival's.
mat4 far_layer(int field, int brick, int station) {
    mat4 layer;
    [[unroll]] for (int j = 0; j < 4; j++) {
        layer[j] = texelFetch(far_values, far_texel(field, brick, 4 * station + j));
        if (CONTESTS) layer[j] -= texelFetch(far_values, far_texel(push.rival, brick, 4 * station + j));
    }
    return layer;
}

// The gradient and the value, at this offset from the brick's middle.
vec4 far_field_at(int field, int brick, vec3 offset) {
    mat2x4 x = station_weights(offset.x), y = station_weights(offset.y);
    mat2x4 z = station_weights(offset.z);
    vec4 sum = vec4(0);
    [[unroll]] for (int k = 0; k < LATE(4); k++) {
        mat2 found = transpose(x) * (far_layer(field, brick, k) * y);
        sum += vec4(found[0][1], found[1][0], found[0][0], found[0][0]) *
               vec4(z[0][k], z[0][k], z[1][k], z[0][k]);
    }
    return sum;
}
