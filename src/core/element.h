/* What an element is, for the host: no other C file works out a distance to one. It adds
 * amplitude * kernel_value(q2) to F. shaders/field/element.glsl is the same for the device. */
#ifndef MB_CORE_ELEMENT_H
#define MB_CORE_ELEMENT_H

#include "core/falloff.h"

bool mb_shape_is_plain(const mb_shape *shape);

/* The member that is out of range, or NULL. */
const char *mb_shape_fault(const mb_shape *shape);

/* Its scale along an axis, with the default filled in. */
double mb_shape_scale(const mb_shape *shape, int axis);

/* The radius of a ball whose support holds all of the shape's. */
double mb_bounding_radius(const mb_shape *shape, double radius, double support_scale);

/* The radius of a ball that bends as sharply as the shape does anywhere. */
double mb_thickness(const mb_shape *shape, double radius);

/* A shape's own axes and core. */
typedef struct mb_form {
    double axes[3][3]; /* each row takes a way from the centre to one own axis, in supports */
    double core[3];    /* half its sizes, in supports */
} mb_form;

typedef struct mb_element {
    double centre[3];
    float support; /* of a shape, that of the sphere around its support */
    float base;    /* the share of q2 for lying off the space that is drawn */
    float amplitude;
    const mb_form *form; /* NULL for a plain ball */
} mb_element;

/* The ball must have a radius. `shape` may be NULL; unless it is that or plain, `form` is filled,
 * and must outlive the element. */
mb_element mb_element_of(const mb_falloff *falloff, const mb_ball *ball, const mb_shape *shape,
                         mb_form *form);

/* Makes the form serve points that are given along these three unit axes. */
void mb_form_turn(mb_form *form, const double axes[3][3]);

/* For a plain ball, from a distance that is squared. */
static inline double mb_ball_q2(const mb_element *ball, double distance2) {
    return distance2 / squared(ball->support) + ball->base;
}

double mb_element_q2(const mb_element *element, const double *point);

/* Bounds on q2 over a box. They are exact for a ball, and close in on a shape as the box shrinks.
 */
double mb_element_least_q2(const mb_element *element, const mb_box *box);
double mb_element_greatest_q2(const mb_element *element, const mb_box *box);

/* The plain ball that has the element's least q2 on every plane ahead, across a unit direction. */
mb_element mb_element_ahead(const mb_element *element, const double *direction);

#endif
