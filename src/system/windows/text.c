#include "system/windows/win32.h"

#include "system/paths.h"

#include <stdlib.h>
#include <wchar.h>

void *mb_win_allocate(size_t count, size_t size) {
    void *made = calloc(count, size);
    if (!made) SetLastError(ERROR_OUTOFMEMORY);
    return made;
}

wchar_t *mb_win_to_wide(const char *text) {
    const int count =
        text ? MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0) : 0;
    wchar_t *wide = count ? mb_win_allocate((size_t)count, sizeof *wide) : NULL;
    if (wide) MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *mb_win_to_utf8(const wchar_t *wide) {
    const int size = wide ? WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL) : 0;
    char *text = size ? mb_win_allocate((size_t)size, 1) : NULL;
    if (text) WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

char *mb_win_beside(const char *path, const char *name) {
    const size_t folder = (size_t)(mb_file_name(path) - path), size = strlen(name) + 1;
    char *joined = mb_win_allocate(folder + size, 1);
    if (joined) memcpy((char *)memcpy(joined, path, folder) + folder, name, size);
    return joined;
}

wchar_t *mb_win_whole_path(const char *path) {
    enum { ROOM = sizeof "\\\\?\\UNC", NEAR_LIMIT = 200 };
    wchar_t *wide = mb_win_to_wide(path);
    const DWORD count = wide ? GetFullPathNameW(wide, 0, NULL, NULL) : 0;
    wchar_t *whole = count ? mb_win_allocate(count + ROOM, sizeof *whole) : NULL;
    if (whole) GetFullPathNameW(wide, count, whole, NULL);
    free(wide);
    if (!whole || count < NEAR_LIMIT || whole[2] == L'?' || whole[2] == L'.') return whole;
    const bool on_server = whole[0] == L'\\';
    const wchar_t *prefix = on_server ? L"\\\\?\\UNC" : L"\\\\?\\";
    wmemmove(whole + wcslen(prefix) - on_server, whole, count);
    return wmemcpy(whole, prefix, wcslen(prefix));
}
