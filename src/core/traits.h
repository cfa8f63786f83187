/* What the host knows of balls that live on the device. Passes plan by it, so that no frame reads
 * anything back. It errs on the wide side: a ball that is changed or removed still counts. */
#ifndef MB_CORE_TRAITS_H
#define MB_CORE_TRAITS_H

#include <metaballs/embed.h>

enum { MB_OCTAVES = 256 };

typedef struct mb_traits {
    mb_box centres; /* relative to the scene's origin */
    mb_box bulk;    /* the same without strays; it may miss some balls, so it only guides plans */
    float min_radius, max_radius;           /* of the radii above 0 */
    float bulk_min_radius, bulk_max_radius; /* the same without strays */
    bool has_zero_radius;
    float min_weight, max_weight;
    float min_positive_weight;
    float max_offset;
    double max_mass; /* the sum of weight * radius^2, over the positive weights */
    /* The balls whose radii share a float exponent. */
    struct {
        uint32_t count;
        float max_radius;
    } octaves[MB_OCTAVES];
    /* Of the balls with positive weights: */
    uint32_t positive_count;
    bool has_many_colors;
    mb_color first_color;
    double color_sum[3];  /* linear light */
    double radius_sum[2]; /* of the radii squared, and cubed */
    float linear[256];    /* sRGB decoded */
} mb_traits;

/* The traits of no balls. */
void mb_traits_clear(mb_traits *traits);

/* A ball that replaces another widens the ranges, but leaves the counts and means alone. */
void mb_traits_add(mb_traits *traits, const mb_device_ball *ball, bool replaces);

bool mb_traits_have_strays(const mb_traits *traits);

/* Whether all the balls have one radius and one weight. */
bool mb_traits_are_alike(const mb_traits *traits);

/* The traits of balls that the host cannot see. */
void mb_traits_assume(mb_traits *traits, const mb_ball_buffer *balls);

/* The radius of the balls that make most of the picture. */
double mb_traits_typical_radius(const mb_traits *traits);

#endif
