/* system.h for Windows 10 and later. Paths are turned to UTF-16 here, so that they do not depend on
 * the code page of the program that hosts the libraries. */
#define WIN32_LEAN_AND_MEAN
#include "system/system.h"

#include "system/paths.h"

#include <windows.h>

#include <conio.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <shellapi.h>
#include <stdlib.h>
#include <wchar.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
enum { MAX_ATTEMPTS = 100, PATIENCE_MS = 1000, PAUSE_MS = 20, MAX_WIDE_PATH = 32768 };

static int last_cause(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_PIPE_BUSY:
        return EBUSY;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_FILE_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
        return ENOSPC;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_EXE_MACHINE_TYPE_MISMATCH:
        return ENOEXEC;
    default:
        return EIO;
    }
}

const char *mb_system_reason(int cause) {
    if (cause == EBUSY) return "another program has it open";
    if (cause == EILSEQ) return "Windows does not allow that name";
    /* The C library has no errno value for a write to a closed pipe. */
    return strerror(cause == EINVAL && _doserrno == ERROR_NO_DATA ? EPIPE : cause);
}

/* ---- Text. Each result is to be freed. NULL gives NULL, and so does a failure. ---- */

static void *allocate(size_t count, size_t size) {
    void *made = calloc(count, size);
    if (!made) SetLastError(ERROR_OUTOFMEMORY);
    return made;
}

static wchar_t *to_wide(const char *text) {
    const int count =
        text ? MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0) : 0;
    wchar_t *wide = count ? allocate((size_t)count, sizeof *wide) : NULL;
    if (wide) MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

static char *to_utf8(const wchar_t *wide) {
    const int size = wide ? WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL) : 0;
    char *text = size ? allocate((size_t)size, 1) : NULL;
    if (text) WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/* `name` in the folder of `path`. */
static char *beside(const char *path, const char *name) {
    const size_t folder = (size_t)(mb_file_name(path) - path), size = strlen(name) + 1;
    char *joined = allocate(folder + size, 1);
    if (joined) memcpy((char *)memcpy(joined, path, folder) + folder, name, size);
    return joined;
}

/* Absolute, and with the prefix that lifts the limit of 260 letters if it comes near that. */
static wchar_t *whole_path(const char *path) {
    enum { ROOM = sizeof "\\\\?\\UNC", NEAR_LIMIT = 200 };
    wchar_t *wide = to_wide(path);
    const DWORD count = wide ? GetFullPathNameW(wide, 0, NULL, NULL) : 0;
    wchar_t *whole = count ? allocate(count + ROOM, sizeof *whole) : NULL;
    if (whole) GetFullPathNameW(wide, count, whole, NULL);
    free(wide);
    if (!whole || count < NEAR_LIMIT || whole[2] == L'?' || whole[2] == L'.') return whole;
    const bool on_server = whole[0] == L'\\';
    const wchar_t *prefix = on_server ? L"\\\\?\\UNC" : L"\\\\?\\";
    wmemmove(whole + wcslen(prefix) - on_server, whole, count);
    return wmemcpy(whole, prefix, wcslen(prefix));
}

/* ---- Time, threads and memory ---- */

struct timespec mb_now(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (struct timespec){ticks.QuadPart / rate.QuadPart,
                             (long)(ticks.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart)};
}

void mb_sleep(unsigned milliseconds) {
    Sleep(milliseconds);
}

size_t mb_processor_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

static unsigned __stdcall serve(void *started) {
    const mb_thread *thread = started;
    thread->work(thread->argument);
    return 0;
}

bool mb_thread_start(mb_thread *thread) {
    thread->handle = _beginthreadex(NULL, 0, serve, thread, 0, NULL);
    return thread->handle != 0;
}

void mb_thread_join(mb_thread *thread) {
    WaitForSingleObject((HANDLE)thread->handle, INFINITE);
    CloseHandle((HANDLE)thread->handle);
}

void mb_ask_for_huge_pages(void *start, size_t size) {
    (void)start, (void)size;
}

void mb_return_freed_memory(void) {
}

/* ---- What is installed ---- */

