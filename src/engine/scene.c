/* A scene's life, and where its balls are kept. */
#include "engine/scene.h"

#include "core/numbers.h"

#include <stdlib.h>

mb_status mb_scene_create(mb_context *context, const mb_ball *balls, size_t count, mb_scene **scene,
                          mb_error *error) {
    MB_REQUIRE(error, scene);
    *scene = NULL;
    MB_REQUIRE(error, context);
    mb_scene *made = calloc(1, sizeof *made);
    if (!made) return MB_FAIL_MEMORY(error);
    made->gpu = &context->gpu;
    const mb_field field = mb_field_default();
    mb_status status = mb_scene_set_field(made, &field, error);
    if (status == MB_OK) status = mb_scene_set_balls(made, balls, count, error);
    if (status == MB_OK)
        *scene = made;
    else
        mb_scene_destroy(made);
    return status;
}

void mb_scene_destroy(mb_scene *scene) {
    if (!scene) return;
    mb_buffer *buffers[] = {&scene->storage,    &scene->host_buffer, &scene->staging,
                            &scene->pixels,     &scene->values,      &scene->balls.info,
                            &scene->balls.table};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(scene->gpu, buffers[i]);
    mb_sort_release(scene->gpu, &scene->sort);
    mb_density_pass_release(scene->gpu, &scene->density_pass);
    mb_picture_pass_release(scene->gpu, &scene->picture_pass);
    mb_ray_pass_release(scene->gpu, &scene->ray_pass);
    free(scene);
}

mb_status mb_scene_set_field(mb_scene *scene, const mb_field *field, mb_error *error) {
    MB_REQUIRE(error, scene);
    mb_scene_outdate_densities(scene);
    return mb_falloff_set(&scene->balls.falloff, field, error);
}

size_t mb_scene_count(const mb_scene *scene) {
    return scene ? scene->balls.count : 0;
}

VkDeviceSize mb_storage_offset(uint32_t capacity, int plane, size_t ball) {
    /* Sixteen texels keep each plane aligned for any device. */
    const VkDeviceSize plane_texels = (VkDeviceSize)mb_divide_up(capacity, 16) * 16;
    return (plane_texels * (VkDeviceSize)plane + ball) * sizeof(mb_texel_bits);
}

static void bind_storage(mb_scene *scene) {
    mb_balls *balls = &scene->balls;
    mb_binding *planes[MB_PLANES] = {&balls->shapes, &balls->looks, &balls->velocities};
    for (int plane = 0; plane < MB_PLANES; plane++) {
        *planes[plane] = mb_reads(&scene->storage, plane == 1 ? MB_UVEC4 : MB_VEC4);
        planes[plane]->offset = mb_storage_offset(balls->capacity, plane, 0);
        planes[plane]->size = mb_storage_offset(balls->capacity, 0, balls->capacity);
    }
}

void mb_scene_use_storage(mb_scene *scene) {
    mb_buffer_release(scene->gpu, &scene->host_buffer);
    bind_storage(scene);
}

mb_status mb_scene_check_own_balls(const mb_scene *scene, mb_error *error) {
    if (!scene->host_buffer.handle) return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT,
                   "the scene draws the host's buffer, which only the host can read or change");
}

typedef struct growth {
    const mb_scene *scene;
    mb_buffer storage;
    uint32_t capacity;
} growth;

static void record_growth(mb_batch *batch, const void *job) {
    const growth *grown = job;
    const mb_balls *balls = &grown->scene->balls;
    /* Waiting edits may name balls past the count, so all of the old storage moves. */
    for (int plane = 0; plane < MB_PLANES; plane++)
        mb_batch_copy(batch, &grown->scene->storage, &grown->storage,
                      (VkBufferCopy){mb_storage_offset(balls->capacity, plane, 0),
                                     mb_storage_offset(grown->capacity, plane, 0),
                                     mb_storage_offset(balls->capacity, 0, balls->capacity)});
}

