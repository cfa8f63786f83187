/* Records the sum at each pixel, in as many rounds as the most crowded tile could need. */
#include "core/numbers.h"
#include "passes/picture/sum.h"

#include "gather.comp.h"

enum {
    /* The first round keeps a plain float sum, which this many pieces leave within half the
       accuracy. */
    FIRST_PIECES = 250,
    FEWEST_PIECES = 32
};

/* On a GPU, a team of invocations shares each tile that meets a crowd in one row of cells. */
enum { TEAM_GROUPS = 8192 };

enum { QUEUED_TILE_BYTES = 8 };

typedef struct workload {
    uint32_t balls, piece_balls, levels;
    uint32_t groups; /* 0 in a scene without */
    uint32_t pieces; /* a round, of a lone invocation */
    uint32_t team;   /* whose pieces are longer, and which may get all of the balls */
} workload;

/* For each group. */
static uint32_t first_pieces(const workload *work) {
    return MB_MIN(work->pieces / MB_MAX(work->groups, 1), FIRST_PIECES);
}

static uint32_t rounds_for(const workload *work) {
    /* Each row of cells may start and end in a short piece. */
    const uint32_t short_pieces = 2 * work->levels * MB_WINDOW_ROWS;
    const uint32_t most = work->balls / (work->team * work->piece_balls) + short_pieces;
    const uint32_t done = work->team > 1 ? 0 : MB_MIN(most, first_pieces(work));
    const uint32_t later = mb_divide_up(work->pieces, work->team);
    if (!work->groups || done == most) return 1 + mb_divide_up(most - done, later);
    return 1 + work->groups + (most + (work->groups - 1) * short_pieces) / later;
}

static uint32_t pieces_a_round(const mb_sum *sum) {
    const uint32_t most = sum->gpu->tuning.picture.pieces_a_round;
    const double round_pairs = sum->gpu->tuning.picture.pairs_a_round;
    if (sum->pairs < round_pairs) return most;
    return (uint32_t)MB_CLAMP(round_pairs / mb_sum_pixels(sum) / PIECE_BALLS, FEWEST_PIECES, most);
}

static vec4 mean_color(const mb_traits *traits) {
    const double *sums = traits->color_sum;
    return mb_mean_color((double[]){sums[0], sums[1], sums[2], traits->positive_count});
}

