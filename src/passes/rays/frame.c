#include "passes/rays/frame.h"

#include "core/numbers.h"
#include "passes/field/tree.h"

_Static_assert(STYLE_MASK == MB_STYLE_MASK && STYLE_MATTE == MB_STYLE_MATTE &&
                   STYLE_GLASS == MB_STYLE_GLASS,
               "the shaders' styles");

/* The key light stands above the camera's left shoulder, wherever the camera goes. */
static const double key_right = -0.55, key_up = 0.62, key_back = 0.56;
static const double key_half_width = 0.05;  /* radians; it softens the shadows */
static const double occlusion_share = 0.08; /* of the picture's shorter side */
static const double unseen_pixels = 0.25;
enum {
    MAX_MARGIN_PIXELS = 1 << 20, /* on either side of a band; it limits the occlusion's radius */
    /* From this size on a penumbra is so wide that 16 points of the light would show as steps. */
    LARGE_PICTURE = 600,
    /* Bands start on a row of whole jobs, so that a pixel is the same in any band. */
    ROW_ALIGNMENT = 8
};

vec4 mb_ray_floats(mb_vector v, double scale) {
    return (vec4){(float)(v.x * scale), (float)(v.y * scale), (float)(v.z * scale), 0};
}

vec4 mb_ray_point(const mb_balls *balls, mb_vector point) {
    return mb_ray_floats(mb_vector_add(point, -1, mb_vector_of(balls->origin)),
                         mb_tree_scale(balls));
}

uint32_t mb_ray_styles(const mb_balls *balls, const mb_picture *picture) {
    uint32_t styles = 0;
    for (uint32_t group = 0; group <= balls->traits.last_group; group++)
        styles |= 1U << mb_style_of(picture, group);
    return styles;
}

static void set_styles(RayFrame *frame, const mb_picture *picture) {
    for (uint32_t group = 0; group < MB_MAX_GROUPS; group++)
        frame->glass_groups |= (mb_style_of(picture, group) == MB_STYLE_GLASS) << group;
    frame->group_styles = mb_packed_styles(picture);
}

bool mb_ray_eye_may_be_inside(const mb_picture *picture) {
    const double *eye = picture->camera.position;
    for (int axis = 0; axis < 3 && picture->cropped; axis++)
        if (eye[axis] <= picture->crop.low[axis] || eye[axis] >= picture->crop.high[axis])
            return false;
    return !picture->ortho;
}

static void set_pinhole(RayFrame *frame, const mb_balls *balls, const mb_picture *picture) {
    const mb_camera_axes axes = mb_camera_axes_of(&picture->camera);
    const double pixel = 2 * mb_camera_slope(&picture->camera) / picture->height;
    const mb_vector corner =
        mb_camera_direction(&axes, -pixel * picture->width / 2, pixel * picture->height / 2, 1);
    frame->eye = mb_ray_point(balls, mb_vector_of(picture->camera.position));
    frame->corner = mb_ray_floats(corner, 1);
    frame->right = mb_ray_floats(axes.right, pixel);
    frame->down = mb_ray_floats(axes.up, -pixel);
    frame->pixel_angle = (float)pixel;
}

static void set_parallel(RayFrame *frame, const mb_balls *balls, const mb_picture *picture) {
    const mb_camera_axes axes = mb_camera_axes_of(&picture->camera);
    const double pixel = mb_camera_shown_height(&picture->camera) / picture->height;
    const mb_vector corner =
        mb_camera_direction(&axes, -pixel * picture->width / 2, pixel * picture->height / 2, 0);
    frame->eye =
        mb_ray_point(balls, mb_vector_add(mb_vector_of(picture->camera.position), 1, corner));
    frame->eye_right = mb_ray_floats(axes.right, pixel * frame->scale);
    frame->eye_down = mb_ray_floats(axes.up, -pixel * frame->scale);
    frame->corner = mb_ray_floats(axes.forward, 1);
    frame->pixel_width = (float)(pixel * frame->scale);
}

