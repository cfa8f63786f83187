/* The kind of each ball on the device, so that one which is replaced or removed can be taken out of
 * the traits again. While all are of one kind, it takes no memory. */
#ifndef MB_CORE_LEDGER_H
#define MB_CORE_LEDGER_H

#include "core/traits.h"

typedef struct mb_ledger {
    mb_ball_kind *kinds;
    size_t capacity;
    bool varies; /* so `kinds` is in use */
    mb_ball_kind common;
} mb_ledger;

static inline mb_ball_kind mb_ledger_get(const mb_ledger *ledger, size_t index) {
    return ledger->varies ? ledger->kinds[index] : ledger->common;
}

static inline bool mb_kinds_are_equal(mb_ball_kind a, mb_ball_kind b) {
    return a.radius == b.radius && a.thickness == b.thickness && a.group == b.group &&
           a.is_fixed == b.is_fixed && a.is_shaped == b.is_shaped && a.weight == b.weight &&
           mb_colors_are_equal(a.color, b.color);
}

/* Gives it room for `capacity` balls of different kinds. */
mb_status mb_ledger_reserve(mb_ledger *ledger, size_t capacity, mb_error *error);

/* Puts `kinds` to use for all `total` balls, for which it needs room. */
void mb_ledger_spell_out(mb_ledger *ledger, size_t total);

/* Enters a run among `total` balls, which may go on past them. A second kind needs room. */
void mb_ledger_set(mb_ledger *ledger, size_t total, size_t first, size_t count, mb_ball_kind kind);

#endif
