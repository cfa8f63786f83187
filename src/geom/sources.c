/* A k-d tree (Bentley, 1975) that halves each node's longest side. Distant inverse-square balls are
 * summed in groups (Barnes and Hut, 1986). */
#include "geom/sources.h"

#include "geom/boxes.h"

#include <stdlib.h>

/* Past the first depth, nodes are halved by count, which ends within the second. */
enum { LEAF_SOURCES = 16, SPATIAL_DEPTH = 64, MAX_DEPTH = 96 };

/* Inverse-square balls are listed one by one within so many widths of a box, and within so many of
 * their own radii, where they may give colour. */
static const double near_widths = 7, near_radii = 20;

/* The error of one group, in thresholds. */
static const double fine_tolerance = 3e-5, rough_tolerance = 2e-2;

typedef struct node {
    mb_box box;                   /* of the centres */
    float reach, support, offset; /* the greatest */
    uint32_t first, count, depth;
    uint32_t children; /* the first of two, or 0 */
} node;

/* Inverse-square balls of one sign add about mass / d^2 + spread / d^4. */
typedef struct group {
    double mass, centre[3], spread;
} group;

static bool is_endless(const mb_falloff *falloff) {
    return falloff->kernel == MB_KERNEL_INVERSE_SQUARE;
}

mb_source mb_source_of(const mb_falloff *falloff, const mb_ball *ball, const mb_shape *shape,
                       mb_form *form) {
    const mb_element element = mb_element_of(falloff, ball, shape, form);
    const double supports =
        is_endless(falloff) ? sqrt(2 * fabsf(element.amplitude) / falloff->threshold) : 1;
    mb_source source = {element, element.support, .reach = (float)(element.support * supports),
                        .color = ball->color};
    if (!element.form) return source;
    source.thickness = (float)(mb_thickness(shape, ball->radius) * falloff->support_scale);
    source.girth = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        source.girth = fminf(source.girth, (float)mb_shape_scale(shape, axis) * shape->box[axis]);
    return source;
}

static float offset_of(const mb_source *ball) {
    return sqrtf(ball->element.base) * ball->element.support;
}

static void measure_node(const mb_source_tree *tree, node *at) {
    at->box = mb_box_empty();
    for (const mb_source *one = &tree->sources[at->first], *end = one + at->count; one < end;
         one++) {
        mb_box_add(&at->box, one->element.centre, 0);
        at->reach = MB_MAX(at->reach, one->reach);
        at->support = MB_MAX(at->support, one->element.support);
        at->offset = MB_MAX(at->offset, offset_of(one));
    }
}

/* Returns how many sources go to the first child. */
static uint32_t partition(const mb_source_tree *tree, const node *at) {
    int axis = 0;
    while (at->box.high[axis] - at->box.low[axis] < mb_box_width(&at->box)) axis++;
    const double middle = (at->box.low[axis] + at->box.high[axis]) / 2;
    mb_source *sources = &tree->sources[at->first];
    uint32_t below = 0;
    for (uint32_t i = 0; at->depth < SPATIAL_DEPTH && i < at->count; i++) {
        if (sources[i].element.centre[axis] >= middle) continue;
        const mb_source displaced = sources[below];
        sources[below++] = sources[i];
        sources[i] = displaced;
    }
    return below ? below : at->count / 2;
}

static bool split_nodes(mb_source_tree *tree) {
    mb_list *list = &tree->nodes;
    if (!mb_list_reserve(list, 1, sizeof(node))) return false;
    ((node *)list->items)[list->count++] = (node){.count = (uint32_t)tree->count};
    for (size_t i = 0; i < list->count; i++) {
        if (!mb_list_reserve(list, 2, sizeof(node))) return false;
        node *nodes = list->items, *at = &nodes[i];
        measure_node(tree, at);
        if (at->count <= LEAF_SOURCES) continue;
        const uint32_t below = partition(tree, at), depth = at->depth + 1;
        at->children = (uint32_t)list->count;
        nodes[list->count++] = (node){.first = at->first, .count = below, .depth = depth};
        nodes[list->count++] =
            (node){.first = at->first + below, .count = at->count - below, .depth = depth};
    }
    return true;
}

static group group_of_one(const mb_source *source) {
    const double mass = fabsf(source->element.amplitude) * squared(source->element.support);
    return (group){
        mass,
        {source->element.centre[0], source->element.centre[1], source->element.centre[2]},
        -mass * squared(offset_of(source))};
}

static void join_group(group *to, const group *more) {
    if (more->mass == 0) return;
    const double share = more->mass / (to->mass + more->mass);
    to->spread += more->spread + to->mass * share * mb_distance2(to->centre, more->centre) / 3;
    to->mass += more->mass;
    for (int axis = 0; axis < 3; axis++)
        to->centre[axis] += (more->centre[axis] - to->centre[axis]) * share;
}

