/* Places the mesh's grid: its origin, its extent and the crop box in it. */
#include "geom/boxes.h"
#include "passes/mesh/mesher.h"

/* A cube's corners lie a cell apart, and a crop box moves a point by up to one and a half. The rest
 * covers rounding. */
static const double margin_uncropped = 1.25;
static const double margin_cropped = 2.75;

static const double origin_cells = 2000; /* the least step between round origins */
static const double unbounded = 2.0 * MB_MAX_MESH_SIDE;

static vec4 vec4_of(const double *values) {
    return (vec4){(float)values[0], (float)values[1], (float)values[2], 0};
}

static ivec4 ivec4_of(const double *values) {
    return (ivec4){(int32_t)values[0], (int32_t)values[1], (int32_t)values[2], 0};
}

/* How far from the nearest centre a point can be inside. */
static double range_of(const mb_balls *balls) {
    const mb_traits *traits = &balls->traits;
    const mb_falloff *falloff = &balls->falloff;
    if (!mb_is_inverse_square(balls)) return traits->max_radius * falloff->support_scale;
    const double if_alike = balls->count * squared(traits->max_radius) * traits->max_weight;
    return sqrt(fmin(traits->max_mass, if_alike) / falloff->threshold);
}

static mb_box cropped(mb_box box, const mb_box *crop) {
    for (int axis = 0; crop && axis < 3; axis++) {
        box.low[axis] = MB_CLAMP(box.low[axis], crop->low[axis], crop->high[axis]);
        box.high[axis] = MB_CLAMP(box.high[axis], crop->low[axis], crop->high[axis]);
    }
    return box;
}

/* A multiple of a power of ten, so that balls moved by a round distance give the same mesh. */
void mb_choose_origin(const mb_mesh_desc *desc, double cell, double origin[3]) {
    const mb_box centres = cropped(*desc->centres, desc->crop);
    const double width = fmax(origin_cells * cell, 2 * mb_box_width(&centres));
    const double unit = pow(10, ceil(log10(width)));
    for (int axis = 0; axis < 3; axis++)
        origin[axis] = round((centres.low[axis] + centres.high[axis]) / 2 / unit) * unit + 0.0;
}

/* Balls far from the round origin count from a grid point among them. */
static void place_origin(mb_mesher *mesher, const mb_box *region) {
    const double cell = mesher->cell, far = 6 * fmax(origin_cells * cell, 2 * mb_box_width(region));
    mb_choose_origin(mesher->desc, cell, mesher->origin);
    for (int axis = 0; axis < 3; axis++) {
        const double apart = (region->low[axis] + region->high[axis]) / 2 - mesher->origin[axis];
        if (mesher->is_island || fabs(apart) > far)
            mesher->origin[axis] += round(apart / cell) * cell;
    }
}

/* The grid points nearest to each face of the crop box move to just within it, so that the caps'
 * rims are sharp. */
void mb_place_crop(MeshInfo *layout, const mb_box *caps, double cell, const double *base) {
    mb_box points, places;
    for (int axis = 0; axis < 3; axis++) {
        const double low = fmax(caps->low[axis] / cell - base[axis], -unbounded);
        const double high = fmin(caps->high[axis] / cell - base[axis], unbounded);
        layout->clearance = fminf(layout->clearance, (float)(high - low) / 8);
        points.low[axis] = round(low);
        points.high[axis] = fmax(round(high), round(low) + 1);
        places.low[axis] = low + layout->clearance;
        places.high[axis] = high - layout->clearance;
    }
    layout->first = ivec4_of(points.low);
    layout->last = ivec4_of(points.high);
    layout->first_place = vec4_of(places.low);
    layout->last_place = vec4_of(places.high);
    layout->cap_low = vec4_of(caps->low);
    layout->cap_high = vec4_of(caps->high);
}

static void place_crop(mb_mesher *mesher, const double *base) {
    const mb_box *crop = mesher->desc->crop;
    mb_box caps;
    for (int axis = 0; axis < 3; axis++) {
        caps.low[axis] = crop ? crop->low[axis] - mesher->origin[axis] : -INFINITY;
        caps.high[axis] = crop ? crop->high[axis] - mesher->origin[axis] : INFINITY;
    }
    mb_place_crop(&mesher->layout, &caps, mesher->cell, base);
}

