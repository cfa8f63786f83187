/* What compilers and C libraries spell differently. */
#ifndef MB_SYSTEM_DIALECT_H
#define MB_SYSTEM_DIALECT_H

#include <string.h>

#ifdef _WIN32
#undef strcasecmp
#define strcasecmp _stricmp
#else
#include <strings.h>
#endif

/* Has the compiler check the arguments that follow a format. */
#if defined(__MINGW32__) && !defined(__clang__)
#define MB_PRINTF_LIKE(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#elif defined(__GNUC__)
#define MB_PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define MB_PRINTF_LIKE(format_at)
#endif

#endif
