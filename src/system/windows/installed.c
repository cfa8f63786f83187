#include "system/windows/win32.h"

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
