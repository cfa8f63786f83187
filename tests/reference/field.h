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

/* How far a computed value lies from the sum, as a share of the stated accuracy. */
double reference_miss(const mb_field *field, reference_sum sum, double computed);

#endif
