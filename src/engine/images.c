/* The images that a scene's pictures take their backdrop and their light from. */
#include "core/daylight.h"
#include "core/numbers.h"
#include "engine/scene.h"

#include <string.h>

typedef struct upload {
    const mb_buffer *staging;
    mb_buffer *texels;
    VkDeviceSize bytes;
} upload;

static void record_upload(mb_batch *batch, const void *job) {
    const upload *up = job;
    mb_batch_reserve(batch, up->texels, up->bytes);
    mb_batch_copy(batch, up->staging, up->texels, (VkBufferCopy){.size = up->bytes});
}

/* Four bytes a pixel. */
static mb_status reserve_staging(mb_scene *scene, uint32_t width, uint32_t height,
                                 mb_error *error) {
    if (!width || !height) return MB_FAIL(error, MB_ERROR_ARGUMENT, "an image needs a pixel");
    if ((uint64_t)width * height > MB_MAX_IMAGE_PIXELS)
        return MB_FAIL(error, MB_ERROR_LIMIT, "an image of %ux%u is past the limit of %d pixels",
                       width, height, MB_MAX_IMAGE_PIXELS);
    return mb_buffer_reserve(scene->gpu, &scene->staging, (VkDeviceSize)width * height * 4,
                             MB_MEMORY_HOST, error);
}

static mb_status forget(mb_scene *scene, mb_device_image *image) {
    mb_buffer_release(scene->gpu, &image->texels);
    *image = (mb_device_image){0};
    return MB_OK;
}

/* A failure leaves the image as it was. */
static mb_status replace_with_staged(mb_scene *scene, mb_device_image *image, uint32_t width,
                                     uint32_t height, mb_error *error) {
    mb_device_image fresh = {.width = width, .height = height};
    const upload job = {&scene->staging, &fresh.texels, (VkDeviceSize)width * height * 4};
    const mb_status status = mb_gpu_run(scene->gpu, record_upload, &job, NULL, error);
    forget(scene, status == MB_OK ? image : &fresh);
    if (status == MB_OK) *image = fresh;
    return status;
}

mb_status mb_scene_set_backdrop(mb_scene *scene, const mb_color *pixels, uint32_t width,
                                uint32_t height, mb_error *error) {
    MB_REQUIRE(error, scene);
    if (!pixels) return forget(scene, &scene->images.backdrop);
    MB_TRY(reserve_staging(scene, width, height, error));
    memcpy(scene->staging.mapped, pixels, (size_t)width * height * sizeof *pixels);
    return replace_with_staged(scene, &scene->images.backdrop, width, height, error);
}

/* The square roots, so that a dim channel beside a bright one keeps its 8-bit steps. Three
 * mantissas of 9 bits share an exponent of 5, which shaders/rays/sky.glsl reads. */
static uint32_t pack_light(const float *light) {
    float roots[3], most = 0x1p-16F;
    for (int i = 0; i < 3; i++) {
        roots[i] = MB_MIN(sqrtf(light[i]), 65000);
        most = MB_MAX(most, roots[i]);
    }
    int exponent = 0;
    (void)frexpf(most * 1.001F, &exponent);
    const float scale = ldexpf(1, 9 - exponent);
    uint32_t packed = (uint32_t)(exponent + 15) << 27;
    for (int i = 0; i < 3; i++) packed |= (uint32_t)lrintf(roots[i] * scale) << 9 * i;
    return packed;
}

mb_status mb_scene_set_environment(mb_scene *scene, const float *light, uint32_t width,
                                   uint32_t height, mb_error *error) {
    MB_REQUIRE(error, scene);
    if (!light) return forget(scene, &scene->images.environment);
    MB_TRY(reserve_staging(scene, width, height, error));
    const size_t count = (size_t)width * height;
    for (size_t i = 0; i < 3 * count; i++)
        if (!(light[i] >= 0 && isfinite(light[i])))
            return MB_FAIL(error, MB_ERROR_ARGUMENT,
                           "the light of the environment's pixel %zu is negative or not finite",
                           i / 3);
    uint32_t *staged = scene->staging.mapped;
    for (size_t i = 0; i < count; i++) staged[i] = pack_light(light + 3 * i);
    MB_TRY(replace_with_staged(scene, &scene->images.environment, width, height, error));
    scene->images.daylight = mb_daylight_of(light, width, height);
    return MB_OK;
}
