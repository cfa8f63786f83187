/* Makes our calls to malloc and to Vulkan fail on demand. The linker's --wrap sends them here, so
 * the product has no hooks, and what drivers and other libraries call is left alone. */
#ifndef TESTS_GPU_FAULTS_H
#define TESTS_GPU_FAULTS_H

#include <stdbool.h>

typedef enum call_kind {
    CALL_HOST_MEMORY,   /* fails with NULL */
    CALL_VULKAN_OBJECT, /* makes, binds or maps something; fails for lack of device memory */
    CALL_DEVICE_MEMORY, /* vkAllocateMemory, which is a CALL_VULKAN_OBJECT too */
    CALL_COMMANDS,      /* resets, begins, ends, submits or waits; fails for lack of host memory */
    CALL_QUEUE,         /* submits or waits; loses the device until the next fail_call */
    CALL_KINDS
} call_kind;

/* Starts counting afresh. The call of that kind with this index will fail; -1 fails none. */
void fail_call(call_kind kind, int index);

bool has_failed_a_call(void);
int count_calls(call_kind kind);

#endif
