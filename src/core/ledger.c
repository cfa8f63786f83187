#include "core/ledger.h"

#include "core/error.h"

#include <stdlib.h>

mb_status mb_ledger_reserve(mb_ledger *ledger, size_t capacity, mb_error *error) {
    if (capacity <= ledger->capacity) return MB_OK;
    mb_ball_kind *kinds = realloc(ledger->kinds, capacity * sizeof *kinds);
    if (!kinds) return MB_FAIL_MEMORY(error);
    ledger->kinds = kinds;
    ledger->capacity = capacity;
    return MB_OK;
}

void mb_ledger_spell_out(mb_ledger *ledger, size_t total) {
    for (size_t i = 0; !ledger->varies && i < total; i++) ledger->kinds[i] = ledger->common;
    ledger->varies = true;
}

void mb_ledger_set(mb_ledger *ledger, size_t total, size_t first, size_t count, mb_ball_kind kind) {
    if (total == 0) {
        ledger->varies = false;
        ledger->common = kind;
    }
    if (!ledger->varies && mb_kinds_are_equal(kind, ledger->common)) return;
    mb_ledger_spell_out(ledger, total);
    for (size_t i = first; i < first + count; i++) ledger->kinds[i] = kind;
}
