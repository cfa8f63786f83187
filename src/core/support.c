/* How far the surface goes along a direction: the support function of its convex hull.
 *
 * Branch and bound, in a frame whose first axis is the direction. A box is dropped when F cannot
 * reach the threshold in it, or when it ends before the farthest place found so far. */
#include "core/camera.h"
#include "core/element.h"
#include "core/error.h"
#include "core/list.h"
#include "core/numbers.h"

#include <stdlib.h>

/* Past this many terms in a search, the plainest bound serves. */
enum { MOST_TERMS = 1 << 21 };

/* Of the surface's length along the direction. */
static const double tolerance_share = 0.003;

typedef struct search {
    const mb_falloff *falloff;
    Kernel kernel;
    bool has_no_reach;
    double found, tolerance;
    size_t spent;
} search;

/* Also moves the terms that reach the box to the front, and leaves their number in `count`. */
static bool may_show(search *job, mb_element *terms, size_t *count, const mb_box *box) {
    size_t kept = 0;
    double sum = 0;
    for (size_t i = 0; i < *count; i++) {
        const mb_element ball = terms[i];
        double q2 = mb_element_least_q2(&ball, box);
        if (q2 >= 1 && !job->has_no_reach) continue;
        if (ball.amplitude < 0) q2 = mb_element_greatest_q2(&ball, box);
        if (q2 < 1 || job->has_no_reach) sum += ball.amplitude * kernel_value(job->kernel, q2);
        if (kept++ == i) continue;
        terms[i] = terms[kept - 1];
        terms[kept - 1] = ball;
    }
    job->spent += *count;
    *count = kept;
    return sum > job->falloff->threshold;
}

