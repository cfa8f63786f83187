#include "passes/rays/frame.h"

#include "core/camera.h"
#include "core/numbers.h"
#include "passes/field/tree.h"

/* The key light stands above the camera's left shoulder, wherever the camera goes. */
static const double key_right = -0.55, key_up = 0.62, key_back = 0.56;
static const double key_half_width = 0.05;  /* radians; it softens the shadows */
static const double occlusion_share = 0.08; /* of the picture's shorter side */
enum {
    MAX_MARGIN_PIXELS = 1 << 20, /* on either side of a band; it limits the occlusion's radius */
    FILTER_ROWS = 4,             /* that the light's filter and the edges' neighbours reach */
    /* Bands start on a row of whole jobs, so that a pixel is the same in any band. */
    ROW_ALIGNMENT = 8
};

static vec4 to_floats(mb_vector v, double scale) {
    return (vec4){(float)(v.x * scale), (float)(v.y * scale), (float)(v.z * scale), 0};
}

static void set_camera(RayFrame *frame, const mb_balls *balls, const mb_picture *picture) {
    const mb_camera_axes axes = mb_camera_axes_of(&picture->camera);
    const double pixel = 2 * mb_camera_slope(&picture->camera) / picture->height;
    const mb_vector eye =
        mb_vector_add(mb_vector_of(picture->camera.position), -1, mb_vector_of(balls->origin));
    const mb_vector corner =
        mb_camera_direction(&axes, -pixel * picture->width / 2, pixel * picture->height / 2, 1);
    frame->eye = to_floats(eye, mb_tree_scale(balls));
    frame->corner = to_floats(corner, 1);
    frame->right = to_floats(axes.right, pixel);
    frame->down = to_floats(axes.up, -pixel);
    frame->pixel_angle = (float)pixel;

    const mb_vector key = mb_vector_unit(mb_camera_direction(&axes, key_right, key_up, -key_back));
    const mb_vector across = mb_vector_unit(mb_vector_cross(key, axes.right));
    frame->light = to_floats(key, 1);
    frame->light_u = to_floats(across, key_half_width);
    frame->light_v = to_floats(mb_vector_cross(key, across), key_half_width);
    frame->sky = to_floats(mb_vector_unit(mb_camera_direction(&axes, 0, 1, -0.3)), 1);
}

/* A pixel's colour depends on its neighbours' rays, so a band traces some rows past its ends. */
static void set_rows(RayFrame *frame, const mb_canvas *canvas) {
    const mb_picture *picture = canvas->picture;
    const double radius = occlusion_share * MB_MIN(picture->width, picture->height);
    frame->occlusion_radius =
        (float)MB_CLAMP(radius, 3, MAX_MARGIN_PIXELS / (double)picture->width);
    int margin = canvas->pixels ? FILTER_ROWS : 0;
    if (canvas->pixels && picture->style == MB_STYLE_GLOSSY && picture->occlusion)
        margin += (int)frame->occlusion_radius + 1;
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

double mb_ray_least_pixels(const mb_balls *balls, const RayFrame *frame) {
    const mb_box *box = &balls->traits.bulk;
    const double eye[] = {frame->eye.x, frame->eye.y, frame->eye.z};
    double distance2 = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double place = eye[axis] / frame->scale;
        distance2 += squared(fmax(place - box->low[axis], box->high[axis] - place));
    }
    return balls->traits.bulk_min_radius * balls->falloff.support_scale /
           (frame->pixel_angle * sqrt(distance2));
}

/* Antialiasing must hear of balls that pass between the rays through the pixels' centres. With
 * inverse-square they reach those rays anyway. */
static float beam_margin(const mb_balls *balls, const mb_canvas *canvas, const RayFrame *frame) {
    const double half_diagonal = sqrt(0.5);
    const bool has_specks =
        !mb_is_inverse_square(balls) && mb_ray_least_pixels(balls, frame) < half_diagonal;
    return canvas->pixels && canvas->picture->antialias && has_specks
               ? (float)half_diagonal * frame->pixel_angle
               : 0;
}

static float bulk_diameter(const mb_balls *balls) {
    if (!mb_traits_have_strays(&balls->traits)) return (float)NO_SURFACE_DISTANCE;
    const mb_box *box = &balls->traits.bulk;
    const mb_vector diagonal = mb_vector_add(mb_vector_of(box->high), -1, mb_vector_of(box->low));
    return (float)(sqrt(mb_vector_dot(diagonal, diagonal)) * mb_tree_scale(balls));
}

RayFrame mb_ray_frame(const mb_balls *balls, const mb_canvas *canvas) {
    const double *colors = balls->traits.color_sum;
    RayFrame frame = {.background = mb_canvas_background(canvas),
                      .mean_color = to_floats(mb_vector_of(colors),
                                              1.0 / MB_MAX(balls->traits.positive_count, 1)),
                      .table_curvature = table_curvature(&balls->falloff),
                      .swap_red_blue = canvas->swap_red_blue,
                      .has_many_colors = balls->traits.has_many_colors && canvas->pixels &&
                                         canvas->picture->style != MB_STYLE_MASK,
                      .count = mb_tree_leaf_count(balls),
                      .top_level = mb_tree_top_level(balls),
                      .scale = (float)mb_tree_scale(balls),
                      .bulk_diameter = bulk_diameter(balls)};
    set_camera(&frame, balls, canvas->picture);
    set_rows(&frame, canvas);
    frame.beam_margin = beam_margin(balls, canvas, &frame);
    return frame;
}
