#ifndef MB_IO_BYTE_ORDER_H
#define MB_IO_BYTE_ORDER_H

#include <stdbool.h>
#include <stdint.h>

static inline bool mb_host_is_big_endian(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 0;
}

#endif
