/* Output files appear whole or not at all. */
#include "io/scratch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static mb_output *begin(const char *path, const char *text) {
    mb_output *output = NULL;
    assert_ok(mb_output_create(path, &output, &error));
    mb_output_text(output, text);
    return output;
}

static mode_t mode_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void the_older_file_stays_until_commit(void **state) {
    (void)state;
    put("out", "old");
    mb_output_discard(begin("out", "dropped"));
    mb_output *output = begin("out", "new ");
    mb_output_integer(output, UINT64_MAX);
    assert_string_equal(content("out"), "old");
    assert_ok(mb_output_commit(output, &error));
    assert_string_equal(content("out"), "new 18446744073709551615");
    assert_int_equal(sweep(".", false), 1);
}

static void another_program_may_write_it(void **state) {
    (void)state;
    mb_output *output = begin("-a:b.mp4", "");
    assert_memory_equal(mb_output_temporary_path(output), "./", 2);
    put(mb_output_temporary_path(output), "video");
    assert_ok(mb_output_commit(output, &error));
    assert_string_equal(content("-a:b.mp4"), "video");
}

static void permissions_are_the_older_files_or_the_umasks(void **state) {
    (void)state;
    umask(027);
    assert_ok(mb_output_commit(begin("out", ""), &error));
    assert_int_equal(mode_of("out") & 0777, 0640);
    assert_int_equal(chmod("out", 0606), 0);
    assert_ok(mb_output_commit(begin("out", ""), &error));
    assert_int_equal(mode_of("out") & 0777, 0606);
}

static void links_are_followed(void **state) {
    (void)state;
    assert_int_equal(symlink("second", "first") | symlink("target", "second"), 0);
    assert_ok(mb_output_commit(begin("first", "made"), &error));
    assert_ok(mb_output_commit(begin("first", "replaced"), &error));
    assert_string_equal(content("target"), "replaced");
    assert_true(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("second")));
}

static void bad_places_fail_at_once(void **state) {
    (void)state;
    assert_int_equal(symlink("loop", "loop"), 0);
    const char *paths[] = {"missing/out.png", ".", "loop", ""};
    for (size_t i = 0; i < MB_LENGTH(paths); i++) {
        mb_output *output;
        mb_error error;
        assert_int_equal(mb_output_create(paths[i], &output, &error), MB_ERROR_FILE);
        assert_contains(error.message, paths[i]);
    }
    assert_int_equal(sweep(".", false), 1);
}

static void a_full_disk_leaves_the_older_file(void **state) {
    (void)state;
    put("out", "old");
    mb_output *output = begin("out", "more than eight bytes");
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, limit.rlim_max}), 0);
    const mb_status status = mb_output_commit(output, NULL);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_int_equal(status, MB_ERROR_FILE);
    assert_string_equal(content("out"), "old");
    assert_int_equal(sweep(".", false), 1);
}

static void a_pipe_is_written_directly(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    const int end = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_ok(mb_output_commit(begin("pipe", "through"), &error));
    char text[16] = "";
    assert_int_equal(read(end, text, sizeof text - 1), 7);
    assert_string_equal(text, "through");

    mb_output *output = begin("pipe", "unread");
    assert_null(mb_output_temporary_path(output));
    close(end);
    (void)signal(SIGPIPE, SIG_IGN);
    mb_error error;
    assert_int_equal(mb_output_commit(output, &error), MB_ERROR_FILE);
    assert_contains(error.message, "Broken pipe");
    assert_true(S_ISFIFO(mode_of("pipe")));
}

/* As in `-o /dev/fd/3 3>>log`. */
static void a_redirected_descriptor_is_not_replaced(void **state) {
    (void)state;
    put("log", "first ");
    const int descriptor = open("log", O_WRONLY | O_APPEND);
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    assert_ok(mb_output_commit(begin(path, "second"), &error));
    close(descriptor);
    assert_string_equal(content("log"), "first second");
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(the_older_file_stays_until_commit),
                                       scratch_test(another_program_may_write_it),
                                       scratch_test(permissions_are_the_older_files_or_the_umasks),
                                       scratch_test(links_are_followed),
                                       scratch_test(bad_places_fail_at_once),
                                       scratch_test(a_full_disk_leaves_the_older_file),
                                       scratch_test(a_pipe_is_written_directly),
                                       scratch_test(a_redirected_descriptor_is_not_replaced)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
