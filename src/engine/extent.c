/* Finds a box around the surface. On each side it is the last plane at which F could reach the
 * threshold if every element stood straight behind one point of the plane. */
#include "core/element.h"
#include "core/numbers.h"
#include "engine/scene.h"

#include <stdlib.h>

enum { HALVINGS = 12, PART_BALLS = 1 << 16 };

/* The positive elements that reach the picture's space. */
typedef struct survey {
    const mb_falloff *falloff;
    mb_element *elements;
    mb_form *forms; /* for each of the scene's balls, if any has a shape */
    size_t count;
} survey;

/* One side of the box. Distances run outward. */
typedef struct side {
    int axis;
    double sign;
} side;

static bool has_no_reach(const survey *all) {
    return all->falloff->kernel == MB_KERNEL_INVERSE_SQUARE;
}

/* The plain ball that stands for an element on this side, with `centre[0]` as its distance. */
static mb_element facing(const mb_element *element, side wall) {
    mb_element ball = *element;
    if (element->form) {
        double direction[3] = {0};
        direction[wall.axis] = wall.sign;
        ball = mb_element_ahead(element, direction);
    }
    ball.centre[0] = wall.sign * ball.centre[wall.axis];
    return ball;
}

static double q2_at_wall(const mb_element *ball, double distance) {
    return mb_ball_q2(ball, squared(MB_MAX(distance - ball->centre[0], 0.0)));
}

/* Moves the elements whose reach passes the wall to the front, and returns how many they are. */
static size_t bring_forward(survey *all, side wall, double distance) {
    size_t passing = 0;
    for (size_t i = 0; i < all->count; i++) {
        const mb_element ball = facing(&all->elements[i], wall);
        if (q2_at_wall(&ball, distance) >= 1) continue;
        const mb_element displaced = all->elements[passing];
        all->elements[passing++] = all->elements[i];
        all->elements[i] = displaced;
    }
    return passing;
}

static bool may_show(const survey *all, size_t count, side wall, double distance) {
    const Kernel kernel = mb_falloff_kernel(all->falloff);
    double sum = 0;
    for (size_t i = 0; i < count && sum <= all->falloff->threshold; i++) {
        const mb_element ball = facing(&all->elements[i], wall);
        sum += ball.amplitude * kernel_value(kernel, q2_at_wall(&ball, distance));
    }
    return sum > all->falloff->threshold;
}

/* Never short of the centres and the cores. */
static double find_wall(survey *all, side wall) {
    double inside = -INFINITY, largest = 0, mass = 0;
    for (size_t i = 0; i < all->count; i++) {
        const mb_element ball = facing(&all->elements[i], wall);
        inside = MB_MAX(inside, ball.centre[0]);
        largest = MB_MAX(largest, ball.support);
        mass += ball.amplitude * squared(ball.support);
    }
    double outside = inside + (has_no_reach(all) ? sqrt(mass / all->falloff->threshold) : largest);
    const size_t count = has_no_reach(all) ? all->count : bring_forward(all, wall, inside);
    for (int halving = 0; halving < HALVINGS; halving++) {
        const double middle = (inside + outside) / 2;
        *(may_show(all, count, wall, middle) ? &inside : &outside) = middle;
    }
    return outside;
}

/* Returns whether the element reaches the plane. A ball's height above that becomes its base. */
static bool cut(mb_element *element, double plane) {
    const double height = element->centre[2] - plane;
    if (!element->form) {
        element->base = (float)fmin(mb_ball_q2(element, squared(height)), 1e30);
        return element->base < 1;
    }
    const side towards = {2, height > 0 ? -1 : 1};
    const mb_element ball = facing(element, towards);
    return q2_at_wall(&ball, towards.sign * plane) < 1;
}

typedef struct part {
    mb_ball balls[PART_BALLS];
    mb_shape shapes[PART_BALLS];
} part;

/* `plane` is NULL in 3D. */
static mb_status read_elements(mb_scene *scene, const double *plane, survey *all, part *read,
                               mb_error *error) {
    mb_shape *shapes = all->forms ? read->shapes : NULL;
    for (size_t first = 0; first < scene->balls.count; first += PART_BALLS) {
        const size_t count = MB_MIN(scene->balls.count - first, PART_BALLS);
        MB_TRY(mb_scene_read_elements(scene, first, count, read->balls, shapes, NULL, error));
        for (size_t i = 0; i < count; i++) {
            if (read->balls[i].radius <= 0 || read->balls[i].weight <= 0) continue;
            mb_element element =
                mb_element_of(all->falloff, &read->balls[i], shapes ? &shapes[i] : NULL,
                              shapes ? &all->forms[first + i] : NULL);
            const bool reaches = plane ? cut(&element, *plane) : element.base < 1;
            if (reaches || has_no_reach(all)) all->elements[all->count++] = element;
        }
    }
    return MB_OK;
}

static mb_box enclose(const mb_balls *balls, survey *all) {
    const mb_traits *traits = &balls->traits;
    const double margin = traits->max_radius > 0 ? traits->max_radius : 1;
    mb_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] =
            balls->origin[axis] + (balls->count ? traits->centres.low[axis] : 0) - margin;
        box.high[axis] =
            balls->origin[axis] + (balls->count ? traits->centres.high[axis] : 0) + margin;
        if (all->count == 0) continue;
        box.low[axis] = -find_wall(all, (side){axis, -1});
        box.high[axis] = find_wall(all, (side){axis, 1});
    }
    return box;
}

mb_status mb_scene_extent(mb_scene *scene, int dims, double plane, mb_box *extent,
                          mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_REQUIRE(error, extent);
    if ((dims != 2 && dims != 3) || !isfinite(plane))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "an extent needs 2 or 3 dims and a finite plane");
    MB_TRY(mb_scene_check_own_balls(scene, error));
    const size_t room = (size_t)scene->balls.count + 1;
    const bool has_shapes = scene->traits.has_shapes;
    part *read = malloc(sizeof *read);
    survey all = {&scene->balls.falloff, malloc(room * sizeof *all.elements),
                  has_shapes ? malloc(room * sizeof *all.forms) : NULL, 0};
    const bool has_room = read && all.elements && (all.forms || !has_shapes);
    mb_status status = has_room ? MB_OK : MB_FAIL_MEMORY(error);
    if (has_room) status = read_elements(scene, dims == 2 ? &plane : NULL, &all, read, error);
    if (status == MB_OK) *extent = enclose(&scene->balls, &all);
    free(read);
    free(all.elements);
    free(all.forms);
    return status;
}
