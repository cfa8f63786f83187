/* A greedy fit from coarse to fine, after matching pursuit (Mallat and Zhang, 1993). Each square of
 * each size that is still wrong starts a dab at its worst sample. The dab moves and swells for as
 * long as that helps, and stays if it removes enough of the squared error. */
#include "io/paint.h"

#include "core/numbers.h"

#include <stdlib.h>

/* Distances between colours are in steps of 255, and gains in their squares, summed over samples.
 */
static const float tolerance = 8, least_gain = 800, least_gain_a_sample = 8;
static const float least_pattern_gain = 3000;

/* An ink that is at hand is taken if it gives this share of the best ink's gain. */
static const float ink_thrift = 0.7F;

enum { SMALLEST_SQUARE = 2, TRIES_A_SQUARE = 2, MOST_MOVES = 12 };
enum { FEWEST_PROBES = 48, MOST_PROBES = 512 };

/* (1 - d^2)^3 */
const float mb_dab_profile[MB_DAB_STOPS] = {1, 0.88F, 0.59F, 0.26F, 0.05F, 0};

typedef struct painter {
    mb_paint *paint;
    const mb_patch *patch;
} painter;

/* The samples from (left, top) up to, and without, (right, bottom). */
typedef struct area {
    int left, top, right, bottom;
} area;

typedef struct probe {
    float x, y;
    float shown[3], miss[3]; /* the paint so far, and the wanted colour less that */
    float shown2, shown_miss;
} probe;

/* Some of the samples around a dab, each standing for `weight` of them. */
typedef struct survey {
    probe probes[MOST_PROBES];
    int count;
    float weight;
} survey;

/* Sums under a dab's profile w, from which follows the gain of any ink at any opacity. */
typedef struct moments {
    float miss[3], shown_miss;     /* weighted by w */
    float total, shown[3], shown2; /* weighted by w squared */
} moments;

static float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static area clip(const mb_patch *patch, int left, int top, int side) {
    return (area){MB_MAX(left, 0), MB_MAX(top, 0), MB_MIN(left + side, patch->columns),
                  MB_MIN(top + side, patch->rows)};
}

static area area_around(const mb_patch *patch, const mb_dab *dab, int reach) {
    return clip(patch, dab->x - reach, dab->y - reach, 2 * reach + 1);
}

static void get_shown(const painter *p, int sample, float shown[3]) {
    const mb_color wanted = p->patch->colors[sample];
    const float *miss = p->paint->misses[sample];
    shown[0] = (float)wanted.red - miss[0];
    shown[1] = (float)wanted.green - miss[1];
    shown[2] = (float)wanted.blue - miss[2];
}

/* ---- Choosing a dab ---- */

static void probe_lattice(const painter *p, const mb_dab *dab, int stride, survey *s) {
    const area a = area_around(p->patch, dab, 2 * dab->radius);
    s->count = 0;
    s->weight = (float)(stride * stride);
    for (int y = a.top + (dab->y - a.top) % stride; y < a.bottom; y += stride)
        for (int x = a.left + (dab->x - a.left) % stride; x < a.right; x += stride) {
            const int sample = y * p->patch->columns + x;
            if (!p->patch->colors[sample].alpha || s->count == MOST_PROBES) continue;
            probe *at = &s->probes[s->count++];
            const float *miss = p->paint->misses[sample];
            *at = (probe){(float)x, (float)y, .miss = {miss[0], miss[1], miss[2]}};
            get_shown(p, sample, at->shown);
            at->shown2 = dot(at->shown, at->shown);
            at->shown_miss = dot(at->shown, at->miss);
        }
}

/* A thin shape slips through a coarse lattice, and gets a finer one. */
static void take_survey(const painter *p, const mb_dab *dab, survey *s) {
    int stride = MB_MAX(dab->radius / 4, 1);
    do probe_lattice(p, dab, stride, s);
    while (s->count < FEWEST_PROBES && (stride /= 2) > 0);
}

static moments moments_under(const survey *s, const mb_dab *dab) {
    moments m = {.total = 1e-6F};
    const float per_radius2 = 1 / ((float)dab->radius * (float)dab->radius);
    for (const probe *at = s->probes; at < s->probes + s->count; at++) {
        const float x = at->x - (float)dab->x, y = at->y - (float)dab->y;
        const float depth = 1 - (x * x + y * y) * per_radius2;
        if (depth <= 0) continue;
        const float w = depth * depth * depth, w2 = w * w;
        for (int i = 0; i < 3; i++) {
            m.miss[i] += w * at->miss[i];
            m.shown[i] += w2 * at->shown[i];
        }
        m.shown_miss += w * at->shown_miss;
        m.shown2 += w2 * at->shown2;
        m.total += w2;
    }
    return m;
}

