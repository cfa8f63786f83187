/* What the host and the shaders of the tree share. */
#ifndef MB_SHADERS_FIELD_TREE_H
#define MB_SHADERS_FIELD_TREE_H

#include "layout.h"

/* The tree is binary and complete: node i of a level joins nodes 2i and 2i + 1 of the level below,
 * and level 0 is the sorted balls. Each level is followed by room for an empty sibling. */
SHARED_FUNCTION int level_start(int count, int level) {
    return 2 * count - (2 * count >> level) + 3 * level;
}

SHARED_FUNCTION int level_size(int count, int level) {
    return (count + (1 << level) - 1) >> level;
}

/* A leaf keeps its group above its number. */
#define GROUP_SHIFT 24

/* A class of size spans 2^this octaves. Each is a tree of its own, which every ray must walk. */
#define SIZE_CLASS_SHIFT 2

SHARED_STRUCT(KeysPush) {
    vec4 grid;             /* over the bulk: its lowest corner, and cells a unit */
    float largest_support; /* in the bulk */
    int bits;              /* of the curve, an axis */
    int size_bits;         /* of the class of size */
    int word;              /* the low half of the key comes first, then the high half */
    int has_strays;        /* and so a bit for them */
    int group_bits;        /* 0 unless the groups are to lie apart */
};
SHARED_SIZE(KeysPush, 40)

SHARED_STRUCT(TreePush) {
    int count, level;
    int keeps_indices;
    float scale; /* from the scene's units to the tree's: a power of two */
    int has_factors;
};
SHARED_SIZE(TreePush, 20)

/* Thinning leaves so many balls of a run, whose standard deviation is at most so many supports. */
#define THIN_BALLS 8
#define MAX_THIN_SPREAD 0.02

/* It puts them where the upper levels will be. */
SHARED_FUNCTION int thinned_leaf(int count, int leaf) {
    return count + 1 + leaf;
}

SHARED_STRUCT(ThinPush) {
    int count;
    int members;         /* of a run, for each ball that is left: a power of two */
    float cross_section; /* at most, of all the centres' box */
    int has_many_colors;
    float unseen_shift; /* as in mb_tree */
};
SHARED_SIZE(ThinPush, 20)

/* Nodes a round: few enough for a GPU's watchdog, and for a float to hold their sum. */
#define SAMPLE_WORK 8192

SHARED_STRUCT(SamplePush) {
    Round round;
    int points, count, top_level;
    float scale; /* as in TreePush */
    int group;
};
SHARED_SIZE(SamplePush, 28)

#endif
