/* Balls in double precision in a k-d tree on the host, which lists those that count in a small
 * part of a mesh. */
#ifndef MB_GEOM_SOURCES_H
#define MB_GEOM_SOURCES_H

#include "core/element.h"
#include "core/list.h"
#include "geom/roster.h"

typedef struct mb_source {
    mb_element element;
    /* A shape's term is at least that of a ball with this support, which is the least of its own,
     * around every point within `girth` of its centre. */
    float thickness, girth;
    float reach; /* the support; for inverse-square, where the term is half the threshold */
    mb_color color;
    uint32_t number; /* in the scene, or past its end for one that stands for many */
} mb_source;

typedef struct mb_source_tree {
    const mb_falloff *falloff;
    Kernel kernel;
    mb_source *sources;
    size_t count;
    mb_form *forms; /* of the sources that are shapes */
    mb_list nodes;
    mb_list groups;   /* of each node, for inverse-square */
    float *densities; /* for MB_LIKE_SPLASHSURF; 0 until needed */
    mb_list found;    /* the last search's sources, as uint32_t */
} mb_source_tree;

/* As mb_element_of. It is not divided by any density. */
mb_source mb_source_of(const mb_falloff *falloff, const mb_ball *ball, const mb_shape *shape,
                       mb_form *form);

/* The least that its term can be at this distance from its centre: of a ball, just that. */
static inline double mb_source_least_term(Kernel kernel, const mb_source *source, double distance) {
    const mb_element thinnest = {.support = source->thickness, .base = source->element.base};
    const double gap = distance > source->girth ? distance - source->girth : 0;
    return source->element.amplitude * kernel_value(kernel, mb_ball_q2(&thinnest, gap * gap));
}

static inline double mb_source_term(Kernel kernel, const mb_source *source, const double *point) {
    return source->element.amplitude * kernel_value(kernel, mb_element_q2(&source->element, point));
}

/* Of the `wanted` group, without the balls that add nothing. This and the rest return false when
 * out of memory. */
bool mb_sources_build(mb_source_tree *tree, const mb_falloff *falloff, const mb_roster *roster,
                      int wanted);

/* Sets `found` to the sources whose reach meets the box. */
bool mb_sources_find(mb_source_tree *tree, const mb_box *box);

/* Sets `list` to sources that give F all over a box, with their centres given from `origin` as the
 * box is. It uses up `found`. */
bool mb_sources_list(mb_source_tree *tree, const double *origin, const mb_box *box, mb_list *list);

/* To within some hundredths: what inverse-square balls further than `distance` add at a point. */
double mb_sources_far_field(const mb_source_tree *tree, const double *point, double distance);

void mb_sources_free(mb_source_tree *tree);

#endif