/* The squared error that the ink removes at its best opacity. */
static float gain_of(const moments *m, const float ink[3], float *opacity) {
    const float along = dot(ink, m->miss) - m->shown_miss;
    const float change = m->total * dot(ink, ink) - 2 * dot(ink, m->shown) + m->shown2;
    *opacity = MB_CLAMP(along / MB_MAX(change, m->total), 0, 1);
    return *opacity * (2 * along - *opacity * change);
}

/* By least squares, at an opacity high enough for the ink to be a colour. Returns its gain. */
static float best_ink(const moments *m, float ink[3], float *opacity) {
    const float variance = m->shown2 - dot(m->shown, m->shown) / m->total;
    float cover = (dot(m->miss, m->shown) / m->total - m->shown_miss) / MB_MAX(variance, m->total);
    float mean[3], shift[3];
    for (int i = 0; i < 3; i++) {
        mean[i] = m->shown[i] / m->total;
        shift[i] = m->miss[i] / m->total;
        const float room = shift[i] > 0 ? 255 - mean[i] : mean[i];
        cover = MB_MAX(cover, fabsf(shift[i]) / MB_MAX(room, tolerance));
    }
    cover = MB_CLAMP(cover, 0.01F, 1);
    for (int i = 0; i < 3; i++)
        ink[i] = (float)(int)(MB_CLAMP(mean[i] + shift[i] / cover, 0, 255) + 0.5F);
    return gain_of(m, ink, opacity);
}

static float gain_at(const survey *s, const mb_dab *dab) {
    const moments m = moments_under(s, dab);
    float ink[3], opacity = 0;
    return best_ink(&m, ink, &opacity);
}

/* Hill climbing, as far as the survey reaches. */
static mb_dab improve(const survey *s, mb_dab start) {
    static const int moves[6][3] = {{0, 0, 1},  {0, 0, -1}, {1, 0, 0},
                                    {-1, 0, 0}, {0, 1, 0},  {0, -1, 0}};
    const int step = MB_MAX(start.radius / 5, 1);
    mb_dab best = start;
    float most = gain_at(s, &best);
    for (int turn = 0, failures = 0, made = 0; failures < 6 && made < MOST_MOVES;) {
        const int *move = moves[turn];
        const mb_dab moved = {best.x + step * move[0], best.y + step * move[1],
                              .radius = best.radius + step * move[2]};
        const int strayed = MB_MAX(abs(moved.x - start.x), abs(moved.y - start.y));
        const bool surveyed =
            moved.radius > start.radius / 2 && strayed + moved.radius <= 2 * start.radius;
        const float gain = surveyed ? gain_at(s, &moved) : 0;
        if (gain > most) {
            best = moved, most = gain;
            failures = 0, made++;
        } else {
            turn = (turn + 1) % 6, failures++;
        }
    }
    return best;
}

/* Gives the dab its ink and opacity. False if it would gain less than `least`. */
static bool load_ink(mb_paint *paint, const moments *m, float least, mb_dab *dab) {
    float ideal[3], ideal_opacity = 0, most = 0;
    const float ideal_gain = best_ink(m, ideal, &ideal_opacity);
    if (ideal_gain < least) return false;
    for (int ink = 0; ink < paint->ink_count; ink++) {
        float opacity = 0;
        const float gain = gain_of(m, paint->inks[ink], &opacity);
        if (gain > most) most = gain, dab->ink = ink, dab->opacity = opacity;
    }
    if (most < ink_thrift * ideal_gain && paint->ink_count < MB_MOST_INKS) {
        most = ideal_gain, dab->ink = paint->ink_count++, dab->opacity = ideal_opacity;
        for (int i = 0; i < 3; i++) paint->inks[dab->ink][i] = ideal[i];
    }
    dab->opacity = roundf(100 * dab->opacity) / 100;
    return most >= ink_thrift * least && dab->opacity > 0;
}

/* ---- Painting ---- */

static void apply(const painter *p, const mb_dab *dab) {
    const area a = area_around(p->patch, dab, dab->radius);
    const float *ink = p->paint->inks[dab->ink];
    const float stops_a_sample = (MB_DAB_STOPS - 1) / (float)dab->radius;
    for (int y = a.top; y < a.bottom; y++)
        for (int x = a.left; x < a.right; x++) {
            const int sample = y * p->patch->columns + x;
            if (!p->patch->colors[sample].alpha) continue;
            const float across = (float)(x - dab->x), down = (float)(y - dab->y);
            const float place = sqrtf(across * across + down * down) * stops_a_sample;
            if (place >= MB_DAB_STOPS - 1) continue;
            const float *stop = &mb_dab_profile[(int)place];
            const float cover = stop[0] + (stop[1] - stop[0]) * (place - (float)(int)place);
            float shown[3];
            get_shown(p, sample, shown);
            for (int i = 0; i < 3; i++)
                p->paint->misses[sample][i] -= dab->opacity * cover * (ink[i] - shown[i]);
        }
}

