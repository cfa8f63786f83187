/* Does to the viewer what Windows' desktop would, since Wine heeds no X client in this.
 * Its words are `resize WIDTH HEIGHT`, `minimise` or `restore`. */
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* The inside goes to the screen's corner, so that it may fill the screen. */
static BOOL resize(HWND window, int width, int height) {
    RECT outer = {0, 0, width, height};
    return AdjustWindowRect(&outer, (DWORD)GetWindowLongA(window, GWL_STYLE), FALSE) &&
           SetWindowPos(window, NULL, outer.left, outer.top, outer.right - outer.left,
                        outer.bottom - outer.top, SWP_NOSENDCHANGING);
}

int main(int argc, char **argv) {
    HWND window = FindWindowA("GLFW30", NULL);
    if (argc < 2 || !window) return 1;
    if (argc == 4) return !resize(window, atoi(argv[2]), atoi(argv[3]));
    ShowWindow(window, strcmp(argv[1], "minimise") == 0 ? SW_MINIMIZE : SW_RESTORE);
    return 0;
}
