/* Finds a box around the shape. On each side it is the last plane at which F could reach the
 * threshold if every ball stood straight behind one point of the plane. */
#include "core/numbers.h"
#include "engine/scene.h"

#include <stdlib.h>

enum { HALVINGS = 12, PART_BALLS = 1 << 16 };

typedef struct source {
    float centre[3];
    float inverse_support2, amplitude;
    float lift; /* the share of q2 that comes from lying off the picture's space */
} source;

/* The positive balls that reach the picture's space. Returns how many. */
static size_t find_sources(const mb_balls *scene, const mb_ball *balls, size_t count, int dims,
                           double plane, source *sources) {
    const mb_falloff *falloff = &scene->falloff;
    size_t found = 0;
    for (const mb_ball *ball = balls; ball < balls + count; ball++) {
        if (ball->radius <= 0 || ball->weight <= 0) continue;
        const double inverse = 1 / squared(ball->radius * falloff->support_scale);
        const double off_plane = dims == 2 ? ball->position[2] - plane : 0;
        source made = {.inverse_support2 = (float)inverse,
                       .amplitude = (float)mb_falloff_amplitude(falloff, ball->weight),
                       .lift = (float)((squared(ball->offset) + squared(off_plane)) * inverse)};
        for (int axis = 0; axis < 3; axis++)
            made.centre[axis] = (float)(ball->position[axis] - scene->origin[axis]);
        if (made.lift < 1 || falloff->kernel == MB_KERNEL_INVERSE_SQUARE) sources[found++] = made;
    }
    return found;
}

static double q2_at(const source *ball, int axis, double side, double wall) {
    return squared(MB_MAX(wall - side * ball->centre[axis], 0.0)) * ball->inverse_support2 +
           ball->lift;
}

/* Moves the sources whose reach passes the wall to the front, and returns how many they are. */
static size_t bring_forward(source *sources, size_t count, int axis, double side, double wall) {
    size_t passing = 0;
    for (size_t i = 0; i < count; i++) {
        if (q2_at(&sources[i], axis, side, wall) >= 1) continue;
        const source displaced = sources[passing];
        sources[passing++] = sources[i];
        sources[i] = displaced;
    }
    return passing;
}

static bool may_reach(const mb_falloff *falloff, const source *sources, size_t count, int axis,
                      double side, double wall) {
    const Kernel kernel = mb_falloff_kernel(falloff);
    double sum = 0;
    for (size_t i = 0; i < count && sum <= falloff->threshold; i++)
        sum += sources[i].amplitude * kernel_value(kernel, q2_at(&sources[i], axis, side, wall));
    return sum > falloff->threshold;
}

/* How far the shape may go along the axis, times `side`. Never short of the centres. */
static double find_wall(const mb_falloff *falloff, source *sources, size_t count, int axis,
                        double side) {
    double inside = -INFINITY;
    double largest2 = 0;
    double mass = 0;
    for (size_t i = 0; i < count; i++) {
        const double support2 = 1 / (double)sources[i].inverse_support2;
        inside = MB_MAX(inside, side * sources[i].centre[axis]);
        largest2 = MB_MAX(largest2, support2);
        mass += sources[i].amplitude * support2;
    }
    const bool endless = falloff->kernel == MB_KERNEL_INVERSE_SQUARE;
    double outside = inside + sqrt(endless ? mass / falloff->threshold : largest2);
    if (!endless) count = bring_forward(sources, count, axis, side, inside);
    for (int halving = 0; halving < HALVINGS; halving++) {
        const double middle = (inside + outside) / 2;
        *(may_reach(falloff, sources, count, axis, side, middle) ? &inside : &outside) = middle;
    }
    return outside;
}

static void enclose(const mb_balls *scene, source *sources, size_t count, mb_box *extent) {
    const mb_traits *traits = &scene->traits;
    const double margin = traits->max_radius > 0 ? traits->max_radius : 1;
    for (int axis = 0; axis < 3; axis++) {
        double low = (scene->count ? traits->centres.low[axis] : 0) - margin;
        double high = (scene->count ? traits->centres.high[axis] : 0) + margin;
        if (count) {
            low = -find_wall(&scene->falloff, sources, count, axis, -1);
            high = find_wall(&scene->falloff, sources, count, axis, 1);
        }
        extent->low[axis] = scene->origin[axis] + low;
        extent->high[axis] = scene->origin[axis] + high;
    }
}

mb_status mb_scene_extent(mb_scene *scene, int dims, double plane, mb_box *extent,
                          mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_REQUIRE(error, extent);
    if ((dims != 2 && dims != 3) || !isfinite(plane))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "an extent needs 2 or 3 dims and a finite plane");
    const size_t count = scene->balls.count;
    mb_ball *balls = malloc((MB_MIN(count, PART_BALLS) + 1) * sizeof *balls);
    source *sources = malloc((count + 1) * sizeof *sources);
    mb_status status = balls && sources ? MB_OK : MB_FAIL_MEMORY(error);
    size_t found = 0;
    if (status == MB_OK) status = mb_scene_check_own_balls(scene, error);
    for (size_t first = 0; first < count && status == MB_OK; first += PART_BALLS) {
        const size_t part = MB_MIN(count - first, PART_BALLS);
        status = mb_scene_read_balls(scene, first, balls, part, error);
        if (status == MB_OK)
            found += find_sources(&scene->balls, balls, part, dims, plane, sources + found);
    }
    if (status == MB_OK) enclose(&scene->balls, sources, found, extent);
    free(balls);
    free(sources);
    return status;
}
