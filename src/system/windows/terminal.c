/* The program's words and terminal. */
#include "system/windows/win32.h"

#include <conio.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>

static UINT former_code_page;

void mb_win_restore_terminal(void) {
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
    (void)atexit(mb_win_restore_terminal);

    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), argc);
    *argv = words ? calloc((size_t)*argc + 1, sizeof **argv) : NULL;
    bool whole = *argv != NULL;
    for (int i = 0; whole && i < *argc; i++)
        whole = ((*argv)[i] = mb_win_to_utf8(words[i])) != NULL;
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

/* Backslashes count only before a quote, and are doubled there. */
char *mb_system_quote(const char *word) {
    char *quoted = mb_win_allocate(2 * strlen(word) + sizeof "\"\"", 1), *end = quoted;
    if (!quoted) return NULL;
    for (*end++ = '"'; *word; *end++ = *word++) {
        const char next = word[strspn(word, "\\")];
        if (next == '"' || next == '\0') *end++ = '\\';
    }
    *end = '"';
    return quoted;
}
