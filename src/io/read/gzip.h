/* gzip around any format. */
#ifndef MB_IO_READ_GZIP_H
#define MB_IO_READ_GZIP_H

#include "io/read/source.h"

/* As mb_source_open, but a gzipped file gives what it holds. */
mb_status mb_source_open_unpacked(mb_source *source, const char *path);

/* Fails if so few bytes unpack to so many that no real file does. */
mb_status mb_check_unpacked(mb_source *source, uint64_t packed, uint64_t unpacked);

#endif
