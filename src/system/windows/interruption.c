#include "system/windows/win32.h"

static SRWLOCK lock = SRWLOCK_INIT;
static void (*on_interruption)(void);

/* Not ExitProcess, in which a driver may wait for the threads that it has just ended. */
static BOOL WINAPI handle_interruption(DWORD event) {
    (void)event;
    on_interruption();
    mb_win_restore_terminal();
    return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

int mb_system_catch_interruptions(void (*clean_up)(void)) {
    on_interruption = clean_up;
    return SetConsoleCtrlHandler(handle_interruption, TRUE) ? 0 : mb_win_last_cause();
}

void mb_system_lock(void) {
    AcquireSRWLockExclusive(&lock);
}

void mb_system_unlock(void) {
    ReleaseSRWLockExclusive(&lock);
}
