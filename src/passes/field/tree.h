/* A tree of bounding boxes over the balls, built anew on the device for each frame.
 * shaders/field/tree_node.glsl describes its nodes. */
#ifndef MB_PASSES_FIELD_TREE_H
#define MB_PASSES_FIELD_TREE_H

#include "passes/field/balls.h"
#include "passes/field/sort.h"

/* 64 bytes a ball, and 16 more for inverse-square. */
typedef struct mb_tree {
    mb_buffer bounds, looks, spreads;
    const mb_buffer *factors; /* if set, it holds the positive balls alone, each times its float */
    bool keeps_indices;       /* for balls that have coordinates beside it, and so must not merge */
    bool parts_groups;        /* into subtrees of their own, as inverse-square always does */
    bool may_thin;            /* crowds, within the accuracy, as tree_thin.comp does */
    float unseen_shift;       /* thinning may also move the surface this far, in the tree's units */
} mb_tree;

/* The tree's units over the scene's: its unit is about the bulk's largest support. It is a power of
 * two, so scaling rounds nothing. */
double mb_tree_scale(const mb_balls *balls);

/* Even a tree of no balls has one leaf, which is empty. */
int mb_tree_leaf_count(const mb_balls *balls);

/* The root's level. */
int mb_tree_top_level(const mb_balls *balls);

void mb_tree_record(mb_batch *batch, mb_tree *tree, mb_sort *sort, const mb_balls *balls);

/* The tree's bindings, to read or to write. */
#define MB_TREE_INPUTS(tree)                                                                       \
    .node_bounds = &(tree)->bounds, .node_looks = &(tree)->looks, .node_spreads = &(tree)->spreads

/* What a shader takes that walks it with point_sum.glsl or packet.glsl. */
#define MB_WALK_INPUTS(tree, balls)                                                                \
    .KERNEL = (balls)->falloff.kernel, .GROUPED = (balls)->traits.last_group > 0,                  \
    MB_BALL_INPUTS(balls), MB_SHAPE_INPUTS(balls), MB_TREE_INPUTS(tree)

void mb_tree_release(mb_gpu *gpu, mb_tree *tree);

#endif
