/* A flood fill from each small ball, which stops as soon as its body proves large. The tests of
 * touching err towards separate clumps, whose meshes then settle the matter. */
#include "geom/clumps.h"

#include "geom/boxes.h"

#include <stdlib.h>

enum { RADIUS_HALVINGS = 24, RECENT_SOURCES = 48, CROWD = 1024 };

/* So many searches of so many balls each would take too long. Such a crowd is left to the grid. */
static const double most_crowding = 1 << 24;

/* A body that fills so many cubic cells is the grid's to find. */
static const double large_volume = 27;

/* A thin shape that goes further from its centre is a thread or a sheet, which no patch holds. */
static const double longest_cells = 12;

bool mb_is_small(Kernel kernel, double threshold, const mb_source *source, double cell) {
    const double radius = MB_SMALL_CELLS * cell;
    if (source->element.support - source->thickness > longest_cells * cell) return false;
    const double peak = mb_source_least_term(kernel, source, 0);
    if (!(peak > threshold)) return peak > 0 && source->girth + source->thickness / 4 < radius;
    return mb_source_least_term(kernel, source, radius) <= threshold;
}

typedef struct flood {
    mb_source_tree *tree;
    double cell;
    uint32_t *owners;
    float *radii; /* at which the small sources show; 0 for the others */

    uint32_t index; /* of the clump */
    mb_clump clump;
    mb_list members;
    double volume;  /* of the cubes around them */
    double ambient; /* what the balls that are not small add at its largest */
    bool is_large;
} flood;

/* Where its q2 has this value, at the nearest; 0 if nowhere. */
static double radius_at(const mb_source *source, double q2) {
    return q2 > source->element.base
               ? source->girth + source->thickness * sqrt(q2 - source->element.base)
               : 0;
}

static void find_radii(const flood *fill) {
    const mb_source_tree *tree = fill->tree;
    double amplitude = 0, edge = 0; /* the q2 at which the last amplitude shows */
    for (size_t i = 0; i < tree->count; i++) {
        const mb_source *source = &tree->sources[i];
        const bool is_small =
            mb_is_small(tree->kernel, tree->falloff->threshold, source, fill->cell);
        fill->owners[i] = is_small || source->element.amplitude <= 0 ? MB_NO_CLUMP : MB_LARGE_BODY;
        if (!is_small) continue;
        if (source->element.amplitude != amplitude) {
            amplitude = source->element.amplitude;
            edge =
                kernel_inverse(tree->kernel, tree->falloff->threshold / amplitude, RADIUS_HALVINGS);
        }
        const double radius = radius_at(source, edge);
        fill->radii[i] = radius > 0 ? (float)radius : source->girth + source->thickness / 4;
    }
}

/* A shape counts as the balls of its least radius that fit in it. */
static void add_centres(mb_box *centres, const mb_source *source, double radius) {
    const mb_element *element = &source->element;
    mb_box_add(centres, element->centre, 0);
    for (int axis = 0; element->form && axis < 3; axis++) {
        const double direction[3] = {axis == 0, axis == 1, axis == 2};
        const mb_element ahead = mb_element_ahead(element, direction);
        const double shown = ahead.support * (radius - source->girth) / source->thickness;
        const double overhang = ahead.centre[axis] - element->centre[axis] + shown - radius;
        centres->low[axis] = fmin(centres->low[axis], element->centre[axis] - overhang);
        centres->high[axis] = fmax(centres->high[axis], element->centre[axis] + overhang);
    }
}

static bool add_member(flood *fill, uint32_t member) {
    if (!mb_list_push(&fill->members, &member, sizeof member)) return false;
    fill->owners[member] = fill->index;
    mb_clump *clump = &fill->clump;
    add_centres(&clump->centres, &fill->tree->sources[member], fill->radii[member]);
    if (fill->radii[member] > clump->radius) {
        clump->radius = fill->radii[member];
        clump->source = member;
    }
    fill->volume += cubed(2.0 * fill->radii[member]);
    double box_volume = 1;
    for (int axis = 0; axis < 3; axis++)
        box_volume *= clump->centres.high[axis] - clump->centres.low[axis] + 2 * clump->radius;
    fill->is_large |= MB_MIN(fill->volume, box_volume) > large_volume * cubed(fill->cell);
    clump->count++;
    return true;
}

/* Their surfaces meet, or each gives half the threshold half way between them. */
static bool touch(const flood *fill, uint32_t member, uint32_t other) {
    const mb_source_tree *tree = fill->tree;
    const mb_source *a = &tree->sources[member], *b = &tree->sources[other];
    const double threshold = tree->falloff->threshold;
    const double distance = sqrt(mb_distance2(a->element.centre, b->element.centre));
    const double gap = MB_MAX(distance - fill->radii[member], 0);
    if (fill->radii[other] == 0) return mb_source_least_term(tree->kernel, b, gap) > threshold;
    if (gap < fill->radii[other]) return true;
    /* Densities lower both terms. */
    return tree->falloff->like != MB_LIKE_SPLASHSURF &&
           mb_source_least_term(tree->kernel, a, distance / 2) > threshold / 2 &&
           mb_source_least_term(tree->kernel, b, distance / 2) > threshold / 2;
}