/* Two a node: the positive balls, and the negative. */
static bool weigh_groups(mb_source_tree *tree) {
    if (!mb_list_reserve(&tree->groups, 2 * tree->nodes.count, sizeof(group))) return false;
    group *groups = tree->groups.items;
    for (size_t i = tree->nodes.count; i-- > 0;) {
        const node *at = (const node *)tree->nodes.items + i;
        groups[2 * i] = groups[2 * i + 1] = (group){0};
        for (size_t k = 0; at->children && k < 4; k++)
            join_group(&groups[2 * i + k % 2], &groups[2 * (size_t)at->children + k]);
        for (size_t k = at->first; !at->children && k < at->first + at->count; k++) {
            const group one = group_of_one(&tree->sources[k]);
            join_group(&groups[2 * i + (tree->sources[k].element.amplitude < 0)], &one);
        }
    }
    return true;
}

bool mb_sources_build(mb_source_tree *tree, const mb_falloff *falloff, const mb_roster *roster,
                      int wanted) {
    const size_t count = roster->count;
    *tree = (mb_source_tree){.falloff = falloff,
                             .kernel = mb_falloff_kernel(falloff),
                             .sources = malloc((count + 1) * sizeof(mb_source)),
                             .forms = roster->shapes ? calloc(count + 1, sizeof(mb_form)) : NULL,
                             .densities = calloc(count + 1, sizeof(float))};
    if (!tree->sources || !tree->densities || (roster->shapes && !tree->forms)) return false;
    for (size_t i = 0; i < count; i++) {
        if (roster->balls[i].radius <= 0 || mb_roster_group(roster, i) != wanted) continue;
        tree->sources[tree->count] =
            mb_source_of(falloff, &roster->balls[i], mb_roster_shape(roster, i),
                         tree->forms ? &tree->forms[i] : NULL);
        tree->sources[tree->count++].number = roster->numbers[i];
    }
    return split_nodes(tree) && (!is_endless(falloff) || weigh_groups(tree));
}

/* Goes through the tree, depth first. It starts with the root waiting. */
typedef struct descent {
    uint32_t waiting[MAX_DEPTH + 1];
    int count;
} descent;

static const node *next_node(const mb_source_tree *tree, descent *walk) {
    return walk->count ? (const node *)tree->nodes.items + walk->waiting[--walk->count] : NULL;
}

/* Returns false for a leaf. */
static bool open_node(descent *walk, const node *at) {
    if (!at->children) return false;
    walk->waiting[walk->count++] = at->children + 1;
    walk->waiting[walk->count++] = at->children;
    return true;
}

static bool reaches(const mb_source *source, const mb_box *box) {
    const mb_box centre = mb_box_around(source->element.centre, 0);
    return mb_box_gap2(&centre, box) <= squared(source->reach) &&
           (!source->element.form || mb_element_least_q2(&source->element, box) < 1);
}

static bool find_into(const mb_source_tree *tree, const mb_box *box, mb_list *found) {
    found->count = 0;
    descent walk = {.count = 1};
    for (const node *at = NULL; (at = next_node(tree, &walk));) {
        if (mb_box_gap2(&at->box, box) > squared(at->reach) || open_node(&walk, at)) continue;
        if (!mb_list_reserve(found, at->count, sizeof(uint32_t))) return false;
        for (uint32_t i = at->first; i < at->first + at->count; i++)
            if (reaches(&tree->sources[i], box)) ((uint32_t *)found->items)[found->count++] = i;
    }
    return true;
}

bool mb_sources_find(mb_source_tree *tree, const mb_box *box) {
    return find_into(tree, box, &tree->found);
}

/* What distant inverse-square balls of each sign add at a point. */
typedef struct far_field {
    const double *point;
    double distance, radii, tolerance; /* nearer balls are left out */
    double values[2], gradients[2][3];
} far_field;

static void add_far(far_field *sum, int sign, const group *from, double lift) {
    if (from->mass == 0) return;
    const double distance2 = mb_distance2(sum->point, from->centre) + lift;
    const double value = (from->mass + from->spread / distance2) / distance2;
    sum->values[sign] += value;
    for (int axis = 0; axis < 3; axis++)
        sum->gradients[sign][axis] +=
            2 * value / distance2 * (from->centre[axis] - sum->point[axis]);
}

static bool is_near(const far_field *sum, double distance2, double support) {
    return distance2 <= squared(MB_MAX(sum->distance, sum->radii * support));
}

static bool add_whole_node(const mb_source_tree *tree, far_field *sum, const node *at) {
    const mb_box point = mb_box_around(sum->point, 0);
    const group *groups =
        (const group *)tree->groups.items + 2 * (at - (const node *)tree->nodes.items);
    const double gap2 = mb_box_gap2(&at->box, &point);
    const double size2 = mb_distance2(at->box.low, at->box.high) + 4 * squared(at->offset);
    const double allowed = sum->tolerance * tree->falloff->threshold * squared(gap2);
    if (is_near(sum, gap2, at->support) || size2 > gap2 ||
        (groups[0].mass + groups[1].mass) * size2 > allowed)
        return false;
    for (int sign = 0; sign < 2; sign++) add_far(sum, sign, &groups[sign], 0);
    return true;
}