/* It is linked for loading at the first call, and stays loaded from here on. */
bool mb_system_has_vulkan_loader(void) {
    return GetModuleHandleW(L"vulkan-1.dll") ||
           LoadLibraryExW(L"vulkan-1.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

const char mb_system_driver_advice[] =
    "install the graphics driver from NVIDIA, AMD or Intel; with no GPU, install the Vulkan "
    "Runtime and Mesa's lavapipe for Windows";
const char mb_system_ffmpeg_advice[] =
    "run `winget install ffmpeg`, or put ffmpeg.exe beside metaballs.exe";

const mb_system_font mb_system_fonts[] = {{"Arial", "C:/Windows/Fonts/arial.ttf"}, {NULL, NULL}};

/* ---- Files ---- */

/* Others may still write, rename and remove it, as on POSIX. */
static HANDLE open_path(const char *path, DWORD access, DWORD how, DWORD flags,
                        SECURITY_ATTRIBUTES *security) {
    wchar_t *whole = whole_path(path);
    const HANDLE handle = whole ? CreateFileW(whole, access, SHARE_ALL, security, how, flags, NULL)
                                : INVALID_HANDLE_VALUE;
    const DWORD failure = GetLastError();
    free(whole);
    SetLastError(failure);
    return handle;
}

static HANDLE handle_of(FILE *stream) {
    const int descriptor = _fileno(stream);
    return descriptor < 0 ? INVALID_HANDLE_VALUE : (HANDLE)_get_osfhandle(descriptor);
}

static HANDLE duplicate(HANDLE handle, bool inherited) {
    const HANDLE self = GetCurrentProcess();
    HANDLE copy = NULL;
    return DuplicateHandle(self, handle, self, &copy, 0, inherited, DUPLICATE_SAME_ACCESS)
               ? copy
               : INVALID_HANDLE_VALUE;
}

/* Takes the result of a call that makes a handle. We buffer reads and writes ourselves. */
static int open_stream(HANDLE handle, const char *mode, FILE **file) {
    if (handle == INVALID_HANDLE_VALUE) return last_cause();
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
    wchar_t *whole = whole_path(path);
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
    wchar_t *whole = whole_path(path);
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
    return describe_file(handle_of(stream), stamp);
}

bool mb_system_exists(const char *path) {
    return attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

int mb_system_open(const char *path, FILE **file, uint64_t *size) {
    *size = MB_UNKNOWN_SIZE;
    if (strpbrk(mb_file_name(path), "*?")) return ENOENT; /* wildcards that matched nothing */
    const HANDLE handle = strcmp(path, "-") == 0
                              ? duplicate(GetStdHandle(STD_INPUT_HANDLE), false)
                              : open_path(path, GENERIC_READ, OPEN_EXISTING, 0, NULL);
    const int cause = open_stream(handle, "rb", file);
    if (cause) return has_attribute(path, FILE_ATTRIBUTE_DIRECTORY) ? EISDIR : cause;
    mb_file_stamp stamp;
    if (describe_file(handle, &stamp) == MB_FILE_REGULAR && _telli64(_fileno(*file)) == 0)
        *size = stamp.size;
    return 0;
}

/* Windows pretends to seek in a pipe. */
int mb_system_seek(FILE *file, uint64_t offset) {
    if (GetFileType(handle_of(file)) != FILE_TYPE_DISK) return ESPIPE;
    return _fseeki64(file, (int64_t)offset, SEEK_SET) ? errno : 0;
}

int mb_system_make_absolute(char *path, size_t size) {
    wchar_t *wide = whole_path(path);
    char *whole = to_utf8(wide);
    const int cause = !whole ? last_cause() : strlen(whole) < size ? 0 : ENAMETOOLONG;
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
        *name = beside(path, own);
        const HANDLE handle =
            open_path(*name, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, flags, security);
        cause = open_stream(handle, "w+b", file);
        if (cause && handle != INVALID_HANDLE_VALUE) mb_system_remove(*name);
    }
    return cause;
}

int mb_system_create_scratch(FILE **file) {
    wchar_t wide[MAX_PATH + 2];
    char *folder = GetTempPathW(MAX_PATH + 2, wide) ? to_utf8(wide) : NULL, *name = NULL;
    if (!folder) return last_cause();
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
    if (!has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT)) return whole_path(path);
    const DWORD count = GetFinalPathNameByHandleW(file, NULL, 0, 0);
    wchar_t *target = count ? allocate(count + 1, sizeof *target) : NULL;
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
        return open_stream(duplicate(GetStdHandle(STD_OUTPUT_HANDLE), false), "wb", &created->file);
    if (kind_of_device(path) != MB_FILE_MISSING)
        return open_stream(open_path(path, GENERIC_WRITE, OPEN_EXISTING, 0, NULL), "wb",
                           &created->file);
    if (has_attribute(path, FILE_ATTRIBUTE_DIRECTORY)) return EISDIR;
    if (strchr(mb_file_name(path), ':')) return EILSEQ; /* a hidden stream of another file */

    /* An older file that is read-only or held open shows now, and not after the work. */
    HANDLE older = INVALID_HANDLE_VALUE;
    unsigned waited_ms = 0;
    do older = open_path(path, GENERIC_WRITE | DELETE, OPEN_EXISTING, 0, NULL);
    while (older == INVALID_HANDLE_VALUE && may_be_released(&waited_ms));
    const bool exists = older != INVALID_HANDLE_VALUE;
    if (!exists && GetLastError() != ERROR_FILE_NOT_FOUND) return last_cause();

    SECURITY_ATTRIBUTES security = {sizeof security, exists ? permissions_of(older) : NULL, FALSE};
    wchar_t *target = exists ? follow_links(path, older) : whole_path(path);
    created->target = to_utf8(target);
    const int cause = created->target ? create_beside(created->target, 0, &security,
                                                      &created->temporary, &created->file)
                                      : last_cause();
    free(target);
    free(security.lpSecurityDescriptor);
    if (exists) CloseHandle(older);
    return cause;
}

int mb_system_replace(const char *temporary, const char *target) {
    wchar_t *from = whole_path(temporary), *to = whole_path(target);
    bool moved = false;
    unsigned waited_ms = 0;
    do moved = from && to && MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING);
    while (!moved && may_be_released(&waited_ms));
    const int cause = moved ? 0 : last_cause();
    free(from);
    free(to);
    return cause == EACCES ? EBUSY : cause; /* its permissions were tried at the start */
}