/* A speck's bell is spread, and lowered by as much. */
static float ample_weight(const mb_sum *sum) {
    const double width =
        (double)sum->balls->traits.min_radius * sum->plan.reach_scale / MIN_SUPPORT;
    return (float)(mb_ample_color_weight(sum->balls) * MB_CLAMP(width * width, 1e-9, 1));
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

/* Teams with the fewest pieces take the most. */
static uint32_t most_rounds(const mb_sum *sum) {
    const mb_traits *traits = &sum->balls->traits;
    return rounds_for(&(workload){sum->balls->capacity,
                                  traits->has_shapes ? SIFTED_BALLS : PIECE_BALLS, MAX_LEVELS,
                                  traits->last_group ? traits->last_group + 1 : 0, FEWEST_PIECES,
                                  sum->gpu->tuning.picture.team});
}

/* In words: after every round's count. */
static int queue_start(const mb_sum *sum) {
    return (int)most_rounds(sum) + 1;
}

void mb_gather_reserve(mb_batch *batch, const mb_sum *sum) {
    const ivec2 smallest = mb_gather_tile(batch->gpu, true);
    const VkDeviceSize tiles = (VkDeviceSize)(mb_sum_pixels(sum) / (smallest.x * smallest.y));
    for (int i = 0; i < 2; i++)
        mb_batch_reserve(batch, &sum->pass->queues[i],
                         (VkDeviceSize)queue_start(sum) * 4 + tiles * QUEUED_TILE_BYTES);
    mb_rounds_start(batch, &sum->pass->rounds, most_rounds(sum));
}

typedef struct gather_plan {
    GatherPush push;
    ivec2 tile;
    workload work;
    uint32_t rounds;
    double balls_a_pixel;
} gather_plan;

static gather_plan plan_rounds(const mb_sum *sum) {
    const mb_tuning *tuning = &sum->gpu->tuning;
    gather_plan plan = {.tile = mb_gather_tile(sum->gpu, sum->has_colors),
                        .balls_a_pixel = sum->pairs * sum->share / mb_sum_pixels(sum)};
    const ivec2 groups = {(sum->plan.size.x - 1) / (plan.tile.x * GROUP_COLUMNS) + 1,
                          (sum->plan.size.y - 1) / (plan.tile.y * GROUP_ROWS) + 1};
    const int crowd = (int)fmax(tuning->picture.least_crowd, plan.balls_a_pixel);
    const bool has_teams = sum->plan.is_sorted && (int)sum->balls->count > crowd;
    plan.work = (workload){.balls = sum->balls->count,
                           .piece_balls = sum->sifts ? SIFTED_BALLS : PIECE_BALLS,
                           .levels = (uint32_t)sum->plan.level_count,
                           .groups = sum->is_grouped ? mb_sum_group_count(sum) : 0,
                           .pieces = pieces_a_round(sum),
                           .team = has_teams ? tuning->picture.team : 1};
    plan.rounds = rounds_for(&plan.work);
    const int slices = (groups.x * groups.y + SLICE_GROUPS - 1) / SLICE_GROUPS;
    plan.push = (GatherPush){
        .mean_color = mean_color(&sum->balls->traits),
        .groups = groups,
        .sketch_size = sum->sketch.size,
        .sketch_shift = sum->sketch.shift,
        .sketch_scale = sum->sketch.scale,
        .deep_value = sum->sketch.deep_value,
        .later_groups = plan.work.team > 1 ? TEAM_GROUPS : slices * SLICE_GROUPS,
        .shuffle = tuning->picture.shuffles_rows ? coprime_stride(groups.y) : 1,
        .crowd = crowd,
        .queue = queue_start(sum),
        .trace_weight =
            sum->kind == SUM_FIELD ? (float)(1e-20 * sum->balls->falloff.threshold) : 1e-33F,
        .ample_weight = ample_weight(sum),
        .present_groups = (int)sum->present_groups,
        .focus = sum->canvas->focus ? ilogb(sum->canvas->focus) : 0};
    return plan;
}

static uint32_t round_kind(const gather_plan *plan, uint32_t round) {
    if (round > 0) return ROUND_LATER;
    if (plan->work.team > 1) return ROUND_FIRST_BEFORE_TEAMS;
    return plan->rounds > 1 ? ROUND_FIRST : ROUND_ONLY;
}

/* Several terms at a time pay once rows of cells hold a few: a software driver saves work on its
 * sums, and a GPU overlaps the reads. A team's reads are side by side already. */
static uint32_t step_for(const mb_sum *sum, double balls_a_pixel, uint32_t team) {
    if (sum->sifts) return 1;
    if (team > 1) return 2;
    if (balls_a_pixel <= 8 * mb_sum_group_count(sum)) return 1;
    const uint32_t step = sum->gpu->tuning.picture.crowd_step;
    if (sum->shape_kind != SHAPES_NONE) return MB_MIN(step, 2);
    /* Longer steps take longer to compile, which only a large sum of light terms repays. */
    const bool is_light = !sum->has_colors && sum->balls->falloff.kernel != MB_KERNEL_TABLE;
    return sum->pairs > 5e7 && is_light ? MB_MAX(step, 4) : step;
}

/* In a very low tail the ramps would cancel each other, and leave only their rounding. */
static uint32_t bends_of(const mb_falloff *falloff) {
    const uint32_t steps = falloff->table_count - 1;
    const bool is_short = falloff->kernel == MB_KERNEL_TABLE && steps <= MOST_BENDS;
    return is_short && falloff->table[steps - 1].x > 1e-3F ? steps : 0;
}

static mb_dispatch dispatch_of(const mb_sum *sum, const gather_plan *plan, uint32_t round) {
    const mb_picture_pass *pass = sum->pass;
    const bool resumes = round > 0;
    const uint32_t team = resumes ? plan->work.team : 1;
    GatherPush push = plan->push;
    push.pieces =
        (int)(resumes ? mb_divide_up(plan->work.pieces, team) : first_pieces(&plan->work));
    return MB_DISPATCH(
        gather, MB_SUM_CONSTANTS(sum), .ROUND = round_kind(plan, round),
        .TILE_QUADS = plan->tile.x / 4, .TILE_ROWS = plan->tile.y,
        .STEP = step_for(sum, plan->balls_a_pixel, team), .TEAM = team, .CONTINUES = sum->continues,
        .BENDS = bends_of(&sum->balls->falloff), .SKETCHED = sum->sketch.size.x > 0 && !resumes,
        .sketch = &pass->sketch, .GLOWS = mb_sum_glows(sum),
        .FOCUSED = sum->is_grouped && sum->canvas->focus,
        .BREAKS_TIES = sum->is_grouped && sum->shape_kind > SHAPES_ELLIPSES &&
                       (sum->canvas->pixels || sum->canvas->focus),
        MB_SUM_INPUTS(sum), .starts = &pass->starts, .terms = &pass->terms, .extras = &pass->extras,
        .cuts = &pass->cuts, .thin_terms = &pass->thin_terms, .far_values = &pass->far_values,
        .field = &pass->field, .color_texels = &pass->colors,
        .this_round = &pass->queues[round % 2], .next_round = &pass->queues[1 - round % 2],
        .round_requests = &pass->rounds.requests, .push = push, .groups = (uint32_t)push.groups.x,
        .group_rows = (uint32_t)push.groups.y);
}

void mb_gather_record(mb_batch *batch, const mb_sum *sum) {
    const gather_plan plan = plan_rounds(sum);
    for (int i = 0; i < 2 && plan.rounds > 1; i++)
        mb_batch_fill(batch, &sum->pass->queues[i], 0, (plan.rounds + 1) * sizeof(uint32_t), 0);
    mb_batch_stage(batch, sum->kind == SUM_FIELD ? 1 : 0.3);
    const mb_dispatch first = dispatch_of(sum, &plan, 0), odd = dispatch_of(sum, &plan, 1),
                      even = dispatch_of(sum, &plan, 2);
    mb_rounds_record(batch, &sum->pass->rounds,
                     &(mb_round_plan){&first, &odd, &even, plan.rounds, plan.rounds});
    mb_batch_mark(batch, sum->kind == SUM_FIELD ? "evaluate" : "colours");
}
