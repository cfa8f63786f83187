#include "document/looks.h"

#include "core/error.h"
#include "core/numbers.h"
#include "core/styles.h"

#include <string.h>

/* A parallel camera stands farther back, so that its own plane stays clear of the shape. */
static const double ortho_fov = 20;

/* Glass and metal show their surroundings, and a shadow would not show on the dark default. */
void mb_looks_choose_backdrop(mb_document *document) {
    const document_settings *settings = &document->own->settings;
    mb_picture *picture = &document->picture;
    if (given(settings, OPTION_BACKGROUND)) return;
    const bool shows_sky = given(settings, OPTION_ENVIRONMENT) || settings->floor ||
                           mb_has_style(picture, MB_STYLE_GLASS) ||
                           mb_has_style(picture, MB_STYLE_METAL);
    picture->backdrop =
        picture->dims == 3 && shows_sky ? MB_BACKDROP_ENVIRONMENT : MB_BACKDROP_COLOR;
}

static mb_color mean_of_block(const mb_image *image, uint32_t left, uint32_t top, uint32_t side) {
    uint64_t red = 0, green = 0, blue = 0, alpha = 0;
    for (uint32_t y = top; y < top + side; y++)
        for (uint32_t x = left; x < left + side; x++) {
            const mb_color color = image->pixels[(size_t)y * image->width + x];
            red += (uint64_t)color.red * color.alpha;
            green += (uint64_t)color.green * color.alpha;
            blue += (uint64_t)color.blue * color.alpha;
            alpha += color.alpha;
        }
    const uint64_t weight = MB_MAX(alpha, 1), round = weight / 2;
    return (mb_color){(uint8_t)((red + round) / weight), (uint8_t)((green + round) / weight),
                      (uint8_t)((blue + round) / weight), (uint8_t)(alpha / side / side)};
}

/* The device only interpolates, so the detail of a much larger image would alias. */
static void shrink_to(mb_image *image, const mb_picture *picture) {
    const uint32_t side = MB_MIN(image->width / picture->width, image->height / picture->height);
    if (side < 2) return;
    const uint32_t width = image->width / side, height = image->height / side;
    const uint32_t left = image->width % side / 2, top = image->height % side / 2;
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            image->pixels[(size_t)y * width + x] =
                mean_of_block(image, left + x * side, top + y * side, side);
    image->width = width;
    image->height = height;
}

/* A scene that is saved, in any folder, must find them again. */
static mb_status make_paths_absolute(document_settings *settings, mb_error *error) {
    char *paths[] = {settings->background.file, settings->environment};
    for (size_t i = 0; i < MB_LENGTH(paths); i++)
        if (*paths[i]) MB_TRY(mb_make_absolute(paths[i], SETTING_TEXT_SIZE, error));
    return MB_OK;
}

static mb_status read_images(mb_document *document, mb_error *error) {
    mb_document_state *own = document->own;
    document_settings *settings = &own->settings;
    const bool is_window = is_for(settings, MB_PURPOSE_WINDOW);
    if (is_window || saves_scene(settings)) MB_TRY(make_paths_absolute(settings, error));
    if (!is_window && !is_for(settings, MB_PURPOSE_PICTURE)) return MB_OK;
    if (*settings->background.file)
        MB_TRY(mb_read_pixels(settings->background.file, &own->backdrop, error));
    if (!is_window) shrink_to(&own->backdrop, &document->picture);
    return *settings->environment ? mb_read_light(settings->environment, &own->environment, error)
                                  : MB_OK;
}

mb_status mb_looks_resolve(mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    const background_setting *background = &settings->background;
    mb_picture *picture = &document->picture;
    picture->backdrop = background->kind;
    picture->background_bottom = background->bottom;
    if (given(settings, OPTION_BACKGROUND) && background->kind != MB_BACKDROP_IMAGE)
        picture->background = background->top;
    mb_looks_choose_backdrop(document);
    picture->ior = (float)settings->ior;
    picture->tint_depth = settings->tint_depth;
    picture->ortho = settings->ortho;
    if (picture->ortho && !given(settings, OPTION_FOV) && !given(settings, OPTION_CAMERA))
        picture->camera.fov = ortho_fov;
    picture->cropped = given(settings, OPTION_CROP);
    memcpy(picture->crop.low, settings->crop.values, sizeof picture->crop.low);
    memcpy(picture->crop.high, settings->crop.values + 3, sizeof picture->crop.high);
    return read_images(document, error);
}

mb_status mb_looks_attach(mb_document *document, mb_error *error) {
    mb_image *backdrop = &document->own->backdrop, *sky = &document->own->environment;
    MB_TRY(mb_scene_set_backdrop(document->scene, backdrop->pixels, backdrop->width,
                                 backdrop->height, error));
    MB_TRY(mb_scene_set_environment(document->scene, sky->light, sky->width, sky->height, error));
    mb_image_free(backdrop);
    mb_image_free(sky);
    return MB_OK;
}

/* The extent has room to spare, so a shape that stays as it is gets a closer look. */
mb_status mb_looks_find_floor(mb_document *document, size_t count, bool has_walls,
                              mb_error *error) {
    if (!document->own->settings.floor || document->picture.dims != 3) return MB_OK;
    const mb_vector up = mb_camera_up(&document->picture.camera);
    double *height = &document->own->floor_height;
    *height = mb_box_span(&document->extent, up).low;
    if (has_walls) {
        const double radius = mb_field_visible_radius(
            &document->field, document->own->source.survey.largest_radius, document->scale.weight);
        *height = fmin(*height, mb_box_span(&document->motion.bounds, up).low - radius);
    } else if (document->frame_count == 1 && !document->keyed && count > 0) {
        double depth = 0;
        MB_TRY(mb_surface_support(&document->field, document->balls, document->shapes,
                                  document->ball_groups, count, (double[]){-up.x, -up.y, -up.z},
                                  &depth, error));
        *height = fmax(*height, -depth);
    }
    if (document->picture.cropped)
        *height = fmax(*height, mb_box_span(&document->picture.crop, up).low);
    return MB_OK;
}

void mb_looks_place(mb_document *document) {
    mb_picture *picture = &document->picture;
    if (!given(&document->own->settings, OPTION_TINT_DEPTH))
        picture->tint_depth = picture->dims == 3 ? mb_camera_tint_depth(&picture->camera) : 0;
    picture->floor = (mb_floor){document->own->settings.floor && document->scene,
                                document->own->floor_height, document->extent};
}

void mb_looks_dress_mesh(const mb_document *document, mb_mesh *mesh) {
    const mb_picture *picture = &document->picture;
    for (uint32_t group = 0; group < MB_MAX_GROUPS; group++)
        mesh->styles[group] = mb_style_of(picture, group);
    mesh->ior = document->own->settings.ior;
    mesh->tint_depth = document->own->settings.tint_depth;
}
