/* LeakSanitizer blames a driver that has been unloaded for its own globals, so none is. */
int dlclose(void *library);

__attribute__((visibility("default"))) int dlclose(void *library) {
    (void)library;
    return 0;
}

/* Debian 12's validation layer and software driver leak a little of their own. The layer reports
 * any Vulkan object that we leak. */
__attribute__((visibility("default"))) const char *
leaks_to_ignore(void) __asm__("__lsan_default_suppressions");

const char *leaks_to_ignore(void) {
    return "leak:libVkLayer_khronos_validation.so\nleak:libvulkan_lvp.so";
}

__attribute__((visibility("default"))) const char *
leak_options(void) __asm__("__lsan_default_options");

const char *leak_options(void) {
    return "print_suppressions=0";
}
