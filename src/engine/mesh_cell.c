/* Chooses a mesh's grid step. */
#include "core/arrays.h"
#include "core/element.h"
#include "engine/mesh.h"
#include "engine/packing.h"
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

/* A shape so many times as long as thick is too long for a finer grid of its own. */
static const double slender = 8;

/* The radii of balls that are as thick as an element, and have as much surface. */
typedef struct sizes {
    double thickness, breadth;
    bool is_slender;
} sizes;

/* All zeros for a stray, which has no say in the cell. A core counts in radii that show. */
static sizes sizes_of(const mb_ball_arrays *balls, size_t index, const mb_box *bulk, double shown) {
    double position[3] = {0}, half[3];
    for (int axis = 0; axis < mb_dims_of_balls(balls); axis++)
        position[axis] = mb_array_get(&balls->positions, index, axis, 0);
    const mb_box centre = mb_box_around(position, 0);
    const double radius = mb_array_get(&balls->radii, index, 0, 1);
    if (!(radius > 0) || mb_box_gap2(&centre, bulk) != 0) return (sizes){0};
    if (!balls->shapes) return (sizes){radius, radius, false};
    const mb_shape shape = mb_array_shape(balls, index);
    for (int axis = 0; axis < 3; axis++)
        half[axis] = mb_shape_scale(&shape, axis) * (radius + shape.box[axis] / shown);
    const double least = fmin(fmin(half[0], half[1]), half[2]);
    /* The edges of a stout box need not be resolved, however sharp they are. */
    return (sizes){fmax(mb_thickness(&shape, radius), least / 16),
                   sqrt((half[0] * half[1] + half[1] * half[2] + half[2] * half[0]) / 3),
                   fmax(fmax(half[0], half[1]), half[2]) > slender * least};
}

enum { OCTAVES = 320, OCTAVE_BIAS = 160 };

typedef struct census {
    size_t counts[OCTAVES], total; /* by thickness */
    float least[OCTAVES];
    double areas[OCTAVES];
    double thickest, broadest, thinnest_slender;
    double squares, weighted; /* of the breadths */
} census;

static void add_to_census(census *all, sizes one, double weight) {
    const float thickness = (float)one.thickness;
    all->squares += squared(one.breadth);
    all->weighted += squared(one.breadth) * MB_MAX(weight, 0);
    if (!(thickness > 0 && isfinite(thickness))) return;
    const int octave = ilogbf(thickness) + OCTAVE_BIAS;
    if (all->counts[octave]++ == 0 || thickness < all->least[octave])
        all->least[octave] = thickness;
    all->areas[octave] += 4 * MB_PI * squared(one.breadth);
    all->total++;
    all->thickest = MB_MAX(all->thickest, one.thickness);
    all->broadest = MB_MAX(all->broadest, one.breadth);
    if (one.is_slender) all->thinnest_slender = fmin(all->thinnest_slender, one.thickness);
}

/* The least thickness of the octave that takes the count past a tenth, or of a slender shape. */
static double small_thickness(const census *all) {
    for (size_t octave = 0, below = 0; octave < OCTAVES; octave++)
        if ((below += all->counts[octave]) > all->total / 10)
            return fmin(all->least[octave], all->thinnest_slender);
    return 0;
}

/* A cell that suits the small balls is wasted on far larger ones. From this one on, those of
 * many cells in thickness share a few million triangles. */
static double least_cell_for_large(const census *all) {
    const double many_cells = 12, triangles = 2e6;
    double cell = 0, area = 0;
    for (size_t octave = OCTAVES; octave-- > 0;) {
        area += all->areas[octave];
        cell = fmax(cell, fmin(sqrt(MB_TRIANGLE_DENSITY * area / triangles),
                               all->least[octave] / many_cells));
    }
    return cell;
}

/* Balls too faint to show alone still show together, at about the width of their kernel. */
static double shown_radius(const mb_falloff *falloff, double weight) {
    return fmax(mb_falloff_visible_radius(falloff, weight), falloff->support_scale / 4);
}

/* A liquid is smoothed over its spacing, whatever its particles weigh. */
static double weight_of(const mb_field *field, const mb_ball_arrays *balls, size_t index) {
    return field->surface == MB_SURFACE_LIQUID ? 1 : mb_array_get(&balls->weights, index, 0, 1);
}

double mb_mesh_cell_for_arrays(const mb_field *field, const mb_ball_arrays *balls) {
    mb_falloff falloff;
    if (!balls || !balls->count || !balls->positions.first || mb_dims_of_balls(balls) > 3 ||
        mb_dims_of_balls(balls) < 1 || mb_falloff_set(&falloff, field, NULL) != MB_OK)
        return 1;
    const size_t middle = balls->count / 2;
    mb_box bulk = {{0}, {0}};
    (void)mb_find_array_bulk(&balls->positions, balls->count, mb_dims_of_balls(balls),
                             2 * mb_array_get(&balls->radii, middle, 0, 1), bulk.low, bulk.high);
    const double usual = shown_radius(&falloff, weight_of(field, balls, middle));
    census all = {.thinnest_slender = INFINITY};
    for (size_t i = 0; i < balls->count; i++) {
        const double weight = weight_of(field, balls, i);
        if (weight != 0) add_to_census(&all, sizes_of(balls, i, &bulk, usual), weight);
    }
    if (!(all.squares > 0 && isfinite(all.squares + all.weighted))) return 1;
    const double few =
        fmax(sqrt(MB_TRIANGLE_DENSITY * 4 * MB_PI * all.squares / 2e5), all.thickest / 24);
    /* One huge sheet, or the sphere that inverse-square balls make together, must not cost more
     * than some millions of triangles. */
    const double for_one =
        falloff.kernel == MB_KERNEL_INVERSE_SQUARE ? sqrt(all.squares) / 128 : all.broadest / 512;
    /* A liquid's drops get no finer grids. */
    const bool keeps_small = field->surface != MB_SURFACE_LIQUID;
    const double finest = fmax(for_one, keeps_small ? least_cell_for_large(&all) : 0);
    const double radii = fmax(fmin(small_thickness(&all) / 2, few), finest);
    return mb_round_cell(shown_radius(&falloff, all.weighted / all.squares) * radii * 1.0001,
                         floor);
}

double mb_mesh_default_cell(const mb_field *field, const mb_ball *balls, size_t count) {
    const mb_ball_arrays arrays = mb_arrays_of_balls(balls, count);
    return mb_mesh_cell_for_arrays(field, &arrays);
}
