// An atlas is cut into tiles, each with a list. The key steps number them, and their side is 2 to the
// power of the steps' .w. Each tile's patch is cropped to a box, which follows the balls in `places`.
// Other lists are those of the bricks.
CONSTANT(bool, IN_ATLAS) = false;

void enter_list(ivec3 point, int brick) {
    walked_list = brick;
    if (!IN_ATLAS) return;
    ivec3 steps = (point >> grid.key_steps.w) * grid.key_steps.xyz;
    walked_list = clamp(steps.x + steps.y + steps.z, 0, grid.key_mask);
    int texel = filed_count() + PATCH_TEXELS * walked_list;
    mesh.first = ivec4(texelFetch(places, texel));
    mesh.last = ivec4(texelFetch(places, texel + 1));
    mesh.first_place = texelFetch(places, texel + 2);
    mesh.last_place = texelFetch(places, texel + 3);
    mesh.cap_low = texelFetch(places, texel + 4);
    mesh.cap_high = texelFetch(places, texel + 5);
    mesh.clearance = mesh.cap_high.w;
}
