/* The oracle: the field as the manual defines it, summed in double precision. It shares no code
 * with the library. */
#ifndef TESTS_REFERENCE_FIELD_H
#define TESTS_REFERENCE_FIELD_H

#include <metaballs/metaballs.h>

typedef struct reference_sum {
    double value;
    double magnitude; /* the sum of the terms' absolute values */
} reference_sum;

/* One ball's term. With MB_LIKE_SPLASHSURF, `weight` must be one over the ball's density. */
double reference_term(const mb_field *field, double distance, double radius, double weight);

reference_sum reference_field(const mb_field *field, const mb_ball *balls, size_t count,
                              const double point[3]);

/* Elements, of which `shapes` and `groups` may be NULL. */
typedef struct reference_elements {
    const mb_ball *balls;
    const mb_shape *shapes;
    const uint8_t *groups;
    size_t count;
} reference_elements;

/* From the core, along the shape's own axes, which are scaled. */
double reference_distance(const mb_ball *ball, const mb_shape *shape, const double point[3]);

reference_sum reference_group_field(const mb_field *field, const reference_elements *elements,
                                    int group, const double point[3]);

/* The greatest among the groups that have elements. `group`, unless NULL, gets whose it is. */
reference_sum reference_greatest_field(const mb_field *field, const reference_elements *elements,
                                       const double point[3], int *group);

/* How far a computed value lies from the sum, as a share of the stated accuracy. */
double reference_miss(const mb_field *field, reference_sum sum, double computed);

#endif
