/* Draws a scene inside a host's own Vulkan frame. The rules on errors, ownership and threads are
 * those of metaballs.h. */
#ifndef METABALLS_EMBED_H
#define METABALLS_EMBED_H

#include <metaballs/mesh.h>
#include <metaballs/metaballs.h>
#include <vulkan/vulkan.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the library needs of a host: Vulkan 1.1 on the instance and the device, and a queue that
 * can compute. It needs no extension and no optional feature. */
typedef struct mb_host {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t queue_family;
    /* The queue that the host submits its frames to. Any call but mb_record may use it too,
     * so no other thread may use it during one, unless mb_host_options gives a lock. */
    VkQueue queue;
} mb_host;

/* A host that has no Vulkan of its own can open it with these, in this order:
 *
 *     mb_create_instance, its surface, mb_host_choose_device, mb_create_device, mb_context_import
 *
 * The instance and the device are then the host's to destroy. */

/* Makes an instance with `count` extensions, such as a window system's. It sees portability drivers
 * such as MoltenVK too. Errors: MB_ERROR_NO_DEVICE; MB_ERROR_LIMIT past 64 extensions. */
MB_API mb_status mb_create_instance(const char *const *extensions, uint32_t count,
                                    VkInstance *instance, mb_error *error);

/* Picks the device that mb_context_create would, among those that the library can use and, unless
 * `surface` is VK_NULL_HANDLE, that can draw to it from the same queue. Fills `host`'s
 * physical_device and queue_family from its instance; `device` is as in mb_context_desc.
 * Errors: MB_ERROR_NO_DEVICE, MB_ERROR_UNSUPPORTED. */
MB_API mb_status mb_host_choose_device(mb_host *host, const char *device, VkSurfaceKHR surface,
                                       mb_error *error);

/* Opens the chosen device with `count` extensions, such as VK_KHR_swapchain, and fills `host`'s
 * device and queue. Errors: MB_ERROR_LIMIT past 64 extensions. */
MB_API mb_status mb_create_device(mb_host *host, const char *const *extensions, uint32_t count,
                                  mb_error *error);

/* Turns the result of the host's own Vulkan call into a status. `action` completes the message
 * "cannot ...". Every result that is not negative gives MB_OK. */
MB_API mb_status mb_vulkan_status(VkResult result, const char *action, mb_error *error);

/* Makes a context on the host's device, which must outlive it. Errors: MB_ERROR_UNSUPPORTED names
 * what the device lacks. */
MB_API mb_status mb_context_import(const mb_host *host, mb_context **context, mb_error *error);

/* What a host may lend the library. Each member is optional. */
typedef struct mb_host_options {
    /* The source of every Vulkan function that the context calls, in place of the linked loader. */
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    /* Called around each use of the queue. The library waits for its own work without the lock. */
    void (*lock_queue)(void *user);
    void (*unlock_queue)(void *user);
    void *user;
    /* Pipelines are built through it, so a host that saves it starts faster. It must outlive the
     * context, and allow use from several threads. */
    VkPipelineCache pipeline_cache;
    uint64_t reserved[8];
} mb_host_options;

/* As mb_context_import; `options` may be NULL. */
MB_API mb_status mb_context_import_with(const mb_host *host, const mb_host_options *options,
                                        mb_context **context, mb_error *error);

/* One ball in a host's buffer: 32 bytes, as std430 lays out a vec3 and five scalars. */
typedef struct mb_device_ball {
    float position[3];
    float radius;
    float weight;
    mb_color color; /* packUnorm4x8 of sRGB */
    float offset;   /* as in mb_ball */
    union {
        uint32_t group; /* read only if mb_ball_buffer.group_count is above 1 */
        float unused;
    };
} mb_device_ball;

/* An mb_shape as it follows an mb_device_ball: three vec4. */
typedef struct mb_device_shape {
    float box[4], scale[4]; /* the fourth is never read */
    float rotation[4];
} mb_device_shape;

typedef struct mb_ball_buffer {
    /* Needs VK_BUFFER_USAGE_STORAGE_BUFFER_BIT and VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT, and
     * must outlive its use by the scene. */
    VkBuffer buffer;
    VkDeviceSize offset; /* a multiple of 256 */
    uint32_t stride;     /* bytes from one mb_device_ball to the next: a multiple of 16, from 32 */
    size_t count, capacity; /* balls to draw, and balls that the buffer has room for */
    /* Where the centres lie and how large the balls are. These tune the sort: a ball outside them
     * may be drawn more slowly or cut off. With equal bounds on z, 2D pictures ignore `offset`. */
    mb_box bounds;
    float min_radius, max_radius;
    uint32_t group_count; /* up to MB_MAX_GROUPS; a ball of a later group is in the last */
    /* Whether an mb_device_shape follows each ball. The least radius is then that times the least
     * scale, and the greatest is how far a shape goes from its centre. */
    bool has_shapes;
    uint64_t reserved[8];
} mb_ball_buffer;

