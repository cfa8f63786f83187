// Inverse-square balls in the groups of the rays' tree, for a shader that sums
// the field for a mesh.
#include "field/grid.glsl"
#include "field/tree_walk.glsl"

#include "field.glsl"

Multipole multipole_at(Walk walk) {
    return load_multipole(mesh.tree_leaves, node_at(mesh.tree_leaves, walk));
}

// In cells, rounded as grid_file rounds a ball's.
vec3 centre_of(Multipole pole) {
    return in_cells(pole.centre, mesh.tree_unit);
}
