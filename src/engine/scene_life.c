/* Makes and destroys scenes. */
#include "core/numbers.h"
#include "engine/scene.h"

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
    mb_started_release(scene->gpu, &scene->started);
    mb_buffer *buffers[] = {&scene->host_buffer,   &scene->derived_places, &scene->shape_rows,
                            &scene->derived_looks, &scene->staging,        &scene->pixels,
                            &scene->values,        &scene->balls.info,     &scene->balls.table};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(scene->gpu, buffers[i]);
    mb_buffer_release(scene->gpu, &scene->images.backdrop.texels);
    mb_buffer_release(scene->gpu, &scene->images.environment.texels);
    mb_buffer_release(scene->gpu, &scene->images.frame.texels);
    mb_planes_release(scene->gpu, &scene->planes);
    mb_sort_release(scene->gpu, &scene->sort);
    mb_density_pass_release(scene->gpu, &scene->density_pass);
    mb_liquid_pass_release(scene->gpu, &scene->liquid_pass);
    mb_picture_pass_release(scene->gpu, &scene->picture_pass);
    mb_ray_pass_release(scene->gpu, &scene->ray_pass);
    mb_sample_pass_release(scene->gpu, &scene->sample_pass);
    mb_mesher_release(scene->gpu, &scene->idle_mesher);
    mb_flow_pass_release(scene->gpu, &scene->flow_pass);
    mb_obstacles_release(&scene->obstacles);
    free(scene->ledger.kinds);
    free(scene);
}