/* Draws the host's balls in place of the scene's own, until mb_scene_set_balls. The scene never
 * writes to them, so it takes no motion. Balls that are not finite are skipped. Call it again when
 * the count changes; that waits for the queue only if the capacity passes the scene's. Another
 * buffer needs new descriptors, so keep a ping-pong pair in one. MB_LIKE_SPLASHSURF cannot draw
 * such balls. Errors: MB_ERROR_ARGUMENT; MB_ERROR_LIMIT for a count past the capacity. */
MB_API mb_status mb_scene_use_buffer(mb_scene *scene, const mb_ball_buffer *balls, mb_error *error);

/* The picture replaces the top left of mip level 0 and layer 0 of these images, by a transfer. They
 * need VK_IMAGE_USAGE_TRANSFER_DST_BIT and one sample, and must be at least the picture's size. */
typedef struct mb_target {
    /* R8G8B8A8 or B8G8R8A8, UNORM or SRGB. Either way it gets sRGB bytes with straight alpha. */
    VkImage color;
    VkFormat color_format;
    /* Optional, in 3D: R32_SFLOAT. It gets the distances that mb_render_values gives. */
    VkImage depth;
    /* The layout to leave both in. They may come in any layout: their content is discarded,
     * but for a backdrop. */
    VkImageLayout final_layout;
    /* With MB_BACKDROP_TARGET, the layout that `color` comes in. The picture is then drawn over
     * what that holds, taken as opaque, and glass bends it. It needs
     * VK_IMAGE_USAGE_TRANSFER_SRC_BIT. */
    VkImageLayout initial_layout;
    uint64_t reserved[8];
} mb_target;

/* Reserves the memory to record pictures of this kind, up to this size and the scene's capacity,
 * and builds the pipelines for the scene and the picture as they now stand. Call it again after a
 * change of size, capacity, dims, method, style, field or line width, or before each frame: with
 * nothing new to do it is quick. It never waits for the queue. Errors: as mb_render. */
MB_API mb_status mb_prepare(mb_scene *scene, const mb_picture *picture, mb_error *error);

/* The same for a motion, within the scene's capacity. A liquid needs it, again after a change of
 * capacity and when the first fixed ball is added. Errors: as mb_scene_step. */
MB_API mb_status mb_prepare_motion(mb_scene *scene, const mb_motion *motion, mb_error *error);

/* Records one step of `motion`, unless that is NULL, and then the picture, outside a render pass.
 * It never submits, waits or allocates device memory, and right after mb_prepare it creates nothing
 * at all. Once the balls or the view have changed much, it may build a pipeline that they now need.
 *
 * Submit each recording once, in the order of recording, to the context's queue, and before any
 * other call on the scene that may use the queue. Any number may be in flight.
 *
 * Barriers: the commands wait for all earlier work on the queue and see its writes, so the host's
 * balls and images need no barrier before. Later work waits for them and sees the images, so none
 * is needed after. A semaphore that guards the images must be waited for at the transfer stage or
 * earlier. The bound compute pipeline, descriptor set 0 and push constants are overwritten.
 *
 * Errors: as mb_scene_step and mb_render; MB_ERROR_UNSUPPORTED for another format; MB_ERROR_LIMIT
 * if mb_prepare has not reserved enough. After an error nothing has been recorded. */
MB_API mb_status mb_record(mb_scene *scene, VkCommandBuffer commands, const mb_motion *motion,
                           const mb_picture *picture, const mb_target *target, mb_error *error);

/* A recorded 3D frame gives its rays a fixed number of rounds. This tells whether the latest one
 * that has run left some unfinished, because they met too many balls; their pixels are then wrong.
 * mb_render has no such bound. It never waits. */
MB_API bool mb_scene_frame_overran(const mb_scene *scene);

/* A vertex in a host's buffer. The mesh's attribute values follow it, as floats. */
typedef struct mb_device_vertex {
    float position[3]; /* from the mesh's origin */
    float normal[3];
    mb_color color; /* R8G8B8A8_SRGB */
} mb_device_vertex;

/* Both need VK_BUFFER_USAGE_TRANSFER_DST_BIT, and may be one buffer. Indices have 32 bits. */
typedef struct mb_mesh_buffers {
    VkBuffer vertices, indices;
    VkDeviceSize vertex_offset, index_offset; /* multiples of 4 */
    size_t vertex_room, triangle_room;        /* how many fit from there on */
    uint64_t reserved[8];
} mb_mesh_buffers;

/* As mb_scene_remesh, and then puts the mesh in the host's buffers: after all that the host has
 * submitted to the queue, and ahead of all that it submits later. It waits for that.
 * Errors: MB_ERROR_LIMIT if it does not fit. The buffers are then as they were, and `mesh` is kept,
 * so that its counts tell the room to make. */
MB_API mb_status mb_scene_mesh_into(mb_scene *scene, const mb_mesh_desc *desc,
                                    const mb_mesh_buffers *buffers, mb_mesh *mesh, mb_error *error);

#ifdef __cplusplus
}
#endif

#endif
