#include "system/windows/win32.h"

#include "system/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <wchar.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
enum { MAX_ATTEMPTS = 100, PATIENCE_MS = 1000, PAUSE_MS = 20 };

/* Others may still write, rename and remove it, as on POSIX. */
static HANDLE open_path(const char *path, DWORD access, DWORD how, DWORD flags,
                        SECURITY_ATTRIBUTES *security) {
    wchar_t *whole = mb_win_whole_path(path);
    const HANDLE handle = whole ? CreateFileW(whole, access, SHARE_ALL, security, how, flags, NULL)
                                : INVALID_HANDLE_VALUE;
    const DWORD failure = GetLastError();
    free(whole);
    SetLastError(failure);
    return handle;
}

HANDLE mb_win_handle_of(FILE *stream) {
    const int descriptor = _fileno(stream);
    return descriptor < 0 ? INVALID_HANDLE_VALUE : (HANDLE)_get_osfhandle(descriptor);
}

HANDLE mb_win_duplicate(HANDLE handle, bool inherited) {
    const HANDLE self = GetCurrentProcess();
    HANDLE copy = NULL;
    return DuplicateHandle(self, handle, self, &copy, 0, inherited, DUPLICATE_SAME_ACCESS)
               ? copy
               : INVALID_HANDLE_VALUE;
}

int mb_win_open_stream(HANDLE handle, const char *mode, FILE **file) {
    if (handle == INVALID_HANDLE_VALUE) return mb_win_last_cause();
    const int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    *file = descriptor < 0 ? NULL : _fdopen(descriptor, mode);
    if (*file) {
        (void)setvbuf(*file, NULL, _IONBF, 0);
        return 0;
    }
    const int cause = errno;
    if (descriptor < 0)
        CloseHandle(handle);
    else
        _close(descriptor);
    return cause;
}

static DWORD attributes_of(const char *path) {
    wchar_t *whole = mb_win_whole_path(path);
    const DWORD attributes = whole ? GetFileAttributesW(whole) : INVALID_FILE_ATTRIBUTES;
    free(whole);
    return attributes;
}

static bool has_attribute(const char *path, DWORD attribute) {
    const DWORD attributes = attributes_of(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute);
}