/* What the balls found that are not small add at a point. Sets whether any carves. */
static double ambient_at(const flood *fill, const double *point, bool *is_carved) {
    const mb_source_tree *tree = fill->tree;
    double sum = 0;
    for (size_t i = 0; i < tree->found.count; i++) {
        const uint32_t other = ((const uint32_t *)tree->found.items)[i];
        const mb_source *source = &tree->sources[other];
        *is_carved |= source->element.amplitude < 0;
        if (fill->radii[other] == 0) sum += mb_source_term(tree->kernel, source, point);
    }
    return tree->falloff->like == MB_LIKE_SPLASHSURF ? 0 : sum; /* which lacks the densities */
}

static bool spread_from(flood *fill, uint32_t member) {
    mb_source_tree *tree = fill->tree;
    const double *centre = tree->sources[member].element.centre;
    const mb_box box = mb_box_around(centre, 1.5 * fill->radii[member]);
    if (!mb_sources_find(tree, &box)) return false;
    const size_t crowd = tree->found.count;
    fill->is_large |= crowd > CROWD && (double)(crowd * fill->members.count) > most_crowding;
    bool is_carved = false;
    const double ambient = ambient_at(fill, centre, &is_carved);
    fill->is_large |= ambient > tree->falloff->threshold;
    if (member == fill->clump.source) fill->ambient = ambient;
    for (size_t i = 0; i < tree->found.count; i++) {
        const uint32_t other = ((const uint32_t *)tree->found.items)[i];
        const bool is_new = fill->owners[other] == MB_NO_CLUMP && fill->radii[other] > 0;
        const bool is_large = fill->owners[other] == MB_LARGE_BODY && !fill->is_large;
        if (is_large && is_carved && fill->radii[other] == 0) continue;
        if (!(is_new || is_large) || !touch(fill, member, other)) continue;
        fill->is_large |= is_large;
        if (is_new && !add_member(fill, other)) return false;
    }
    return true;
}

/* Other balls' field swells a clump. Returns false if that field alone puts it inside. */
static bool swell(flood *fill) {
    const mb_source_tree *tree = fill->tree;
    const mb_source *largest = &tree->sources[fill->clump.source];
    const double threshold = tree->falloff->threshold;
    if (tree->falloff->kernel == MB_KERNEL_INVERSE_SQUARE) {
        const double distance = mb_box_width(&fill->clump.centres) * 2 + fill->cell;
        fill->ambient = mb_sources_far_field(tree, largest->element.centre, distance);
        if (fill->ambient > 1.1 * threshold) return false;
    }
    if (fill->ambient <= 0) return true;
    const double level =
        fmax(threshold - fill->ambient, threshold / 10) / largest->element.amplitude;
    const double radius = radius_at(largest, kernel_inverse(tree->kernel, level, RADIUS_HALVINGS));
    fill->clump.radius = fmax(fill->clump.radius, fmin(radius, MB_SMALL_CELLS * fill->cell));
    return true;
}

/* Sources that are close in the tree's order are close in space, so a crowd needs few searches. */
static bool joins_recent_body(const flood *fill, uint32_t seed) {
    const mb_source *sources = fill->tree->sources;
    for (uint32_t other = seed; other-- > 0 && seed - other <= RECENT_SOURCES;) {
        const double near = 1.5 * (fill->radii[seed] + fill->radii[other]);
        if (fill->owners[other] == MB_LARGE_BODY && fill->radii[other] > 0 &&
            mb_distance2(sources[seed].element.centre, sources[other].element.centre) <
                squared(near) &&
            touch(fill, seed, other))
            return true;
    }
    return false;
}

static bool fill_from(flood *fill, uint32_t seed, mb_list *clumps) {
    fill->index = (uint32_t)clumps->count;
    fill->clump = (mb_clump){.centres = mb_box_empty()};
    fill->members.count = 0;
    fill->volume = 0;
    fill->is_large = joins_recent_body(fill, seed);
    if (!add_member(fill, seed) || !mb_list_reserve(clumps, 1, sizeof(mb_clump))) return false;
    for (size_t i = 0; i < fill->members.count && !fill->is_large; i++)
        if (!spread_from(fill, ((const uint32_t *)fill->members.items)[i])) return false;
    if (fill->is_large || !swell(fill))
        for (size_t i = 0; i < fill->members.count; i++)
            fill->owners[((const uint32_t *)fill->members.items)[i]] = MB_LARGE_BODY;
    else
        ((mb_clump *)clumps->items)[clumps->count++] = fill->clump;
    return true;
}

bool mb_find_clumps(mb_source_tree *tree, double cell, mb_list *clumps, uint32_t *owners) {
    flood fill = {.tree = tree, .cell = cell, .radii = calloc(tree->count + 1, sizeof(float))};
    fill.owners = owners;
    bool enough = fill.radii;
    if (enough) find_radii(&fill);
    for (uint32_t i = 0; enough && i < tree->count; i++)
        if (fill.radii[i] > 0 && owners[i] == MB_NO_CLUMP) enough = fill_from(&fill, i, clumps);
    free(fill.radii);
    free(fill.members.items);
    return enough;
}