static mb_vector key_direction(const mb_canvas *canvas, const mb_camera_axes *axes) {
    if (!canvas->images->environment.width)
        return mb_vector_unit(mb_camera_direction(axes, key_right, key_up, -key_back));
    const mb_camera_axes world = mb_world_axes(&canvas->picture->camera);
    const mb_vector key = canvas->images->daylight.to_key;
    return mb_camera_direction(&world, key.x, key.y, -key.z);
}

static void set_lights(RayFrame *frame, const mb_canvas *canvas) {
    const mb_camera_axes axes = mb_camera_axes_of(&canvas->picture->camera);
    const mb_vector key = key_direction(canvas, &axes);
    const mb_vector side = fabs(mb_vector_dot(key, axes.right)) < 0.9 ? axes.right : axes.up;
    const mb_vector across = mb_vector_unit(mb_vector_cross(key, side));
    frame->light = mb_ray_floats(key, 1);
    frame->light_u = mb_ray_floats(across, key_half_width);
    frame->light_v = mb_ray_floats(mb_vector_cross(key, across), key_half_width);
    frame->sky = mb_ray_floats(mb_vector_unit(mb_camera_direction(&axes, 0, 1, -0.3)), 1);
}

/* The larger pattern takes longer to average. Occlusion wins that back, by needing fewer taps. */
static int pattern_side(const mb_picture *picture) {
    const uint32_t least = picture->occlusion ? LARGE_PICTURE : 2 * LARGE_PICTURE;
    return MB_MIN(picture->width, picture->height) >= least ? 8 : 4;
}

/* A pixel's colour depends on its neighbours' rays, so a band traces some rows past its ends. */
static void set_rows(RayFrame *frame, const mb_canvas *canvas, bool is_lit) {
    const mb_picture *picture = canvas->picture;
    const double radius = occlusion_share * MB_MIN(picture->width, picture->height);
    frame->occlusion_radius =
        (float)MB_CLAMP(radius, 3, MAX_MARGIN_PIXELS / (double)picture->width);
    frame->pattern_side = pattern_side(picture);
    /* The light's filter reaches a row less than that, and an edge's neighbours two more. */
    int margin = canvas->pixels ? frame->pattern_side + 1 : 0;
    if (canvas->pixels && is_lit && picture->occlusion) margin += (int)frame->occlusion_radius + 1;
    frame->size = (ivec2){(int)picture->width, (int)picture->height};
    frame->pitch = (int)canvas->pitch;
    frame->canvas_first_row = (int)canvas->first_row;
    frame->canvas_rows = (int)canvas->row_count;
    frame->first_row = MB_MAX(frame->canvas_first_row - margin, 0) / ROW_ALIGNMENT * ROW_ALIGNMENT;
    const int end = frame->canvas_first_row + frame->canvas_rows + margin + ROW_ALIGNMENT - 1;
    frame->rows = MB_MIN(end / ROW_ALIGNMENT * ROW_ALIGNMENT, frame->size.y) - frame->first_row;
}

/* A table curves only at its samples. Kinks one step apart act as a second derivative, with one
 * kink to spare; a line that passes the centre also curves down by the slope over the distance. */
static vec4 table_curvature(const mb_falloff *falloff) {
    const double steps = falloff->table_count - 1;
    double kink_down = 0, kink_up = 0, slope_over_distance = 0;
    for (uint32_t i = 1; i < falloff->table_count; i++) {
        const double kink = (falloff->table[i].y - falloff->table[i - 1].y) * steps;
        kink_down = fmax(kink_down, -kink);
        kink_up = fmax(kink_up, kink);
        slope_over_distance = fmax(slope_over_distance, -falloff->table[i].y * steps * steps / i);
    }
    const double tip = -2 * falloff->table[0].y * steps;
    return (vec4){(float)fmax(kink_down * steps, slope_over_distance), (float)(kink_up * steps),
                  (float)(2 * kink_down + tip), (float)(2 * kink_up)};
}

static double least_radius(const mb_traits *traits) {
    return traits->has_shapes ? traits->min_thickness : traits->bulk_min_radius;
}

