/* Gathers little-endian numbers, and hands them to an output many at a time. */
#ifndef MB_IO_PACKER_H
#define MB_IO_PACKER_H

#include "io/byte_order.h"

#include <metaballs/files.h>
#include <string.h>

enum { MB_PACKER_SIZE = 1 << 14 };

typedef struct mb_packer {
    mb_output *output;
    size_t used;
    uint8_t bytes[MB_PACKER_SIZE];
} mb_packer;

static inline void mb_packer_flush(mb_packer *packer) {
    mb_output_write(packer->output, packer->bytes, packer->used);
    packer->used = 0;
}

/* Packs a few numbers of `size` bytes each. */
static inline void mb_pack(mb_packer *packer, const void *numbers, size_t size, size_t count) {
    if (packer->used + size * count > MB_PACKER_SIZE) mb_packer_flush(packer);
    uint8_t *to = packer->bytes + packer->used;
    packer->used += size * count;
    if (!mb_host_is_big_endian())
        memcpy(to, numbers, size * count);
    else
        for (size_t i = 0; i < size * count; i++)
            to[i] = ((const uint8_t *)numbers)[i ^ (size - 1)];
}

#endif
