/* How far the shape goes along a direction: the support function of its convex hull.
 *
 * Branch and bound, in a frame whose first axis is the direction. A box is dropped when F cannot
 * reach the threshold in it, or when it ends before the farthest place found so far. */
#include "core/camera.h"
#include "core/error.h"
#include "core/falloff.h"
#include "core/list.h"
#include "core/numbers.h"

#include <stdlib.h>

/* Past this many terms in a search, the plainest bound serves. */
enum { MOST_TERMS = 1 << 21 };

/* Of the shape's length along the direction. */
static const double tolerance_share = 0.003;

typedef struct term {
    double centre[3];
    double inverse_support2, amplitude;
    double lift; /* the share of q2 that comes from the ball's offset */
} term;

typedef struct search {
    const mb_falloff *falloff;
    Kernel kernel;
    bool endless;
    double found, tolerance;
    size_t spent;
} search;

/* The term's least q2 in the box, or its greatest. */
static double q2_in(const term *ball, const mb_box *box, bool nearest) {
    double distance2 = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double below = box->low[axis] - ball->centre[axis];
        const double above = ball->centre[axis] - box->high[axis];
        distance2 += squared(nearest ? MB_MAX(MB_MAX(below, above), 0.0) : MB_MIN(below, above));
    }
    return distance2 * ball->inverse_support2 + ball->lift;
}

/* Also moves the terms that reach the box to the front, and leaves their number in `count`. */
static bool may_show(search *job, term *terms, size_t *count, const mb_box *box) {
    size_t kept = 0;
    double sum = 0;
    for (size_t i = 0; i < *count; i++) {
        const term ball = terms[i];
        double q2 = q2_in(&ball, box, true);
        if (q2 >= 1 && !job->endless) continue;
        if (ball.amplitude < 0) q2 = q2_in(&ball, box, false);
        if (q2 < 1 || job->endless) sum += ball.amplitude * kernel_value(job->kernel, q2);
        if (kept++ == i) continue;
        terms[i] = terms[kept - 1];
        terms[kept - 1] = ball;
    }
    job->spent += *count;
    *count = kept;
    return sum > job->falloff->threshold;
}

static void descend(search *job, term *terms, size_t count, mb_box box) {
    if (box.high[0] <= job->found + job->tolerance || job->spent > MOST_TERMS) return;
    if (!may_show(job, terms, &count, &box)) return;
    int widest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (box.high[axis] - box.low[axis] > box.high[widest] - box.low[widest]) widest = axis;
    const double middle = (box.low[widest] + box.high[widest]) / 2;
    job->spent++;
    if (box.high[widest] - box.low[widest] <= job->tolerance) {
        job->found = box.high[0];
        return;
    }
    mb_box upper = box;
    upper.low[widest] = box.high[widest] = middle;
    descend(job, terms, count, upper);
    descend(job, terms, count, box);
}

/* The last plane at which the whole box's bound still reaches the threshold. */
static double plain_bound(search *job, term *terms, size_t count, mb_box box) {
    for (double inside = box.low[0]; box.high[0] - inside > job->tolerance;) {
        size_t reaching = count;
        box.low[0] = (inside + box.high[0]) / 2;
        if (may_show(job, terms, &reaching, &box)) {
            inside = box.low[0];
            count = reaching;
        } else {
            box.high[0] = box.low[0];
        }
    }
    return box.high[0];
}

static mb_box box_around(const search *job, const term *terms, size_t count) {
    double mass = 0;
    for (size_t i = 0; i < count; i++)
        mass += MB_MAX(terms[i].amplitude, 0) / terms[i].inverse_support2;
    mb_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (const term *ball = terms; ball < terms + count; ball++) {
        const double reach =
            sqrt(job->endless ? mass / job->falloff->threshold : 1 / ball->inverse_support2);
        for (int axis = 0; axis < 3; axis++) {
            box.low[axis] = MB_MIN(box.low[axis], ball->centre[axis] - reach);
            box.high[axis] = MB_MAX(box.high[axis], ball->centre[axis] + reach);
        }
    }
    return box;
}