/* Puts the dab on the area's worst sample. Returns how many samples the shape has there, or 0 if
 * all are within the tolerance. */
static int aim(const painter *p, area a, mb_dab *dab) {
    const float allowed = tolerance * tolerance;
    float worst = allowed;
    int count = 0;
    for (int y = a.top; y < a.bottom; y++)
        for (int x = a.left; x < a.right; x++) {
            const int sample = y * p->patch->columns + x;
            if (!p->patch->colors[sample].alpha) continue;
            const float miss = dot(p->paint->misses[sample], p->paint->misses[sample]);
            if (miss > worst) worst = miss, dab->x = x, dab->y = y;
            count++;
        }
    return worst > allowed ? count : 0;
}

static bool add_dab(const painter *p, int left, int top, int side) {
    mb_paint *paint = p->paint;
    mb_dab dab = {.radius = side};
    const int samples = aim(p, clip(p->patch, left, top, side), &dab);
    if (samples == 0 || paint->dabs_left == 0) return false;
    survey s;
    take_survey(p, &dab, &s);
    dab = improve(&s, dab);
    const moments m = moments_under(&s, &dab);
    const float least = (least_gain + least_gain_a_sample * (float)samples) / s.weight;
    if (!load_ink(paint, &m, least, &dab)) return false;
    apply(p, &dab);
    paint->dabs[paint->dab_count++] = dab;
    paint->dabs_left--;
    return true;
}

/* Lays the mean colour. False if no sample shows. */
static bool lay_base(const painter *p) {
    const mb_color *colors = p->patch->colors;
    const int size = p->patch->columns * p->patch->rows;
    size_t count = 0, sums[3] = {0};
    for (const mb_color *color = colors; color < colors + size; color++)
        if (color->alpha)
            count++, sums[0] += color->red, sums[1] += color->green, sums[2] += color->blue;
    if (count == 0) return false;
    for (int i = 0; i < 3; i++) sums[i] = (sums[i] + count / 2) / count;
    const mb_color base = {(uint8_t)sums[0], (uint8_t)sums[1], (uint8_t)sums[2], UINT8_MAX};
    for (int i = 0; i < size; i++) {
        p->paint->misses[i][0] = (float)(colors[i].red - base.red);
        p->paint->misses[i][1] = (float)(colors[i].green - base.green);
        p->paint->misses[i][2] = (float)(colors[i].blue - base.blue);
    }
    p->paint->base = base;
    return true;
}

mb_paint *mb_paint_create(size_t samples) {
    mb_paint *paint = malloc(sizeof *paint + samples * sizeof paint->misses[0]);
    if (paint) paint->ink_count = 0, paint->dabs_left = MB_MOST_DABS;
    return paint;
}

/* Whether the base colour misses by enough to be seen, and to pay for a pattern. */
static bool is_varied(const painter *p) {
    float sum = 0, worst = 0;
    for (int sample = 0; sample < p->patch->columns * p->patch->rows; sample++) {
        if (!p->patch->colors[sample].alpha) continue;
        const float miss = dot(p->paint->misses[sample], p->paint->misses[sample]);
        sum += miss;
        worst = MB_MAX(worst, miss);
    }
    return worst > tolerance * tolerance && sum > least_pattern_gain;
}

mb_paint_kind mb_paint_fit(mb_paint *paint, const mb_patch *patch) {
    const painter p = {paint, patch};
    paint->dab_count = 0;
    if (!lay_base(&p)) return MB_PAINT_NOTHING;
    if (!is_varied(&p)) return MB_PAINT_PLAIN;
    for (int side = MB_MAX(patch->columns, patch->rows);
         side >= SMALLEST_SQUARE && paint->dabs_left; side = side * 2 / 3)
        for (int top = 0; top < patch->rows; top += side)
            for (int left = 0; left < patch->columns; left += side)
                for (int tries = 0; tries < TRIES_A_SQUARE && add_dab(&p, left, top, side);)
                    tries++;
    if (paint->dabs_left == 0) return MB_PAINT_TOO_FINE;
    return paint->dab_count ? MB_PAINT_DABS : MB_PAINT_PLAIN;
}
