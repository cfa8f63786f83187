#include "system/posix/posix.h"

bool mb_system_has_vulkan_loader(void) {
    return true;
}

#ifdef __APPLE__
const char mb_system_driver_advice[] = "install MoltenVK (brew install molten-vk)";
const char mb_system_ffmpeg_advice[] = "brew install ffmpeg";
#else
const char mb_system_driver_advice[] =
    "install your GPU's, or Mesa's software driver (mesa-vulkan-drivers)";
const char mb_system_ffmpeg_advice[] = "install the package ffmpeg";
#endif

const mb_system_font mb_system_fonts[] = {
    {"DejaVu Sans", "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"},
    {"DejaVu Sans", "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf"},
    {"DejaVu Sans", "/usr/share/fonts/TTF/DejaVuSans.ttf"},
    {"Liberation Sans", "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf"},
    {"Liberation Sans", "/usr/share/fonts/liberation-sans-fonts/LiberationSans-Regular.ttf"},
    {"Noto Sans", "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf"},
    {"Noto Sans", "/usr/share/fonts/noto/NotoSans-Regular.ttf"},
    {"Arial", "/System/Library/Fonts/Supplemental/Arial.ttf"},
    {NULL, NULL}};