/* Lists the balls that it leaves out in `near`, unless that is NULL. */
static bool sum_far_field(const mb_source_tree *tree, far_field *sum, mb_list *near) {
    descent walk = {.count = 1};
    for (const node *at = NULL; (at = next_node(tree, &walk));) {
        if (add_whole_node(tree, sum, at) || open_node(&walk, at)) continue;
        if (near && !mb_list_reserve(near, at->count, sizeof(uint32_t))) return false;
        for (uint32_t i = at->first; i < at->first + at->count; i++) {
            const mb_source *source = &tree->sources[i];
            group one = group_of_one(source);
            one.spread = 0;
            if (!is_near(sum, mb_distance2(source->element.centre, sum->point),
                         source->element.support))
                add_far(sum, source->element.amplitude < 0, &one, squared(offset_of(source)));
            else if (near)
                ((uint32_t *)near->items)[near->count++] = i;
        }
    }
    return true;
}

double mb_sources_far_field(const mb_source_tree *tree, const double *point, double distance) {
    far_field sum = {.point = point, .distance = distance, .tolerance = rough_tolerance};
    (void)sum_far_field(tree, &sum, NULL);
    return sum.values[0] - sum.values[1];
}

/* One ball with the same value and gradient at `middle`, and too many radii away to give colour. */
static mb_source stand_in(const far_field *sum, int sign, const double *middle) {
    const double radii = 100, *gradient = sum->gradients[sign];
    const double steepness = sqrt(mb_distance2(gradient, (const double[3]){0}));
    const double distance = fmin(2 * sum->values[sign] / steepness, 1e4 * sum->distance);
    mb_source made = {
        .element = {.support = (float)(distance / radii),
                    .amplitude = (float)((sign ? -1 : 1) * sum->values[sign] * squared(radii))},
        .number = MB_MAX_BALLS};
    for (int axis = 0; axis < 3; axis++)
        made.element.centre[axis] =
            middle[axis] + distance * (steepness > 0 ? gradient[axis] / steepness : axis == 0);
    return made;
}

static bool list_far_field(mb_source_tree *tree, const double *origin, const mb_box *box,
                           mb_list *list) {
    double middle[3], point[3];
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = (box->low[axis] + box->high[axis]) / 2;
        point[axis] = origin[axis] + middle[axis];
    }
    far_field sum = {.point = point,
                     .distance = near_widths * mb_box_width(box),
                     .radii = near_radii,
                     .tolerance = fine_tolerance};
    tree->found.count = 0;
    if (!sum_far_field(tree, &sum, &tree->found) || !mb_list_reserve(list, 2, sizeof(mb_source)))
        return false;
    for (int sign = 0; sign < 2; sign++)
        if (sum.values[sign] > 0)
            ((mb_source *)list->items)[list->count++] = stand_in(&sum, sign, middle);
    return true;
}

/* As shaders/field/density.comp, whose floats cannot tell far balls apart. */
static bool find_density(const mb_source_tree *tree, uint32_t index, mb_list *around) {
    const double *centre = tree->sources[index].element.centre;
    const mb_box point = mb_box_around(centre, 0);
    if (!find_into(tree, &point, around)) return false;
    double density = 0;
    for (size_t i = 0; i < around->count; i++) {
        const mb_source *other = &tree->sources[((const uint32_t *)around->items)[i]];
        density += kernel_value(tree->kernel,
                                mb_element_q2(&other->element, centre) - other->element.base);
    }
    tree->densities[index] = (float)density;
    return true;
}

bool mb_sources_list(mb_source_tree *tree, const double *origin, const mb_box *box, mb_list *list) {
    const mb_box placed = mb_box_moved(*box, origin);
    const bool divides = tree->falloff->like == MB_LIKE_SPLASHSURF;
    list->count = 0;
    bool enough = is_endless(tree->falloff) ? list_far_field(tree, origin, box, list)
                                            : mb_sources_find(tree, &placed);
    enough = enough && mb_list_reserve(list, tree->found.count, sizeof(mb_source));
    mb_list around = {0};
    for (size_t i = 0; enough && i < tree->found.count; i++) {
        const uint32_t index = ((const uint32_t *)tree->found.items)[i];
        mb_source *listed = (mb_source *)list->items + list->count++;
        *listed = tree->sources[index];
        for (int axis = 0; axis < 3; axis++) listed->element.centre[axis] -= origin[axis];
        if (divides && tree->densities[index] == 0) enough = find_density(tree, index, &around);
        if (divides) listed->element.amplitude /= fmaxf(tree->densities[index], 1);
    }
    free(around.items);
    return enough;
}

void mb_sources_free(mb_source_tree *tree) {
    free(tree->sources);
    free(tree->forms);
    free(tree->nodes.items);
    free(tree->groups.items);
    free(tree->densities);
    free(tree->found.items);
    *tree = (mb_source_tree){0};
}