static double along(const mb_ball *ball, const mb_ball *origin, mb_vector axis) {
    return mb_vector_dot(
        mb_vector_add(mb_vector_of(ball->position), -1, mb_vector_of(origin->position)), axis);
}

/* Starts from the farthest that a ball shows alone. Returns the farthest that its radius goes. */
static double begin(search *job, const mb_ball *balls, size_t count, mb_vector direction) {
    double low = INFINITY, high = -INFINITY, weight = 0, shown = 0;
    bool carved = false;
    for (const mb_ball *ball = balls; ball < balls + count; ball++) {
        const double place = along(ball, balls, direction);
        low = MB_MIN(low, place - ball->radius);
        high = MB_MAX(high, place + ball->radius);
        carved |= ball->weight < 0;
        if (place + ball->radius * job->falloff->support_scale <= job->found) continue;
        if (ball->weight != weight)
            shown = mb_falloff_visible_radius(job->falloff, weight = ball->weight);
        const double radius2 = squared(shown * ball->radius) - squared(ball->offset);
        if (radius2 > 0) job->found = MB_MAX(job->found, place + sqrt(radius2));
    }
    if (carved) job->found = -INFINITY;
    job->tolerance = tolerance_share * (high - low);
    return high;
}

/* The terms that reach past what is found. False when out of memory. */
static bool collect(const search *job, const mb_ball *balls, size_t count, mb_vector direction,
                    mb_list *terms) {
    const mb_camera facing = {.look_at = {direction.x, direction.y, direction.z}};
    const mb_camera_axes axes = mb_camera_axes_of(&facing);
    terms->count = 0;
    for (const mb_ball *ball = balls; ball < balls + count; ball++) {
        const double support = ball->radius * job->falloff->support_scale;
        const double place = along(ball, balls, direction);
        if (!(support > 0) || (place + support <= job->found && !job->endless)) continue;
        if (!mb_list_reserve(terms, 1, sizeof(term))) return false;
        ((term *)terms->items)[terms->count++] =
            (term){{place, along(ball, balls, axes.right), along(ball, balls, axes.up)},
                   1 / squared(support),
                   mb_falloff_amplitude(job->falloff, ball->weight),
                   squared(ball->offset / support)};
    }
    return true;
}

static double find_support(search *job, term *terms, size_t count) {
    if (count == 0) return job->found;
    mb_box box = box_around(job, terms, count);
    box.low[0] = fmax(box.low[0], job->found);
    job->tolerance = fmax(job->tolerance, 1e-4 * (box.high[0] - box.low[0]));
    box.high[0] = plain_bound(job, terms, count, box);
    descend(job, terms, count, box);
    return job->spent > MOST_TERMS ? box.high[0] : fmin(job->found + job->tolerance, box.high[0]);
}

mb_status mb_shape_support(const mb_field *field, const mb_ball *balls, size_t count,
                           const double direction[3], double *support, mb_error *error) {
    MB_REQUIRE(error, direction);
    MB_REQUIRE(error, support);
    mb_falloff falloff;
    MB_TRY(mb_falloff_set(&falloff, field, error));
    const mb_vector given = mb_vector_of(direction), unit = mb_vector_unit(given);
    const double length = mb_vector_dot(given, unit);
    if (!(length > 0 && isfinite(length)))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the direction must be finite, and not zero");
    *support = -INFINITY;
    if (count == 0) return MB_OK;
    MB_REQUIRE(error, balls);
    search job = {&falloff, mb_falloff_kernel(&falloff), falloff.kernel == MB_KERNEL_INVERSE_SQUARE,
                  .found = -INFINITY};
    const double by_radii = begin(&job, balls, count, unit);
    mb_list terms = {0};
    const bool enough = collect(&job, balls, count, unit, &terms);
    const double found = enough ? find_support(&job, terms.items, terms.count) : 0;
    free(terms.items);
    if (!enough) return MB_FAIL_MEMORY(error);
    *support = mb_vector_dot(mb_vector_of(balls->position), given) +
               length * (isfinite(found) ? found : by_radii);
    return MB_OK;
}
