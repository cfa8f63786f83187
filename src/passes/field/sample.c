#include "passes/field/sample.h"

#include "core/numbers.h"
#include "field/tree.h"
#include "layout.h"

static const uint32_t sample_code[] =
#include "sample.comp.inc"
    ;

void mb_sample_pass_record(mb_batch *batch, const mb_sample_pass *pass, uint32_t points,
                           bool resumes) {
    const mb_balls *balls = pass->balls;
    const SamplePush push = {(int)points, mb_tree_leaf_count(balls), mb_tree_top_level(balls),
                             resumes};
    mb_batch_dispatch(
        batch, &(mb_dispatch){.shader = MB_SHADER(sample_code),
                              .constants = {balls->falloff.kernel, pass->further_texels},
                              .bindings = {MB_BALL_BINDINGS(balls), MB_TREE_BINDINGS(pass->tree),
                                           mb_reads(&pass->points, MB_VEC4),
                                           mb_reads(&pass->ball_further, MB_VEC4),
                                           mb_writes(&pass->sums, MB_UVEC4)},
                              MB_PUSH(push),
                              .groups = mb_divide_up(points, GROUP_SIZE)});
}
