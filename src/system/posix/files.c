#include "system/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

enum { MAX_LINKS = 40, MAX_ATTEMPTS = 100 };

const char *mb_system_reason(int cause) {
    return strerror(cause);
}

static mb_file_kind describe_file(int failed, const struct stat *file, mb_file_stamp *stamp) {
    if (stamp) *stamp = (mb_file_stamp){0};
    if (failed) return MB_FILE_MISSING;
    if (!S_ISREG(file->st_mode)) return S_ISFIFO(file->st_mode) ? MB_FILE_PIPE : MB_FILE_OTHER;
    if (stamp)
        *stamp = (mb_file_stamp){{(uint64_t)file->st_dev, file->st_ino},
                                 (uint64_t)file->st_size,
                                 (uint64_t)file->st_ctim.tv_sec * 1000000000 +
                                     (uint64_t)file->st_ctim.tv_nsec};
    return MB_FILE_REGULAR;
}

mb_file_kind mb_system_inspect(const char *path, mb_file_stamp *stamp) {
    struct stat file = {0};
    return describe_file(strcmp(path, "-") == 0 ? 0 : stat(path, &file), &file, stamp);
}

mb_file_kind mb_system_inspect_stream(FILE *stream, mb_file_stamp *stamp) {
    struct stat file;
    return describe_file(fstat(fileno(stream), &file), &file, stamp);
}

bool mb_system_exists(const char *path) {
    struct stat file;
    return lstat(path, &file) == 0;
}

int mb_open_stream(int descriptor, const char *mode, FILE **file) {
    if (descriptor < 0) return errno;
    *file = fdopen(descriptor, mode);
    if (*file) {
        (void)setvbuf(*file, NULL, _IONBF, 0);
        return 0;
    }
    const int cause = errno;
    close(descriptor);
    return cause;
}

static int duplicate(int descriptor) {
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

int mb_system_open(const char *path, FILE **file, uint64_t *size) {
    const int descriptor =
        strcmp(path, "-") == 0 ? duplicate(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    const bool seekable = descriptor >= 0 && fstat(descriptor, &status) == 0 &&
                          S_ISREG(status.st_mode) && lseek(descriptor, 0, SEEK_CUR) == 0;
    *size = seekable ? (uint64_t)status.st_size : MB_UNKNOWN_SIZE;
    return mb_open_stream(descriptor, "rb", file);
}

int mb_system_seek(FILE *file, uint64_t offset) {
    return fseeko(file, (off_t)offset, SEEK_SET) ? errno : 0;
}

int mb_system_make_absolute(char *path, size_t size) {
    if (*path == '/') return 0;
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder)) return errno;
    const size_t start = strlen(folder) + 1, length = strlen(path);
    if (start + length >= size) return ENAMETOOLONG;
    memmove(path + start, path, length + 1);
    memcpy(path, folder, start - 1);
    path[start - 1] = '/';
    return 0;
}

/* Not tmpfile, which ignores TMPDIR. */
int mb_system_create_scratch(FILE **file) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/metaballs-XXXXXX", folder && *folder ? folder : "/tmp");
    const int descriptor = mkstemp(path);
    if (descriptor < 0) return errno;
    unlink(path);
    (void)fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return mb_open_stream(descriptor, "w+b", file);
}

/* `name` in the folder of `path`. It starts with "/" or "./", so no program takes it for an option
 * or a protocol. */
static char *beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    const int folder = slash ? (int)(slash + 1 - path) : 0;
    const size_t size = (size_t)folder + strlen(name) + 3;
    char *joined = malloc(size);
    if (joined)
        (void)snprintf(joined, size, "%s%.*s%s", *path == '/' ? "" : "./", folder, path, name);
    return joined;
}

static bool names_descriptor(const char *path) {
    return strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/self/fd/", 14) == 0;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static int follow_links(const char *path, char **target) {
    *target = strdup(path);
    for (int i = 0; *target && i < MAX_LINKS; i++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(*target, link, sizeof link - 1);
        if (length < 0 || names_descriptor(*target)) return 0;
        link[length] = 0;
        char *next = link[0] == '/' ? strdup(link) : beside(*target, link);
        free(*target);
        *target = next;
    }
    return *target ? ELOOP : ENOMEM;
}

/* Not mkstemp: its file is private, and the umask cannot be read safely among threads. */
static int create_temporary(mb_new_file *created, const struct stat *older) {
    const mode_t mode = older ? older->st_mode & 0777 : 0666;
    int descriptor = -1;
    for (int i = 0; descriptor < 0; i++) {
        char name[64];
        (void)snprintf(name, sizeof name, ".metaballs-%ld-%ld", (long)getpid(),
                       mb_now().tv_nsec + i);
        free(created->temporary);
        created->temporary = beside(created->target, name);
        if (!created->temporary) return ENOMEM;
        descriptor = open(created->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor < 0 && (errno != EEXIST || i == MAX_ATTEMPTS)) return errno;
    }
    if (older) {
        /* Only the superuser may give a file away, and some file systems have no modes. */
        if (fchown(descriptor, older->st_uid, older->st_gid) != 0)
            (void)!fchown(descriptor, (uid_t)-1, older->st_gid);
        (void)fchmod(descriptor, mode);
    }
    const int cause = mb_open_stream(descriptor, "wb", &created->file);
    if (cause) unlink(created->temporary);
    return cause;
}

int mb_system_create(const char *path, mb_new_file *created) {
    *created = (mb_new_file){0};
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return mb_open_stream(duplicate(STDOUT_FILENO), "wb", &created->file);

    struct stat older;
    const bool exists = stat(path, &older) == 0;
    if (!exists && (errno != ENOENT || !*path)) return errno;
    const int cause = follow_links(path, &created->target);
    if (cause) return cause;
    if (exists && (!S_ISREG(older.st_mode) || names_descriptor(created->target))) {
        free(created->target);
        created->target = NULL;
        return mb_open_stream(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), "wb", &created->file);
    }
    /* Renaming would replace a read-only file without a word. */
    if (exists && access(path, W_OK) != 0) return errno;
    return create_temporary(created, exists ? &older : NULL);
}

int mb_system_replace(const char *temporary, const char *target) {
    return rename(temporary, target) ? errno : 0;
}

void mb_system_remove(const char *path) {
    unlink(path);
}
