/* What an element is, for the host: no other C file works out a distance to one. It adds
 * amplitude * kernel_value(q2) to F. shaders/field/element.glsl is the same for the device. */
#ifndef MB_CORE_ELEMENT_H
#define MB_CORE_ELEMENT_H

#include <metaballs/metaballs.h>

bool mb_shape_is_plain(const mb_shape *shape);

/* The member that is out of range, or NULL. */
const char *mb_shape_fault(const mb_shape *shape);

/* Its scale along an axis, with the default filled in. */
double mb_shape_scale(const mb_shape *shape, int axis);

/* The radius of a ball whose support holds all of the shape's. */
double mb_bounding_radius(const mb_shape *shape, double radius, double support_scale);

/* The radius of a ball that bends as sharply as the shape does anywhere. */
double mb_thickness(const mb_shape *shape, double radius);

#endif
