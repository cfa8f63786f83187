/* What a sanitized program needs to get along with the drivers and the validation layer. */
#include <stddef.h>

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
    return "leak:libVkLayer_khronos_validation.so\nleak:libvulkan_lvp.so\nleak:libLLVM";
}

__attribute__((visibility("default"))) const char *
leak_options(void) __asm__("__lsan_default_options");

const char *leak_options(void) {
    return "print_suppressions=0";
}

#ifdef __SANITIZE_ADDRESS__
/* The driver's compiler and the layer are C++, and spend a third of the tests' time in the
 * sanitizer's heap. We have no C++, so `new` and `delete` can go straight to the C library's. */
void *plain_malloc(size_t size) __asm__("__libc_malloc");
void *plain_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");
void plain_free(void *block) __asm__("__libc_free");

#define EXPORTED __attribute__((visibility("default")))
#define NEW(name, symbol)                                                                          \
    EXPORTED void *name(size_t size) __asm__(symbol);                                              \
    void *name(size_t size) {                                                                      \
        return plain_malloc(size);                                                                 \
    }
#define ALIGNED_NEW(name, symbol)                                                                  \
    EXPORTED void *name(size_t size, size_t alignment) __asm__(symbol);                            \
    void *name(size_t size, size_t alignment) {                                                    \
        return plain_memalign(alignment, size);                                                    \
    }
#define DELETE(name, symbol)                                                                       \
    EXPORTED void name(void *block) __asm__(symbol);                                               \
    void name(void *block) {                                                                       \
        plain_free(block);                                                                         \
    }

/* The symbols' endings stand for further arguments: nothrow, a size and an alignment. */
#define OPERATORS(name, new, delete)                                                               \
    NEW(new_##name, new)                                                                           \
    NEW(nothrow_new_##name, new "RKSt9nothrow_t")                                                  \
    ALIGNED_NEW(aligned_new_##name, new "St11align_val_t")                                         \
    ALIGNED_NEW(aligned_nothrow_new_##name, new "St11align_val_tRKSt9nothrow_t")                   \
    DELETE(delete_##name, delete)                                                                  \
    DELETE(sized_delete_##name, delete "m")                                                        \
    DELETE(aligned_delete_##name, delete "St11align_val_t")                                        \
    DELETE(sized_aligned_delete_##name, delete "mSt11align_val_t")

OPERATORS(object, "_Znwm", "_ZdlPv")
OPERATORS(array, "_Znam", "_ZdaPv")
#endif
