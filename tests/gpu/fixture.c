#include "gpu/fixture.h"

#include "engine/scene.h"
#include "gpu/harsh.h"

#include <stdlib.h>
#include <string.h>

static bool is_set_to(const char *variable, const char *value) {
    const char *found = getenv(variable);
    return found && strcmp(found, value) == 0;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL
count_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
              const VkDebugUtilsMessengerCallbackDataEXT *message, void *user) {
    (void)severity, (void)type;
    test_device *device = user;
    device->messages++;
    if (!device->expects_messages) print_error("%s\n", message->pMessage);
    return VK_FALSE;
}

static void create_instance(test_device *device) {
    const bool validates = device->validates;
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const VkValidationFeatureEnableEXT synchronization =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                              .enabledValidationFeatureCount = 1,
                                              .pEnabledValidationFeatures = &synchronization};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pNext = validates ? &features : NULL,
                                       .pApplicationInfo = &application,
                                       .enabledLayerCount = validates,
                                       .ppEnabledLayerNames = &layer,
                                       .enabledExtensionCount = validates ? 2 : 1,
                                       .ppEnabledExtensionNames = extensions};
    assert_int_equal(vkCreateInstance(&info, NULL, &device->host.instance), VK_SUCCESS);

    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = count_message,
        .pUserData = device};
    PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(device->host.instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    assert_int_equal(create(device->host.instance, &messenger, NULL, &device->messenger),
                     VK_SUCCESS);
}

int open_test_device(void **state) {
    static test_device device;
    device = (test_device){.validates = !is_set_to("METABALLS_TEST_VALIDATION", "0")};
    *state = &device;
    create_instance(&device);
    assert_ok(mb_host_choose_device(&device.host, getenv("METABALLS_TEST_DEVICE"), VK_NULL_HANDLE,
                                    &error));
    assert_ok(mb_create_device(&device.host, NULL, 0, &error));
    assert_ok(mb_context_import(&device.host, &device.context, &error));
    /* Only there can all memory be mapped. */
    fills_fresh_memory = mb_context_device(device.context).type == MB_DEVICE_SOFTWARE;
    mb_gpu *gpu = &device.context->gpu;
    gpu->driver.uses_storage_blocks |= is_set_to("METABALLS_TEST_BUFFERS", "blocks");
    const bool as_gpu = is_set_to("METABALLS_TEST_TUNING", "gpu") || !gpu->driver.is_software;
    gpu->tuning = (as_gpu ? mb_gpu_tuning : mb_software_tuning)(&gpu->driver);
    return 0;
}

int check_no_messages(void **state) {
    test_device *device = *state;
    const int messages = device->messages;
    device->messages = 0;
    return messages;
}

int close_test_device(void **state) {
    test_device *device = *state;
    mb_context_destroy(device->context);
    vkDestroyDevice(device->host.device, NULL);
    PFN_vkDestroyDebugUtilsMessengerEXT destroy =
        (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            device->host.instance, "vkDestroyDebugUtilsMessengerEXT");
    destroy(device->host.instance, device->messenger, NULL);
    vkDestroyInstance(device->host.instance, NULL);
    /* cmocka ignores a failed group teardown, and the layer reports leaked objects only now. */
    if (device->messages) exit(EXIT_FAILURE);
    return 0;
}

mb_scene *make_scene(void **state, const mb_ball *balls, size_t count, const mb_field *field) {
    const test_device *device = *state;
    mb_scene *scene = NULL;
    assert_ok(mb_scene_create(device->context, balls, count, &scene, &error));
    if (field) assert_ok(mb_scene_set_field(scene, field, &error));
    return scene;
}
