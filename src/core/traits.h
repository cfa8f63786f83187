/* What the host knows of balls that live on the device. Passes plan by it, so that no frame reads
 * anything back. Counts and means are those of the balls as they stand. Ranges err on the wide
 * side: they may still hold a ball that has been changed or removed. */
#ifndef MB_CORE_TRAITS_H
#define MB_CORE_TRAITS_H

#include <metaballs/embed.h>

enum { MB_OCTAVES = 256 };

typedef struct mb_traits {
    mb_box centres; /* relative to the scene's origin */
    mb_box bulk;    /* the same without strays; it may miss some balls, so it only guides plans */
    float min_radius, max_radius;           /* of the radii above 0 */
    float bulk_min_radius, bulk_max_radius; /* the same without strays */
    bool are_assumed;                       /* of a host's buffer */
    bool has_zero_radius;
    bool hides_balls; /* the passes see some with a radius of 0 */
    /* A shape's radius, here and to the passes, is mb_bounding_radius. */
    bool has_shapes;
    bool has_cores;      /* else every shape is an ellipsoid */
    bool has_tilts;      /* else every shape turns about z alone */
    float min_thickness; /* the least radius times scale; without shapes, the least radius */
    uint32_t last_group;
    uint32_t group_counts[MB_MAX_GROUPS]; /* of the balls with a radius */
    float min_weight, max_weight;
    float min_positive_weight;
    float max_offset;
    double max_mass; /* the sum of weight * radius^2, over the positive weights */
    /* The balls whose radii share a float exponent. */
    struct mb_octave {
        uint32_t count, positive_count;
        float min_radius, max_radius;
        /* Of the thicknesses squared, and cubed, where the weight is positive. Summed with larger
         * balls, they would be lost once those were taken out again. */
        double area, volume;
    } octaves[MB_OCTAVES];
    /* Of the balls with positive weights: */
    uint32_t positive_count;
    bool has_many_colors;
    bool has_many_colors_in_a_group;
    mb_color first_color, group_first_colors[MB_MAX_GROUPS];
    double color_sum[3];                       /* linear light */
    double group_color_sums[MB_MAX_GROUPS][4]; /* the same, and the count */
    float linear[256];                         /* sRGB decoded */
} mb_traits;

typedef struct mb_ball_kind {
    float radius, thickness, weight;
    mb_color color;
    uint16_t group;
    bool is_fixed, is_shaped;
} mb_ball_kind;

static inline bool mb_colors_are_equal(mb_color a, mb_color b) {
    return a.red == b.red && a.green == b.green && a.blue == b.blue;
}

/* The traits of no balls. */
void mb_traits_clear(mb_traits *traits);

/* These leave the two boxes to the caller. */
void mb_traits_add(mb_traits *traits, mb_ball_kind kind, float offset, uint32_t count);
void mb_traits_remove(mb_traits *traits, mb_ball_kind kind);

/* Takes all the balls, after their colours alone have changed. */
void mb_traits_recount_colors(mb_traits *traits, const mb_ball_kind *kinds, size_t count);

bool mb_traits_have_strays(const mb_traits *traits);

/* Whether all the balls have one radius and one weight. */
bool mb_traits_are_alike(const mb_traits *traits);

/* The traits of balls that the host cannot see. */
void mb_traits_assume(mb_traits *traits, const mb_ball_buffer *balls);

/* Widens the ranges, for balls that the device may give any radius and thickness between these. */
void mb_traits_allow_radii(mb_traits *traits, float least, float most);

/* The radius of the balls that make most of the picture. */
double mb_traits_typical_radius(const mb_traits *traits);

/* How many supports would cover a point, if the balls filled the bulk evenly. */
double mb_traits_overlap(const mb_traits *traits, double support_scale);

#endif