/* By its name alone, since even a look would use up a pipe's connection. */
static mb_file_kind kind_of_device(const char *path) {
    wchar_t *whole = mb_win_whole_path(path);
    mb_file_kind kind = MB_FILE_MISSING;
    if (whole && wcsncmp(whole, L"\\\\.\\", 4) == 0)
        kind = _wcsnicmp(whole + 4, L"pipe\\", 5) == 0 ? MB_FILE_PIPE : MB_FILE_OTHER;
    free(whole);
    return kind;
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static mb_file_kind describe_file(HANDLE handle, mb_file_stamp *stamp) {
    if (stamp) *stamp = (mb_file_stamp){0};
    if (handle == INVALID_HANDLE_VALUE) return MB_FILE_MISSING;
    const DWORD type = GetFileType(handle);
    BY_HANDLE_FILE_INFORMATION file;
    if (type != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &file) ||
        (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
        return type == FILE_TYPE_PIPE ? MB_FILE_PIPE : MB_FILE_OTHER;
    if (stamp)
        *stamp = (mb_file_stamp){
            {file.dwVolumeSerialNumber, join_halves(file.nFileIndexHigh, file.nFileIndexLow)},
            join_halves(file.nFileSizeHigh, file.nFileSizeLow),
            join_halves(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime)};
    return MB_FILE_REGULAR;
}

mb_file_kind mb_system_inspect(const char *path, mb_file_stamp *stamp) {
    if (stamp) *stamp = (mb_file_stamp){0};
    const mb_file_kind device = strcmp(path, "-") == 0 ? MB_FILE_OTHER : kind_of_device(path);
    if (device != MB_FILE_MISSING) return device;
    const HANDLE handle = open_path(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE) return MB_FILE_MISSING;
    const mb_file_kind kind = describe_file(handle, stamp);
    CloseHandle(handle);
    return kind;
}

mb_file_kind mb_system_inspect_stream(FILE *stream, mb_file_stamp *stamp) {
    return describe_file(mb_win_handle_of(stream), stamp);
}

bool mb_system_exists(const char *path) {
    return attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

int mb_system_open(const char *path, FILE **file, uint64_t *size) {
    *size = MB_UNKNOWN_SIZE;
    if (strpbrk(mb_file_name(path), "*?")) return ENOENT; /* wildcards that matched nothing */
    const HANDLE handle = strcmp(path, "-") == 0
                              ? mb_win_duplicate(GetStdHandle(STD_INPUT_HANDLE), false)
                              : open_path(path, GENERIC_READ, OPEN_EXISTING, 0, NULL);
    const int cause = mb_win_open_stream(handle, "rb", file);
    if (cause) return has_attribute(path, FILE_ATTRIBUTE_DIRECTORY) ? EISDIR : cause;
    mb_file_stamp stamp;
    if (describe_file(handle, &stamp) == MB_FILE_REGULAR && _telli64(_fileno(*file)) == 0)
        *size = stamp.size;
    return 0;
}

/* Windows pretends to seek in a pipe. */
int mb_system_seek(FILE *file, uint64_t offset) {
    if (GetFileType(mb_win_handle_of(file)) != FILE_TYPE_DISK) return ESPIPE;
    return _fseeki64(file, (int64_t)offset, SEEK_SET) ? errno : 0;
}

int mb_system_make_absolute(char *path, size_t size) {
    wchar_t *wide = mb_win_whole_path(path);
    char *whole = mb_win_to_utf8(wide);
    const int cause = !whole ? mb_win_last_cause() : strlen(whole) < size ? 0 : ENAMETOOLONG;
    if (whole && !cause) memcpy(path, whole, strlen(whole) + 1);
    free(whole);
    free(wide);
    return cause;
}

/* A file of a new name, in the folder of `path`. The caller frees the name, after a failure too. */
static int create_beside(const char *path, DWORD flags, SECURITY_ATTRIBUTES *security, char **name,
                         FILE **file) {
    int cause = EEXIST;
    for (int i = 0; cause == EEXIST && i < MAX_ATTEMPTS; i++) {
        char own[64];
        (void)snprintf(own, sizeof own, ".metaballs-%lu-%ld", GetCurrentProcessId(),
                       mb_now().tv_nsec + i);
        free(*name);
        *name = mb_win_beside(path, own);
        const HANDLE handle =
            open_path(*name, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, flags, security);
        cause = mb_win_open_stream(handle, "w+b", file);
        if (cause && handle != INVALID_HANDLE_VALUE) mb_system_remove(*name);
    }
    return cause;
}

int mb_system_create_scratch(FILE **file) {
    wchar_t wide[MAX_PATH + 2];
    char *folder = GetTempPathW(MAX_PATH + 2, wide) ? mb_win_to_utf8(wide) : NULL, *name = NULL;
    if (!folder) return mb_win_last_cause();
    const int cause = create_beside(folder, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE,
                                    NULL, &name, file);
    free(name);
    free(folder);
    return cause;
}

/* Virus scanners and indexers hold a fresh file for a moment. Asked after a failure, this pauses
 * and says whether to try again. */
static bool may_be_released(unsigned *waited_ms) {
    const DWORD failure = GetLastError();
    if ((failure != ERROR_SHARING_VIOLATION && failure != ERROR_ACCESS_DENIED) ||
        (*waited_ms += PAUSE_MS) > PATIENCE_MS)
        return false;
    Sleep(PAUSE_MS);
    return true;
}

/* Where a link leads, and else the path itself. */
static wchar_t *follow_links(const char *path, HANDLE file) {
    if (!has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT)) return mb_win_whole_path(path);
    const DWORD count = GetFinalPathNameByHandleW(file, NULL, 0, 0);
    wchar_t *target = count ? mb_win_allocate(count + 1, sizeof *target) : NULL;
    if (target) GetFinalPathNameByHandleW(file, target, count + 1, 0);
    return target;
}

/* NULL where the file system has no permissions. */
static void *permissions_of(HANDLE file) {
    DWORD size = 0;
    GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    void *found = size ? malloc(size) : NULL;
    if (found && GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, found, size, &size))
        return found;
    free(found);
    return NULL;
}

int mb_system_create(const char *path, mb_new_file *created) {
    *created = (mb_new_file){0};
    if (strcmp(path, "-") == 0)
        return mb_win_open_stream(mb_win_duplicate(GetStdHandle(STD_OUTPUT_HANDLE), false), "wb",
                                  &created->file);
    if (kind_of_device(path) != MB_FILE_MISSING)
        return mb_win_open_stream(open_path(path, GENERIC_WRITE, OPEN_EXISTING, 0, NULL), "wb",
                                  &created->file);
    if (has_attribute(path, FILE_ATTRIBUTE_DIRECTORY)) return EISDIR;
    if (strchr(mb_file_name(path), ':')) return EILSEQ; /* a hidden stream of another file */

    /* An older file that is read-only or held open shows now, and not after the work. */
    HANDLE older = INVALID_HANDLE_VALUE;
    unsigned waited_ms = 0;
    do older = open_path(path, GENERIC_WRITE | DELETE, OPEN_EXISTING, 0, NULL);
    while (older == INVALID_HANDLE_VALUE && may_be_released(&waited_ms));
    const bool exists = older != INVALID_HANDLE_VALUE;
    if (!exists && GetLastError() != ERROR_FILE_NOT_FOUND) return mb_win_last_cause();

    SECURITY_ATTRIBUTES security = {sizeof security, exists ? permissions_of(older) : NULL, FALSE};
    wchar_t *target = exists ? follow_links(path, older) : mb_win_whole_path(path);
    created->target = mb_win_to_utf8(target);
    const int cause = created->target ? create_beside(created->target, 0, &security,
                                                      &created->temporary, &created->file)
                                      : mb_win_last_cause();
    free(target);
    free(security.lpSecurityDescriptor);
    if (exists) CloseHandle(older);
    return cause;
}

int mb_system_replace(const char *temporary, const char *target) {
    wchar_t *from = mb_win_whole_path(temporary), *to = mb_win_whole_path(target);
    bool moved = false;
    unsigned waited_ms = 0;
    do moved = from && to && MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING);
    while (!moved && may_be_released(&waited_ms));
    const int cause = moved ? 0 : mb_win_last_cause();
    free(from);
    free(to);
    return cause == EACCES ? EBUSY : cause; /* its permissions were tried at the start */
}

void mb_system_remove(const char *path) {
    wchar_t *whole = mb_win_whole_path(path);
    unsigned waited_ms = 0;
    while (whole && !DeleteFileW(whole) && may_be_released(&waited_ms)) continue;
    free(whole);
}
