/* The header of NumPy's array format, version 1.0. */
#include "io/byte_order.h"

#include <inttypes.h>
#include <metaballs/files.h>
#include <stdio.h>

void mb_write_npy_header(mb_output *output, uint32_t width, uint32_t height) {
    /* The format pads the header, so that the data starts at a multiple of 64 bytes. */
    enum { PREFIX = 10, PADDED = 128 - PREFIX };
    static const uint8_t prefix[PREFIX] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, PADDED, 0};
    char text[PADDED];
    int length =
        snprintf(text, sizeof text,
                 "{'descr': '%cf4', 'fortran_order': False, 'shape': (%" PRIu32 ", %" PRIu32 "), }",
                 mb_host_is_big_endian() ? '>' : '<', height, width);
    while (length < PADDED - 1) text[length++] = ' ';
    text[length] = '\n';
    mb_output_write(output, prefix, sizeof prefix);
    mb_output_write(output, text, sizeof text);
}