void mb_system_remove(const char *path) {
    wchar_t *whole = whole_path(path);
    unsigned waited_ms = 0;
    while (whole && !DeleteFileW(whole) && may_be_released(&waited_ms)) continue;
    free(whole);
}

/* ---- The program's words and terminal ---- */

static UINT former_code_page;

static void restore_terminal(void) {
    if (former_code_page && former_code_page != CP_UTF8) SetConsoleOutputCP(former_code_page);
}

int mb_system_start_program(int *argc, char ***argv) {
    SetDllDirectoryW(L""); /* no library comes from the working folder */
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* A console must get all of a letter's bytes in one write. */
    (void)setvbuf(stdout, NULL, _IOFBF, 1 << 16);
    (void)setvbuf(stderr, NULL, _IOFBF, 1 << 12);
    former_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    (void)atexit(restore_terminal);

    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), argc);
    *argv = words ? calloc((size_t)*argc + 1, sizeof **argv) : NULL;
    bool whole = *argv != NULL;
    for (int i = 0; whole && i < *argc; i++) whole = ((*argv)[i] = to_utf8(words[i])) != NULL;
    LocalFree(words);
    return whole ? 0 : ENOMEM;
}

void mb_system_keep_terminal(void) {
    DWORD sharers[2];
    if (!mb_stderr_is_terminal() || !GetConsoleWindow() || GetConsoleProcessList(sharers, 2) != 1)
        return;
    (void)fputs("Press a key to close this window.\n", stderr);
    (void)fflush(stderr);
    (void)_getch();
}

void mb_system_keep_gamepad_library(void) {
    HMODULE library = NULL;
    (void)GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, L"xinput1_4.dll", &library);
}