mb_status mb_scene_reserve(mb_scene *scene, size_t capacity, mb_error *error) {
    MB_REQUIRE(error, scene);
    const uint32_t limit = (uint32_t)MB_MIN(MB_MAX_BALLS, mb_binding_limit(scene->gpu, MB_VEC4));
    if (capacity > limit)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%zu balls are past the limit of %u%s%s", capacity,
                       limit, limit < MB_MAX_BALLS ? ", set by the device's " : "",
                       limit < MB_MAX_BALLS ? mb_binding_limit_name(scene->gpu) : "");
    growth grown = {.scene = scene, .capacity = MB_MAX((uint32_t)capacity, 1)};
    if (grown.capacity <= scene->balls.capacity) return MB_OK;
    mb_status status =
        mb_buffer_reserve(scene->gpu, &grown.storage,
                          mb_storage_offset(grown.capacity, MB_PLANES, 0), MB_MEMORY_DEVICE, error);
    if (status == MB_OK && scene->storage.handle)
        status = mb_gpu_run(scene->gpu, record_growth, &grown, NULL, error);
    mb_buffer_release(scene->gpu, status == MB_OK ? &scene->storage : &grown.storage);
    MB_TRY(status);
    scene->storage = grown.storage;
    scene->balls.capacity = grown.capacity;
    if (!scene->host_buffer.handle) bind_storage(scene);
    return MB_OK;
}

static VkDeviceSize ball_buffer_bytes(const mb_ball_buffer *balls) {
    return (VkDeviceSize)(balls->capacity - 1) * balls->stride + sizeof(mb_device_ball);
}

/* Vulkan tells no buffer's size, but the memory that it needs is at least that. */
static mb_status check_room(const mb_gpu *gpu, const mb_ball_buffer *balls, mb_error *error) {
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->host.device, balls->buffer, &needs);
    if (balls->offset <= needs.size && ball_buffer_bytes(balls) <= needs.size - balls->offset)
        return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT, "%zu balls do not fit the buffer's %llu bytes",
                   balls->capacity, (unsigned long long)needs.size);
}

static mb_status check_ball_buffer(const mb_ball_buffer *balls, mb_error *error) {
    MB_REQUIRE(error, balls->buffer);
    if (balls->stride < sizeof(mb_device_ball) || balls->stride % 16)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the stride must be a multiple of 16, from 32");
    if (balls->offset % 256)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the offset must be a multiple of 256");
    if (!balls->capacity || balls->count > balls->capacity)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%zu balls do not fit a capacity of %zu",
                       balls->count, balls->capacity);
    if (!(balls->min_radius >= 1e-30F && balls->min_radius <= balls->max_radius &&
          isfinite(balls->max_radius)))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the radii must be positive, finite and in order");
    return mb_check_box(&balls->bounds, error);
}

mb_status mb_scene_use_buffer(mb_scene *scene, const mb_ball_buffer *balls, mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_REQUIRE(error, balls);
    MB_TRY(check_ball_buffer(balls, error));
    MB_TRY(check_room(scene->gpu, balls, error));
    MB_TRY(mb_scene_reserve(scene, balls->capacity, error));
    if (scene->host_buffer.handle != balls->buffer)
        mb_buffer_release(scene->gpu, &scene->host_buffer);
    scene->host_buffer.handle = balls->buffer;
    scene->host_stride = balls->stride / 16;
    scene->edit_count = scene->edited_count = 0;

    mb_balls *drawn = &scene->balls;
    drawn->shapes = drawn->looks = (mb_binding){.buffer = &scene->host_buffer,
                                                .texel = MB_VEC4,
                                                .offset = balls->offset,
                                                .size = ball_buffer_bytes(balls)};
    drawn->looks.texel = MB_UVEC4;
    drawn->count = (uint32_t)balls->count;
    for (int axis = 0; axis < 3; axis++) drawn->origin[axis] = 0;
    mb_traits_assume(&drawn->traits, balls);
    return MB_OK;
}