static void descend(search *job, mb_element *terms, size_t count, mb_box box) {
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
static double plain_bound(search *job, mb_element *terms, size_t count, mb_box box) {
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

static mb_box box_around(const search *job, const mb_element *terms, size_t count) {
    double mass = 0;
    for (size_t i = 0; i < count; i++)
        mass += MB_MAX(terms[i].amplitude, 0) * squared(terms[i].support);
    mb_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (const mb_element *ball = terms; ball < terms + count; ball++) {
        const double reach =
            job->has_no_reach ? sqrt(mass / job->falloff->threshold) : ball->support;
        for (int axis = 0; axis < 3; axis++) {
            box.low[axis] = MB_MIN(box.low[axis], ball->centre[axis] - reach);
            box.high[axis] = MB_MAX(box.high[axis], ball->centre[axis] + reach);
        }
    }
    return box;
}

/* One group's elements, in a frame that starts at the first ball and faces the direction. */
typedef struct members {
    const mb_ball *balls;
    const mb_shape *shapes;
    const uint8_t *groups;
    size_t count;
    int group;
    double axes[3][3];
    mb_form *forms; /* for each ball, if there are shapes */
} members;

static const double straight_ahead[3] = {1, 0, 0};

static bool is_member(const members *all, size_t index) {
    return all->balls[index].radius > 0 && (!all->groups || all->groups[index] == all->group);
}

static double along(const members *all, size_t index, int axis) {
    const double *place = all->balls[index].position, *origin = all->balls->position,
                 *way = all->axes[axis];
    return (place[0] - origin[0]) * way[0] + (place[1] - origin[1]) * way[1] +
           (place[2] - origin[2]) * way[2];
}

static mb_element member_at(const search *job, const members *all, size_t index) {
    mb_form *form = all->shapes ? &all->forms[index] : NULL;
    mb_element element =
        mb_element_of(job->falloff, &all->balls[index], form ? &all->shapes[index] : NULL, form);
    for (int axis = 0; axis < 3; axis++) element.centre[axis] = along(all, index, axis);
    if (element.form) mb_form_turn(form, all->axes);
    return element;
}

/* Whether a plain ball ends before the farthest place found, which spares making its element. */
static bool is_behind(const search *job, const members *all, size_t index, double place) {
    return !all->shapes &&
           place + all->balls[index].radius * job->falloff->support_scale <= job->found;
}

/* Starts from the farthest that an element shows alone. Returns the farthest that its radius goes.
 */
static double begin(search *job, const members *all) {
    const double support_scale = job->falloff->support_scale;
    double low = INFINITY, high = -INFINITY, weight = 0, shown = 0;
    bool carved = false;
    for (size_t i = 0; i < all->count; i++) {
        if (!is_member(all, i)) continue;
        const mb_ball *given = &all->balls[i];
        const double place = along(all, i, 0);
        low = MB_MIN(low, place - given->radius);
        carved |= given->weight < 0;
        if (is_behind(job, all, i, place)) continue;
        const mb_element element = member_at(job, all, i),
                         ball = mb_element_ahead(&element, straight_ahead);
        high = MB_MAX(high, ball.centre[0] + ball.support / support_scale);
        if (given->weight != weight)
            shown = mb_falloff_visible_radius(job->falloff, weight = given->weight) / support_scale;
        if (squared(shown) > ball.base)
            job->found = MB_MAX(job->found,
                                ball.centre[0] + ball.support * sqrt(squared(shown) - ball.base));
    }
    if (carved) job->found = -INFINITY;
    job->tolerance = tolerance_share * (high - low);
    return high;
}

/* The elements that reach past what is found. False when out of memory. */
static bool collect(const search *job, const members *all, mb_list *terms) {
    terms->count = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (!is_member(all, i) || (!job->has_no_reach && is_behind(job, all, i, along(all, i, 0))))
            continue;
        if (!mb_list_reserve(terms, 1, sizeof(mb_element))) return false;
        ((mb_element *)terms->items)[terms->count++] = member_at(job, all, i);
    }
    return true;
}

static double find_support(search *job, mb_element *terms, size_t count) {
    if (count == 0) return job->found;
    mb_box box = box_around(job, terms, count);
    box.low[0] = fmax(box.low[0], job->found);
    job->tolerance = fmax(job->tolerance, 1e-4 * (box.high[0] - box.low[0]));
    box.high[0] = plain_bound(job, terms, count, box);
    descend(job, terms, count, box);
    return job->spent > MOST_TERMS ? box.high[0] : fmin(job->found + job->tolerance, box.high[0]);
}

/* Raises `shown` to the group's surface, and `by_radii` to its radii. False when out of memory. */
static bool search_group(const mb_falloff *falloff, const members *all, double *shown,
                         double *by_radii) {
    search job = {falloff, mb_falloff_kernel(falloff), falloff->kernel == MB_KERNEL_INVERSE_SQUARE,
                  .found = -INFINITY};
    *by_radii = fmax(*by_radii, begin(&job, all));
    mb_list terms = {0};
    const bool enough = collect(&job, all, &terms);
    if (enough) *shown = fmax(*shown, find_support(&job, terms.items, terms.count));
    free(terms.items);
    return enough;
}

static bool search_groups(const mb_falloff *falloff, members *all, double *farthest) {
    int last_group = 0;
    for (size_t i = 0; all->groups && i < all->count; i++)
        last_group = MB_MAX(last_group, all->groups[i]);
    double shown = -INFINITY, by_radii = -INFINITY;
    for (all->group = 0; all->group <= last_group; all->group++)
        if (!search_group(falloff, all, &shown, &by_radii)) return false;
    for (size_t i = 0; !isfinite(shown) && i < all->count; i++)
        by_radii = fmax(by_radii, along(all, i, 0));
    *farthest = isfinite(shown) ? shown : by_radii;
    return true;
}

mb_status mb_surface_support(const mb_field *field, const mb_ball *balls, const mb_shape *shapes,
                             const uint8_t *groups, size_t count, const double direction[3],
                             double *support, mb_error *error) {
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
    const mb_camera_axes frame =
        mb_camera_axes_of(&(mb_camera){.look_at = {unit.x, unit.y, unit.z}});
    members all = {balls, shapes, groups, count,
                   .forms = shapes ? malloc(count * sizeof(mb_form)) : NULL};
    mb_vector_store(unit, all.axes[0]);
    mb_vector_store(frame.right, all.axes[1]);
    mb_vector_store(frame.up, all.axes[2]);
    double farthest = 0;
    const bool enough = (all.forms || !shapes) && search_groups(&falloff, &all, &farthest);
    free(all.forms);
    if (!enough) return MB_FAIL_MEMORY(error);
    *support = mb_vector_dot(mb_vector_of(balls->position), given) + length * farthest;
    return MB_OK;
}