bool mb_stderr_is_terminal(void) {
    const HANDLE terminal = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(terminal, &mode) &&
           SetConsoleMode(terminal, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* Not Windows' own matching, which also tries short names: there *1.vtk finds DAM_00~1.VTK. */
static bool matches(const wchar_t *pattern, const wchar_t *name) {
    const wchar_t *after_star = NULL, *retry = NULL;
    if (*name == L'.' && *pattern != L'.') return false;
    while (*name) {
        if (*pattern == L'*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == L'?' ||
                   CompareStringOrdinal(pattern, 1, name, 1, TRUE) == CSTR_EQUAL) {
            pattern++, name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[wcsspn(pattern, L"*")];
}

typedef struct expansion {
    int (*take)(void *user, const char *path);
    void *user;
    bool found;
} expansion;

static int expand_from(const char *word, size_t settled, expansion *job);

/* Goes on with `name` in place of the part of `word` from `first` up to `end`. */
static int expand_with(const char *word, size_t first, size_t end, const wchar_t *name,
                       expansion *job) {
    char *own = to_utf8(name);
    const size_t size = own ? strlen(word) + strlen(own) + 1 : 0;
    char *path = own ? malloc(size) : NULL;
    if (path) (void)snprintf(path, size, "%.*s%s%s", (int)first, word, own, word + end);
    const int cause = path ? expand_from(path, first + strlen(own), job) : ENOMEM;
    free(path);
    free(own);
    return cause;
}

static int expand_from(const char *word, size_t settled, expansion *job) {
    const char *wildcard = strpbrk(word + settled, "*?");
    if (!wildcard) {
        if (!mb_system_exists(word)) return 0;
        job->found = true;
        return job->take(job->user, word);
    }
    char *part = _strdup(word);
    if (!part) return ENOMEM;
    const size_t end = (size_t)(wildcard - word) + strcspn(wildcard, "/\\");
    part[end] = '\0';
    const size_t first = (size_t)(mb_file_name(part) - part);
    char *all = beside(part, "*");
    wchar_t *pattern = to_wide(part + first), *folder = whole_path(all);
    WIN32_FIND_DATAW entry;
    const HANDLE list = pattern && folder ? FindFirstFileW(folder, &entry) : INVALID_HANDLE_VALUE;
    int cause = 0;
    if (list != INVALID_HANDLE_VALUE) {
        do
            if (matches(pattern, entry.cFileName))
                cause = expand_with(word, first, end, entry.cFileName, job);
        while (!cause && FindNextFileW(list, &entry));
        FindClose(list);
    }
    free(folder);
    free(pattern);
    free(all);
    free(part);
    return cause;
}

int mb_system_expand(const char *word, int (*take)(void *user, const char *path), void *user) {
    expansion job = {take, user, false};
    const size_t prefix = strncmp(word, "\\\\?\\", 4) == 0 ? 4 : 0;
    const int cause = strpbrk(word + prefix, "*?") ? expand_from(word, prefix, &job) : 0;
    return cause || job.found ? cause : take(user, word);
}

/* Backslashes count only before a quote, and are doubled there. */
char *mb_system_quote(const char *word) {
    char *quoted = allocate(2 * strlen(word) + sizeof "\"\"", 1), *end = quoted;
    if (!quoted) return NULL;
    for (*end++ = '"'; *word; *end++ = *word++) {
        const char next = word[strspn(word, "\\")];
        if (next == '"' || next == '\0') *end++ = '\\';
    }
    *end = '"';
    return quoted;
}

/* ---- Interruption ---- */

static SRWLOCK lock = SRWLOCK_INIT;
static void (*on_interruption)(void);

/* Not ExitProcess, in which a driver may wait for the threads that it has just ended. */
static BOOL WINAPI handle_interruption(DWORD event) {
    (void)event;
    on_interruption();
    restore_terminal();
    return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

int mb_system_catch_interruptions(void (*clean_up)(void)) {
    on_interruption = clean_up;
    return SetConsoleCtrlHandler(handle_interruption, TRUE) ? 0 : last_cause();
}

void mb_system_lock(void) {
    AcquireSRWLockExclusive(&lock);
}

void mb_system_unlock(void) {
    ReleaseSRWLockExclusive(&lock);
}

/* ---- Child processes ---- */

/* Beside this program or on the PATH. Left to itself, Windows would try the working folder too. */
static wchar_t *find_program(const char *name) {
    wchar_t *wide = to_wide(name), *found = allocate(MAX_WIDE_PATH, sizeof *found);
    wchar_t *folders = allocate((size_t)2 * MAX_WIDE_PATH, sizeof *folders), *end = NULL;
    if (wide && found && folders && GetModuleFileNameW(NULL, folders, MAX_WIDE_PATH))
        end = wcsrchr(folders, L'\\');
    bool exists = false;
    if (end) {
        end[0] = L';', end[1] = L'\0';
        GetEnvironmentVariableW(L"PATH", end + 1, MAX_WIDE_PATH);
        for (wchar_t *folder = folders; !exists && *folder; folder = end) {
            wchar_t *stop = folder + wcscspn(folder, L";");
            end = stop + wcsspn(stop, L";");
            *stop = L'\0';
            exists = SearchPathW(folder, wide, L".exe", MAX_WIDE_PATH, found, NULL);
        }
        SetLastError(ERROR_FILE_NOT_FOUND);
    }
    free(folders);
    free(wide);
    if (exists) return found;
    free(found);
    return NULL;
}

static wchar_t *command_line(const char *const *arguments) {
    size_t size = 1;
    for (const char *const *word = arguments; *word; word++) size += 2 * strlen(*word) + 3;
    char *line = allocate(size, 1);
    bool whole = line != NULL;
    for (size_t used = 0; whole && *arguments; arguments++) {
        char *quoted = mb_system_quote(*arguments);
        whole = quoted != NULL;
        if (whole) used += (size_t)snprintf(line + used, size - used, "%s ", quoted);
        free(quoted);
    }
    wchar_t *wide = whole ? to_wide(line) : NULL;
    free(line);
    return wide;
}

/* The child gets a console of its own, unseen, so that Ctrl-C reaches only us. Package managers
 * install launchers, so a job gathers what the child starts in turn. */
static int spawn(const char *const *arguments, HANDLE input, HANDLE log, mb_process *process) {
    wchar_t *line = command_line(arguments), *program = line ? find_program(arguments[0]) : NULL;
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = input,
                          .hStdOutput = log,
                          .hStdError = log};
    PROCESS_INFORMATION started = {0};
    const bool runs = program && CreateProcessW(program, line, NULL, NULL, TRUE,
                                                CREATE_NO_WINDOW | CREATE_SUSPENDED, NULL, NULL,
                                                &start, &started);
    const int cause = runs ? 0 : last_cause();
    free(program);
    free(line);
    if (cause) return cause;
    const HANDLE job = CreateJobObjectW(NULL, NULL);
    AssignProcessToJobObject(job, started.hProcess);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    *process = (mb_process){(intptr_t)started.hProcess, (intptr_t)job};
    return 0;
}

int mb_process_start(const char *const *arguments, FILE *log, mb_process *process, FILE **input) {
    HANDLE reader = NULL, writer = NULL;
    if (!CreatePipe(&reader, &writer, NULL, 1 << 20)) return last_cause();
    SetHandleInformation(reader, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    const HANDLE inherited_log = duplicate(handle_of(log), true);
    int cause = open_stream(writer, "wb", input);
    if (!cause) {
        cause = spawn(arguments, reader, inherited_log, process);
        if (cause) (void)fclose(*input);
    }
    CloseHandle(inherited_log);
    CloseHandle(reader);
    return cause;
}

void mb_process_kill(const mb_process *process) {
    TerminateJobObject((HANDLE)process->group, EXIT_FAILURE);
    TerminateProcess((HANDLE)process->id, EXIT_FAILURE);
}

int64_t mb_process_wait(const mb_process *process) {
    DWORD status = EXIT_FAILURE;
    WaitForSingleObject((HANDLE)process->id, INFINITE);
    GetExitCodeProcess((HANDLE)process->id, &status);
    return status;
}

void mb_process_release(const mb_process *process) {
    CloseHandle((HANDLE)process->id);
    CloseHandle((HANDLE)process->group);
}
