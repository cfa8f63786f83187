/* Records the sum at each pixel, in as many rounds as the most crowded tile could need. */
#include "core/numbers.h"
#include "passes/picture/sum.h"

static const uint32_t gather_code[] =
#include "gather.comp.inc"
    ;

enum {
    /* The first round keeps a plain float sum, which this many pieces leave within half the
       accuracy. */
    FIRST_PIECES = 250,
    FEWEST_PIECES = 32
};

/* On a GPU, a team of invocations shares each tile that meets a crowd in one row of cells. */
enum { TEAM_GROUPS = 8192 };

enum { ROUND_BYTES = 16, QUEUED_TILE_BYTES = 8 };

/* `pieces` are of a lone invocation. A team's are longer, and it may get all of the balls. */
static uint32_t rounds_for(uint32_t balls, uint32_t levels, uint32_t pieces, uint32_t team) {
    /* Each row of cells may start and end in a short piece. */
    const uint32_t most = balls / (team * PIECE_BALLS) + 2 * levels * MB_WINDOW_ROWS;
    const uint32_t done = team > 1 ? 0 : MB_MIN(most, MB_MIN(pieces, FIRST_PIECES));
    return 1 + mb_divide_up(most - done, mb_divide_up(pieces, team));
}

static uint32_t pieces_a_round(const mb_sum *sum) {
    const uint32_t most = sum->gpu->tuning.picture.pieces_a_round;
    const double round_pairs = sum->gpu->tuning.picture.pairs_a_round;
    if (sum->pairs < round_pairs) return most;
    return (uint32_t)MB_CLAMP(round_pairs / mb_sum_pixels(sum) / PIECE_BALLS, FEWEST_PIECES, most);
}

/* Fills in where no ball gives colour, which only inverse-square can show. */
static vec4 mean_color(const mb_sum *sum) {
    const mb_traits *traits = &sum->balls->traits;
    const double weight = (sum->is_tint ? 1e-3 : 1e-20) * sum->balls->falloff.threshold;
    const double share = weight / MB_MAX(traits->positive_count, 1);
    return (vec4){(float)(traits->color_sum[0] * share), (float)(traits->color_sum[1] * share),
                  (float)(traits->color_sum[2] * share), (float)weight};
}

static int coprime_stride(int count) {
    for (int stride = count * 5 / 8 + 1;; stride++) {
        int a = count;
        for (int b = stride; b > 0;) {
            const int rest = a % b;
            a = b;
            b = rest;
        }
        if (a == 1) return stride;
    }
}

/* Returns where the queue starts, after every round's dispatch. */
static int reserve_rounds(mb_batch *batch, const mb_sum *sum) {
    const ivec2 smallest = mb_gather_tile(batch->gpu, true);
    const VkDeviceSize tiles = (VkDeviceSize)(mb_sum_pixels(sum) / (smallest.x * smallest.y));
    /* Teams with the fewest pieces take the most rounds. */
    const uint32_t rounds = rounds_for(sum->balls->capacity, MAX_LEVELS, FEWEST_PIECES,
                                       batch->gpu->tuning.picture.team);
    const VkDeviceSize start = (VkDeviceSize)(rounds + 2) * ROUND_BYTES;
    for (int i = 0; i < 2; i++)
        mb_batch_reserve(batch, &sum->pass->rounds[i], start + tiles * QUEUED_TILE_BYTES);
    return (int)(start / sizeof(uint32_t));
}

/* Several sources at a time pay once rows of cells hold a few: a processor saves work on its sums,
 * and a GPU overlaps the reads. A team's reads are side by side already. */
static uint32_t step_for(const mb_gpu *gpu, double balls_a_pixel, bool in_team) {
    if (in_team) return 2;
    if (balls_a_pixel <= 8) return 1;
    return gpu->tuning.picture.crowd_step;
}

void mb_gather_record(mb_batch *batch, const mb_sum *sum) {
    mb_picture_pass *pass = sum->pass;
    const Plan *plan = &sum->plan;
    const ivec2 tile = mb_gather_tile(batch->gpu, sum->has_colors);
    const double balls_a_pixel = sum->pairs * sum->share / mb_sum_pixels(sum);
    GatherPush push = {.mean_color = mean_color(sum),
                       .groups = {(plan->size.x - 1) / (tile.x * GROUP_COLUMNS) + 1,
                                  (plan->size.y - 1) / (tile.y * GROUP_ROWS) + 1},
                       .crowd = (int)fmax(batch->gpu->tuning.picture.least_crowd, balls_a_pixel),
                       .queue = reserve_rounds(batch, sum)};
    const bool has_teams = batch->gpu->tuning.picture.team > 1 && plan->is_sorted &&
                           (int)sum->balls->count > push.crowd;
    const uint32_t team = has_teams ? batch->gpu->tuning.picture.team : 1;
    push.later_groups = has_teams ? (ivec2){TEAM_GROUPS, 1} : push.groups;
    push.shuffle = batch->gpu->tuning.picture.shuffles_rows ? coprime_stride(push.groups.y) : 1;
    const uint32_t pieces = pieces_a_round(sum);
    const uint32_t rounds =
        rounds_for(sum->balls->count, (uint32_t)plan->level_count, pieces, team);
    for (int i = 0; i < 2 && rounds > 1; i++)
        mb_batch_fill(batch, &pass->rounds[i], 0, (VkDeviceSize)(rounds + 1) * ROUND_BYTES, 0);

    for (uint32_t round = 0; round < rounds; round++) {
        const bool resumes = round > 0;
        /* In a direct sum every round is a full one. */
        if (resumes && !plan->is_sorted) mb_batch_flush(batch);
        push.round = (int)round;
        push.pieces = (int)(resumes ? mb_divide_up(pieces, team) : MB_MIN(pieces, FIRST_PIECES));
        const uint32_t step = step_for(batch->gpu, balls_a_pixel, has_teams && resumes);
        mb_batch_dispatch(
            batch,
            &(mb_dispatch){
                .shader = MB_SHADER(gather_code),
                .constants = {MB_SUM_CONSTANTS(sum), rounds > 1, (uint32_t)tile.x / 4,
                              (uint32_t)tile.y, step, resumes, resumes ? team : 1,
                              has_teams && !resumes},
                .bindings = {MB_SUM_BINDINGS(sum), mb_reads(&pass->starts, MB_UINT),
                             mb_reads(&pass->sources, MB_VEC4), mb_reads(&pass->extras, MB_UVEC2),
                             mb_reads(&pass->far_values, MB_VEC4), mb_writes(&pass->field, MB_VEC4),
                             mb_writes(&pass->tints, MB_UVEC4),
                             mb_reads(&pass->rounds[round % 2], MB_UINT),
                             mb_writes(&pass->rounds[1 - round % 2], MB_UINT)},
                MB_PUSH(push),
                .groups = (uint32_t)push.groups.x,
                .group_rows = (uint32_t)push.groups.y,
                .indirect = resumes ? &pass->rounds[round % 2] : NULL,
                .indirect_offset = (VkDeviceSize)round * ROUND_BYTES});
    }
    mb_batch_mark(batch, sum->is_tint ? "colours" : "evaluate");
}
