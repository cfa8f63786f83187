/* Balls in double precision in a k-d tree on the host, which lists those that count in a small
 * part of a mesh. */
#ifndef MB_GEOM_SOURCES_H
#define MB_GEOM_SOURCES_H

#include "core/falloff.h"
#include "core/list.h"

/* It adds amplitude * kernel_value((distance^2 + offset^2) / support^2) to F. */
typedef struct mb_source {
    double centre[3];
    float support, amplitude, offset;
    float reach; /* the support; for inverse-square, where the term is half the threshold */
    mb_color color;
    uint32_t number; /* among the balls that were given */
} mb_source;

typedef struct mb_source_tree {
    const mb_falloff *falloff;
    Kernel kernel;
    mb_source *sources;
    size_t count;
    mb_list nodes;
    mb_list groups;   /* of each node, for inverse-square */
    float *densities; /* for MB_LIKE_SPLASHSURF; 0 until needed */
    mb_list found;    /* the last search's sources, as uint32_t */
} mb_source_tree;

/* Not divided by any density. */
mb_source mb_source_of(const mb_falloff *falloff, const mb_ball *ball);

/* The term at this squared distance. */
static inline double mb_source_term(Kernel kernel, const mb_source *source, double distance2) {
    const double q2 = (distance2 + squared(source->offset)) / squared(source->support);
    return source->amplitude * kernel_value(kernel, q2);
}

/* Leaves out the balls that add nothing. This and the rest return false when out of memory. */
bool mb_sources_build(mb_source_tree *tree, const mb_falloff *falloff, const mb_ball *balls,
                      size_t count);

/* Sets `found` to the sources whose reach meets the box. */
bool mb_sources_find(mb_source_tree *tree, const mb_box *box);

/* Sets `list` to sources that give F all over a box, with their centres given from `origin` as the
 * box is. It uses up `found`. */
bool mb_sources_list(mb_source_tree *tree, const double *origin, const mb_box *box, mb_list *list);

/* To within some hundredths: what inverse-square balls further than `distance` add at a point. */
double mb_sources_far_field(const mb_source_tree *tree, const double *point, double distance);

void mb_sources_free(mb_source_tree *tree);

#endif
