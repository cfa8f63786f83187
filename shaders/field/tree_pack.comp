// Copies the leaves that tree_thin.comp has left back into the lowest level, with the empty ones last.
#version 450
#include "dispatch.glsl"
#include "field/tree.h"

READS(uvec2, sorted);
WRITES(uvec4, node_bounds);
WRITES(uvec4, node_looks);
PUSH(ThinPush, push);

void main() {
    int leaf = invocation_index();
    if (leaf >= push.count) return;
    int kept = thinned_leaf(push.count, int(texelFetch(sorted, leaf).y));
    imageStore(node_bounds, leaf, imageLoad(node_bounds, kept));
    imageStore(node_looks, leaf, imageLoad(node_looks, kept));
}
