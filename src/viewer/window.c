#include "viewer/window.h"

#include "program/basics.h"
#include "system/system.h"

static const char *glfw_problem(void) {
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

static uint32_t longest_side(VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    const VkPhysicalDeviceLimits *limits = &properties.limits;
    return MIN(MIN(limits->maxImageDimension2D, MB_MAX_SIDE),
               MIN(limits->maxFramebufferWidth, limits->maxFramebufferHeight));
}

static mb_status open_device(viewer_window *window, const char *device, mb_error *error) {
    mb_host *host = &window->host;
    TRY(mb_vulkan_status(
        glfwCreateWindowSurface(host->instance, window->handle, NULL, &window->surface),
        "draw to the window", error));
    TRY(mb_host_choose_device(host, device, window->surface, error));
    window->longest_side = longest_side(host->physical_device);
    const char *const swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    TRY(mb_create_device(host, &swapchain, 1, error));
    return mb_context_import(host, &window->context, error);
}

mb_status window_open(viewer_window *window, const uint32_t size[2], const char *device,
                      mb_error *error) {
    glfwInitHint(GLFW_COCOA_CHDIR_RESOURCES, GLFW_FALSE);
    if (!glfwInit())
        return FAIL(error, MB_ERROR_UNSUPPORTED,
                    "there is no display to open a window on (%s); "
                    "`metaballs render -o FILE.png` needs none",
                    glfw_problem());

    /* With no driver there are no extensions either, and that is the better message. */
    uint32_t count = 0;
    const char **extensions = glfwGetRequiredInstanceExtensions(&count);
    TRY(mb_create_instance(extensions, count, &window->host.instance, error));
    if (!extensions)
        return FAIL(error, MB_ERROR_UNSUPPORTED,
                    "no Vulkan driver can draw to this display; "
                    "`metaballs render -o FILE.png` needs none");

    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "metaballs");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "metaballs");
#ifdef GLFW_WAYLAND_APP_ID /* from GLFW 3.4 */
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "metaballs");
#endif
    window->handle = glfwCreateWindow((int)size[0], (int)size[1], "metaballs", NULL, NULL);
    if (!window->handle)
        return FAIL(error, MB_ERROR_UNSUPPORTED, "cannot open a window: %s", glfw_problem());
    return open_device(window, device, error);
}

void window_close(viewer_window *window) {
    mb_context_destroy(window->context);
    if (window->host.device) vkDestroyDevice(window->host.device, NULL);
    if (window->surface) vkDestroySurfaceKHR(window->host.instance, window->surface, NULL);
    mb_system_keep_gamepad_library();
    /* Some drivers leave hooks on the display, so it closes while they are still loaded. */
    glfwTerminate();
    if (window->host.instance) vkDestroyInstance(window->host.instance, NULL);
}

VkExtent2D window_pixels(const viewer_window *window) {
    int width = 0, height = 0;
    if (!glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED))
        glfwGetFramebufferSize(window->handle, &width, &height);
    return width > 0 && height > 0 ? (VkExtent2D){(uint32_t)width, (uint32_t)height}
                                   : (VkExtent2D){0, 0};
}

static GLFWmonitor *monitor_at(int x, int y) {
    int count = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        int left = 0, top = 0, width = 0, height = 0;
        glfwGetMonitorWorkarea(monitors[i], &left, &top, &width, &height);
        if (x >= left && x < left + width && y >= top && y < top + height) return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

void window_toggle_full_screen(viewer_window *window) {
    int *place = window->windowed;
    if (glfwGetWindowMonitor(window->handle)) {
        glfwSetWindowMonitor(window->handle, NULL, place[0], place[1], place[2], place[3], 0);
        return;
    }
    glfwGetWindowPos(window->handle, &place[0], &place[1]);
    glfwGetWindowSize(window->handle, &place[2], &place[3]);
    GLFWmonitor *monitor = monitor_at(place[0] + place[2] / 2, place[1] + place[3] / 2);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (mode)
        glfwSetWindowMonitor(window->handle, monitor, 0, 0, mode->width, mode->height,
                             mode->refreshRate);
}

int window_refresh_rate(void) {
    int count = 0, rate = 60;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode) rate = MAX(rate, mode->refreshRate);
    }
    return rate;
}
