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

void mb_ledger_set(mb_ledger *ledger, size_t count, size_t index, mb_ball_kind kind) {
    if (count == 0) {
        ledger->varies = false;
        ledger->common = kind;
    }
    if (!ledger->varies && mb_kinds_are_equal(kind, ledger->common)) return;
    for (size_t i = 0; !ledger->varies && i < count; i++) ledger->kinds[i] = ledger->common;
    ledger->varies = true;
    ledger->kinds[index] = kind;
}
