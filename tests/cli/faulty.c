/* Linked into a copy of the program. FAIL_CALL="KIND INDEX" fails that call, as gpu/faults.h
 * numbers them. With an index of -1, the program ends by printing how many there were. */
#include "gpu/faults.h"

#include <stdio.h>
#include <stdlib.h>

static call_kind kind;

static void print_count(void) {
    printf("%d calls\n", count_calls(kind));
}

__attribute__((constructor)) static void read_request(void) {
    char *request = getenv("FAIL_CALL");
    if (!request) return;
    kind = (call_kind)strtol(request, &request, 10);
    const int index = (int)strtol(request, NULL, 10);
    fail_call(kind, index);
    if (index < 0 && atexit(print_count)) abort();
}
