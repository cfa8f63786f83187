/* A context for GPU tests. It runs under the validation layer, with synchronization validation,
 * and any message from the layer fails the test that caused it. On a software driver, fresh memory
 * holds garbage.
 *
 * METABALLS_TEST_DEVICE names the device; METABALLS_TEST_VALIDATION=0 goes without the layer.
 * METABALLS_TEST_TUNING=gpu runs a software driver with the tuning meant for GPUs, and
 * METABALLS_TEST_BUFFERS=blocks with storage blocks in place of texel views. */
#ifndef TESTS_GPU_FIXTURE_H
#define TESTS_GPU_FIXTURE_H

#include "support/testing.h"

#include <metaballs/embed.h>

typedef struct test_device {
    mb_host host;
    mb_context *context;
    VkDebugUtilsMessengerEXT messenger;
    bool validates;
    int messages;
    bool expects_messages; /* keeps them off the log */
} test_device;

/* The group's setup and teardown. Each test's state is then the test_device. */
int open_test_device(void **state);
int close_test_device(void **state);
int check_no_messages(void **state);

#define device_test(function) cmocka_unit_test_teardown(function, check_no_messages)
#define run_device_tests(tests) cmocka_run_group_tests(tests, open_test_device, close_test_device)

/* A scene on the test's context. `field` may be NULL. */
mb_scene *make_scene(void **state, const mb_ball *balls, size_t count, const mb_field *field);

#endif
