/* Chooses a mesh's grid step. */
#include "core/falloff.h"
#include "engine/mesh.h"
#include "geom/boxes.h"
#include "passes/mesh/mesher.h"

double mb_round_cell(double cell, double (*direction)(double)) {
    const double exponent = floor(log10(cell)) - 1;
    const double digits = direction(cell / pow(10, exponent));
    return exponent < 0 ? digits / pow(10, -exponent) : digits * pow(10, exponent);
}

double mb_coarser_cell(double cell, double excess) {
    return mb_round_cell(cell * MB_CLAMP(1.05 * sqrt(excess), 1.15, 4), ceil);
}

/* Strays have no say in the cell. */
static bool has_say(const mb_ball *ball, const mb_box *bulk) {
    const mb_box centre = mb_box_around(ball->position, 0);
    return ball->radius > 0 && mb_box_gap2(&centre, bulk) == 0;
}

/* The smallest radius of the octave that takes the count past a tenth. */
static double small_radius(const mb_ball *balls, size_t count, const mb_box *bulk) {
    enum { OCTAVES = 320, BIAS = 160 };
    size_t counts[OCTAVES] = {0}, total = 0;
    float least[OCTAVES] = {0};
    for (size_t i = 0; i < count; i++) {
        const float radius = balls[i].radius;
        if (!has_say(&balls[i], bulk) || !isfinite(radius)) continue;
        const int octave = ilogbf(radius) + BIAS;
        if (counts[octave]++ == 0 || radius < least[octave]) least[octave] = radius;
        total++;
    }
    for (size_t octave = 0, below = 0; octave < OCTAVES; octave++)
        if ((below += counts[octave]) > total / 10) return least[octave];
    return 0;
}

double mb_mesh_default_cell(const mb_field *field, const mb_ball *balls, size_t count) {
    mb_falloff falloff;
    if (!balls || mb_falloff_set(&falloff, field, NULL) != MB_OK) return 1;
    mb_box bulk;
    (void)mb_find_bulk((const double *)(const void *)balls, sizeof *balls, count, 3,
                       count ? 2.0 * balls[count / 2].radius : 0, bulk.low, bulk.high);
    double largest = 0, squares = 0, weighted = 0;
    for (size_t i = 0; i < count; i++) {
        if (!has_say(&balls[i], &bulk)) continue;
        largest = MB_MAX(largest, balls[i].radius);
        squares += squared(balls[i].radius);
        weighted += squared(balls[i].radius) * MB_MAX(balls[i].weight, 0);
    }
    if (!(squares > 0 && isfinite(squares + weighted))) return 1;
    /* Balls too faint to show alone still show together, at about the width of their kernel. */
    const double shown =
        fmax(mb_falloff_visible_radius(&falloff, weighted / squares), falloff.support_scale / 4);
    const double few = fmax(sqrt(MB_TRIANGLE_DENSITY * 4 * MB_PI * squares / 2e5), largest / 24);
    /* One huge ball, or the sphere that inverse-square balls make together, must not cost more
     * than some millions of triangles. */
    const double finest =
        falloff.kernel == MB_KERNEL_INVERSE_SQUARE ? sqrt(squares) / 128 : largest / 512;
    return mb_round_cell(
        shown * fmax(fmin(small_radius(balls, count, &bulk) / 2, few), finest) * 1.0001, floor);
}