static void place_balls(mb_mesher *mesher, double cell, const double *base, const mb_box *region) {
    const mb_balls *balls = mesher->balls;
    mb_grid_place place = {.cell = cell,
                           .margin = mesher->desc->crop ? margin_cropped : margin_uncropped,
                           .lifts_carvers = !mb_is_inverse_square(balls) &&
                                            balls->count >= mesher->gpu->tuning.mesh.least_sieved};
    /* Inverse-square balls count from a brick's middle, which may lie outside the region. */
    const double rim = mb_is_inverse_square(balls) ? BRICK_SIDE : 0;
    mb_box box;
    for (int axis = 0; axis < 3; axis++) {
        place.shift[axis] = (balls->origin[axis] - mesher->origin[axis]) / cell - base[axis];
        box.low[axis] = (region->low[axis] - mesher->origin[axis]) / cell - base[axis] - rim;
        box.high[axis] = (region->high[axis] - mesher->origin[axis]) / cell - base[axis] + rim;
    }
    mb_grid *grid = &mesher->grid;
    if (mesher->filed_cell == cell) return;
    mesher->filed_cell = 0;
    mb_grid_lay_out(grid, balls, &place);
    grid->has_extras |= balls->traits.has_many_colors || mesher->desc->attribute_count;
    grid->layout.low = vec4_of(box.low);
    grid->layout.high = vec4_of(box.high);
}

/* Vertices must stay apart as floats, whose step is at most 2^-23 of their size: as they are given,
 * up to `furthest` cells from the origin, and where it costs little, with the origin added too. */
static double choose_clearance(const mb_mesher *mesher, const mb_box *region, double furthest) {
    const double cell = mesher->cell;
    double from_zero = 0;
    for (int axis = 0; !mesher->is_island && axis < 3; axis++)
        from_zero = fmax(from_zero, fmax(-region->low[axis], region->high[axis]) / cell);
    const double needed =
        fmax(ldexp(furthest, -21), from_zero <= MB_FLOAT_CELLS ? ldexp(from_zero, -22) : 0);
    return MB_CLAMP(needed, MB_LEAST_CLEARANCE, 0.25);
}

bool mb_mesher_plan(mb_mesher *mesher, double cell) {
    const mb_balls *balls = mesher->balls;
    const mb_traits *traits = &balls->traits;
    mesher->cell = cell;
    if (!balls->count || !traits->positive_count || !traits->group_counts[mesher->group])
        return false;
    const double range = range_of(balls);
    const mb_box centres = mb_box_moved(traits->centres, balls->origin);
    const mb_box region = cropped(mb_box_widened(centres, range), mesher->desc->crop);
    place_origin(mesher, &region);

    double base[3], furthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double low = (region.low[axis] - mesher->origin[axis]) / cell;
        const double high = (region.high[axis] - mesher->origin[axis]) / cell;
        if (region.low[axis] == region.high[axis]) return false;
        base[axis] = round((low + high) / 2);
        furthest = fmax(furthest, fmax(-low, high));
        mesher->width = fmax(mesher->width, high - low);
    }
    mesher->range = range / cell;
    /* The balls that reach into a crop box need keys too, and vertices must fit in floats. */
    mesher->side = fmax(mesher->width + 2 * (mesher->range + 4 * BRICK_SIDE), furthest / 2);
    if (mesher->side > MB_MAX_MESH_SIDE) return true;
    mesher->layout = (MeshInfo){.base = ivec4_of(base),
                                .fill_color = mb_group_color(traits, mesher->group),
                                .cell = (float)cell,
                                .clearance = (float)choose_clearance(mesher, &region, furthest),
                                .tree_unit = (float)(1 / cell / mb_tree_scale(balls)),
                                .tree_leaves = mb_tree_leaf_count(balls),
                                .tree_top = mb_tree_top_level(balls)};
    place_crop(mesher, base);
    place_balls(mesher, cell, base, &region);
    return true;
}
