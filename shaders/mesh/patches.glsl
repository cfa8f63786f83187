// In an atlas, each patch is cropped to a box of its own. Those follow the balls in `places`.

void enter_patch(ivec3 point) {
    if (!LISTED) return;
    int texel = filed_count() + PATCH_TEXELS * list_at(point);
    mesh.first = ivec4(texelFetch(places, texel));
    mesh.last = ivec4(texelFetch(places, texel + 1));
    mesh.first_place = texelFetch(places, texel + 2);
    mesh.last_place = texelFetch(places, texel + 3);
    mesh.cap_low = texelFetch(places, texel + 4);
    mesh.cap_high = texelFetch(places, texel + 5);
    mesh.clearance = mesh.cap_high.w;
}
