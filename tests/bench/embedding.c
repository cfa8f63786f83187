/* Times frames and edits through the embedding calls, for embedding.py.
 *
 *     bench_embedding DIMS KERNEL BALLS RADIUS SEED
 *
 * Prints a JSON object of milliseconds for each frame. */
#include "gpu/host.h"
#include "gpu/pictures.h"

#include "core/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES = 60, FEWEST_FRAMES = 5, PATIENCE_MS = 2500, CHANGED = 10 };

typedef struct stage {
    mb_scene *scene;
    mb_ball *balls;
    size_t count;
    mb_picture picture;
    mb_motion motion;
    host_frame frame;
} stage;

static void scatter(stage *s, float radius, uint64_t seed) {
    mb_box *box = &s->motion.bounds;
    *box = (mb_box){.high = {s->picture.width, s->picture.height}};
    for (int axis = 0; s->picture.dims == 3 && axis < 3; axis++)
        box->high[axis] = cbrt(8.0 * (double)s->count);
    if (s->picture.dims == 3) mb_picture_frame(&s->picture, box);
    for (mb_ball *ball = s->balls; ball < s->balls + s->count; ball++) {
        *ball = (mb_ball){.radius = radius, .weight = 1};
        for (int axis = 0; axis < s->picture.dims; axis++) {
            ball->position[axis] = random_between(&seed, 0, box->high[axis]);
            ball->velocity[axis] = (float)(random_between(&seed, -0.1, 0.1) * box->high[0]);
        }
    }
}

static void time_frame(stage *s, bool prints) {
    mb_timing plain;
    assert_ok(mb_time_frame(s->scene, &s->motion, &s->picture, &plain, &error));

    const struct timespec start = mb_now();
    host_frame_begin(&s->frame);
    const struct timespec recording = mb_now();
    assert_ok(
        mb_record(s->scene, s->frame.commands, &s->motion, &s->picture, &s->frame.target, &error));
    const double record_ms = mb_milliseconds_since(recording);
    host_frame_submit(&s->frame);
    host_frame_wait(&s->frame);
    if (prints)
        printf("{\"bench\": %g, \"embedded\": %g, \"record\": %g}\n", plain.frame_ms,
               mb_milliseconds_since(start), record_ms);
}

static void time_edits(stage *s, uint64_t seed) {
    struct timespec start = mb_now();
    assert_ok(mb_scene_set_balls(s->scene, s->balls, s->count, &error));
    const double replace_ms = mb_milliseconds_since(start);
    start = mb_now();
    for (int i = 0; i < CHANGED; i++) {
        const size_t index = (size_t)random_between(&seed, 0, (double)s->count);
        assert_ok(mb_scene_write_balls(s->scene, index, &s->balls[i], 1, &error));
    }
    const double change_ms = mb_milliseconds_since(start);
    /* The changes travel with the next commands, so those are timed too. */
    mb_ball first;
    assert_ok(mb_scene_read_balls(s->scene, 0, &first, 1, &error));
    printf("{\"replace\": %g, \"change\": %g, \"arrive\": %g}\n", replace_ms, change_ms,
           mb_milliseconds_since(start));
}

static bool embeds_what_it_renders(stage *s) {
    const size_t bytes = sizeof(mb_color) * s->picture.width * s->picture.height;
    mb_color *wanted = malloc(bytes);
    if (!wanted) return false;
    assert_ok(mb_render(s->scene, &s->picture, wanted, &error));
    const bool same = !memcmp(host_frame_draw(&s->frame, s->scene, &s->picture), wanted, bytes);
    free(wanted);
    return same;
}

int main(int argc, char **argv) {
    if (argc != 6) return EXIT_FAILURE;
    stage s = {.count = strtoul(argv[3], NULL, 10),
               .picture = pixel_picture(1920, 1080),
               .motion = {.seconds = 1.0 / 60, .bounce = 1}};
    s.picture.dims = (int)strtol(argv[1], NULL, 10);
    s.balls = calloc(s.count, sizeof *s.balls);
    if (!s.balls) return EXIT_FAILURE;
    const uint64_t seed = strtoull(argv[5], NULL, 10);
    scatter(&s, strtof(argv[4], NULL), seed);
    mb_field field = field_with((mb_kernel)strtol(argv[2], NULL, 10));
    field.reach = 2;

    void *state = NULL;
    open_test_device(&state);
    s.scene = make_scene(&state, s.balls, s.count, &field);
    /* Without depth, as in the frames that it is compared with. */
    const mb_picture flat = pixel_picture(s.picture.width, s.picture.height);
    s.frame = host_frame_create(&((test_device *)state)->host, &flat, VK_FORMAT_R8G8B8A8_UNORM);
    assert_ok(mb_prepare(s.scene, &s.picture, &error));
    time_frame(&s, false);
    const struct timespec start = mb_now();
    for (int i = 0; i < MOST_FRAMES; i++)
        if (i < FEWEST_FRAMES || mb_milliseconds_since(start) < PATIENCE_MS) time_frame(&s, true);
    printf("{\"same\": %d}\n", embeds_what_it_renders(&s));
    for (uint64_t i = 0; i < FEWEST_FRAMES; i++) time_edits(&s, seed + i);

    host_frame_destroy(&s.frame);
    mb_scene_destroy(s.scene);
    free(s.balls);
    return close_test_device(&state);
}
