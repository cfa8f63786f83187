/* A patch as a bitmap inside a text file. */
#ifndef MB_IO_PATCH_IMAGE_H
#define MB_IO_PATCH_IMAGE_H

#include "io/patch.h"

#include <metaballs/files.h>

/* Writes the data URL of an opaque PNG that has one more sample on each side. The shape's colours
 * spread by a sample, so that interpolation at its edge meets no others; the rest is `filler`. */
mb_status mb_patch_write_image(mb_output *output, const mb_patch *patch, mb_color filler,
                               mb_error *error);

#endif
