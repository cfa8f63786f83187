/* This folder gives system.h on Linux, macOS and the BSDs. Each file includes this header first. */
#ifndef MB_SYSTEM_POSIX_POSIX_H
#define MB_SYSTEM_POSIX_POSIX_H

// NOLINTBEGIN(bugprone-reserved-identifier)
#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
// NOLINTEND(bugprone-reserved-identifier)
#include "system/system.h"

/* Takes the result of a call that makes a descriptor. We buffer reads and writes ourselves. */
int mb_open_stream(int descriptor, const char *mode, FILE **file);

#endif