double mb_ray_least_pixels(const mb_balls *balls, const RayFrame *frame) {
    const mb_box *box = &balls->traits.bulk;
    const double eye[] = {frame->eye.x, frame->eye.y, frame->eye.z};
    double distance2 = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double place = eye[axis] / frame->scale;
        distance2 += squared(fmax(place - box->low[axis], box->high[axis] - place));
    }
    return least_radius(&balls->traits) * balls->falloff.support_scale /
           (frame->pixel_width / frame->scale + frame->pixel_angle * sqrt(distance2));
}

float mb_ray_unseen_shift(const mb_balls *balls, const mb_canvas *canvas, const RayFrame *frame) {
    const mb_traits *traits = &balls->traits;
    if (canvas->values || !canvas->picture->antialias || traits->min_weight < 0) return 0;
    const double eye[] = {frame->eye.x, frame->eye.y, frame->eye.z};
    double distance2 = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double place = eye[axis] / frame->scale;
        distance2 +=
            squared(place - MB_CLAMP(place, traits->centres.low[axis], traits->centres.high[axis]));
    }
    const double nearest = sqrt(distance2) - traits->max_radius * balls->falloff.support_scale;
    return (float)(unseen_pixels *
                   (frame->pixel_width + frame->pixel_angle * frame->scale * fmax(nearest, 0)));
}

/* Antialiasing must hear of balls that pass between the rays through the pixels' centres. With
 * inverse-square they reach those rays anyway. */
static float beam_margin(const mb_balls *balls, const mb_canvas *canvas, const RayFrame *frame) {
    const double half_diagonal = sqrt(0.5);
    const bool has_specks =
        !mb_is_inverse_square(balls) && mb_ray_least_pixels(balls, frame) < half_diagonal;
    return canvas->pixels && canvas->picture->antialias && has_specks
               ? (float)half_diagonal * (frame->pixel_angle + frame->pixel_width)
               : 0;
}

static float bulk_diameter(const mb_balls *balls) {
    if (!mb_traits_have_strays(&balls->traits)) return (float)NO_SURFACE_DISTANCE;
    const mb_box *box = &balls->traits.bulk;
    const mb_vector diagonal = mb_vector_add(mb_vector_of(box->high), -1, mb_vector_of(box->low));
    return (float)(sqrt(mb_vector_dot(diagonal, diagonal)) * mb_tree_scale(balls));
}

static float least_support(const mb_balls *balls) {
    const mb_traits *traits = &balls->traits;
    const double radius = traits->has_shapes ? 0 : fminf(traits->min_radius, traits->max_radius);
    return (float)(radius * balls->falloff.support_scale * mb_tree_scale(balls));
}

RayFrame mb_ray_frame(const mb_balls *balls, const mb_canvas *canvas) {
    const mb_picture *picture = canvas->picture;
    const uint32_t styles = mb_ray_styles(balls, picture);
    RayFrame frame = {.level = 1,
                      .eye_clearance = 1,
                      .crop_low = mb_ray_point(balls, mb_vector_of(picture->crop.low)),
                      .crop_high = mb_ray_point(balls, mb_vector_of(picture->crop.high)),
                      .table_curvature = table_curvature(&balls->falloff),
                      .swap_red_blue = canvas->swap_red_blue,
                      .has_many_colors = balls->traits.has_many_colors && canvas->pixels &&
                                         styles != 1 << MB_STYLE_MASK,
                      .count = mb_tree_leaf_count(balls),
                      .top_level = mb_tree_top_level(balls),
                      .scale = (float)mb_tree_scale(balls),
                      .bulk_diameter = bulk_diameter(balls),
                      .least_support = least_support(balls)};
    (picture->ortho ? set_parallel : set_pinhole)(&frame, balls, picture);
    for (int group = 0; group < MB_MAX_GROUPS; group++)
        frame.mean_colors[group] = mb_group_color(&balls->traits, group);
    set_lights(&frame, canvas);
    set_styles(&frame, picture);
    set_rows(&frame, canvas, styles & MB_LIT_STYLES);
    frame.beam_margin = beam_margin(balls, canvas, &frame);
    return frame;
}
