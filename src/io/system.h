/* What the file library needs of the operating system beyond C. Each function that returns an int
 * gives 0 or an errno value. */
#ifndef MB_IO_SYSTEM_H
#define MB_IO_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define MB_UNKNOWN_SIZE UINT64_MAX

/* Opens a file, or standard input for "-". Only a file of known size can seek. */
int mb_system_open(const char *path, FILE **file, uint64_t *size);

int mb_system_seek(FILE *file, uint64_t offset);

/* Whether it is an ordinary file, which cannot keep a reader waiting as a pipe or a device can. */
bool mb_system_is_file(const char *path);

/* The working folder's absolute path. */
int mb_system_working_folder(char *path, size_t size);

/* A file to write and read back, in TMPDIR. It has no name, so it goes when it is closed. */
int mb_system_create_scratch(FILE **file);

typedef struct mb_new_file {
    FILE *file;
    char *temporary; /* to be renamed to `target`; both are NULL for a device or a pipe */
    char *target;
} mb_new_file;

/* The caller frees both names, after a failure too. */
int mb_system_create(const char *path, mb_new_file *created);

#endif
