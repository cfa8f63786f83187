/* LeakSanitizer blames a driver that has been unloaded for its own globals, so none is. */
int dlclose(void *library);

__attribute__((visibility("default"))) int dlclose(void *library) {
    (void)library;
    return 0;
}
