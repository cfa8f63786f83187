/* Draws balls that lie in a buffer of the host's. */
#include "core/numbers.h"
#include "engine/scene.h"

static size_t element_bytes(const mb_ball_buffer *balls) {
    return sizeof(mb_device_ball) + (balls->has_shapes ? sizeof(mb_device_shape) : 0);
}

static VkDeviceSize ball_buffer_bytes(const mb_ball_buffer *balls) {
    return (VkDeviceSize)(balls->capacity - 1) * balls->stride + element_bytes(balls);
}

/* Vulkan tells no buffer's size, but the memory that it needs is at least that. */
static mb_status check_room(const mb_gpu *gpu, const mb_ball_buffer *balls, mb_error *error) {
    VkMemoryRequirements needs;
    gpu->vk.GetBufferMemoryRequirements(gpu->host.device, balls->buffer, &needs);
    if (balls->offset <= needs.size && ball_buffer_bytes(balls) <= needs.size - balls->offset)
        return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT, "%zu balls do not fit the buffer's %llu bytes",
                   balls->capacity, (unsigned long long)needs.size);
}

static mb_status check_ball_buffer(const mb_ball_buffer *balls, mb_error *error) {
    MB_REQUIRE(error, balls->buffer);
    if (balls->stride < sizeof(mb_device_ball) || balls->stride % 16)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the stride must be a multiple of 16, from 32");
    MB_REQUIRE_UNRESERVED(error, balls);
    if (balls->stride < element_bytes(balls))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "with shapes the stride must be at least %zu",
                       element_bytes(balls));
    if (balls->group_count > MB_MAX_GROUPS)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%u groups are past the limit of %d",
                       balls->group_count, MB_MAX_GROUPS);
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
    scene->host_buffer = (mb_buffer){
        .handle = balls->buffer, .offset = balls->offset, .size = ball_buffer_bytes(balls)};
    scene->host_stride = balls->stride / 16;
    mb_planes_clear(&scene->planes);

    mb_balls *drawn = &scene->balls;
    drawn->count = (uint32_t)balls->count;
    for (int axis = 0; axis < 3; axis++) drawn->origin[axis] = scene->origin[axis] = 0;
    scene->centres = scene->bulk = balls->bounds;
    mb_traits_assume(&scene->traits, balls);
    mb_scene_changed(scene);
    return MB_OK;
}
