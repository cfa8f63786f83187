#include "system/windows/win32.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { MAX_WIDE_PATH = 32768 };

/* Beside this program or on the PATH. Left to itself, Windows would try the working folder too. */
static wchar_t *find_program(const char *name) {
    wchar_t *wide = mb_win_to_wide(name), *found = mb_win_allocate(MAX_WIDE_PATH, sizeof *found);
    wchar_t *folders = mb_win_allocate((size_t)2 * MAX_WIDE_PATH, sizeof *folders), *end = NULL;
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
    char *line = mb_win_allocate(size, 1);
    bool whole = line != NULL;
    for (size_t used = 0; whole && *arguments; arguments++) {
        char *quoted = mb_system_quote(*arguments);
        whole = quoted != NULL;
        if (whole) used += (size_t)snprintf(line + used, size - used, "%s ", quoted);
        free(quoted);
    }
    wchar_t *wide = whole ? mb_win_to_wide(line) : NULL;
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
    const int cause = runs ? 0 : mb_win_last_cause();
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
    if (!CreatePipe(&reader, &writer, NULL, 1 << 20)) return mb_win_last_cause();
    SetHandleInformation(reader, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    const HANDLE inherited_log = mb_win_duplicate(mb_win_handle_of(log), true);
    int cause = mb_win_open_stream(writer, "wb", input);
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
