find_package(glfw3 3.3 REQUIRED)
find_path(METABALLS_CGLM_INCLUDE cglm/cglm.h REQUIRED)

# A target of its own, since a generated file's rule is only seen in the folder that made it.
add_library(metaballs_viewer OBJECT)
mb_configure_target(metaballs_viewer)
mb_add_folders(metaballs_viewer .)
mb_embed_shaders(metaballs_viewer ${PROJECT_SOURCE_DIR}/shaders/viewer/rectangle.vert
                 ${PROJECT_SOURCE_DIR}/shaders/viewer/fill.frag)
target_include_directories(metaballs_viewer PRIVATE ${PROJECT_SOURCE_DIR}/shaders)
target_include_directories(metaballs_viewer SYSTEM PRIVATE ${METABALLS_CGLM_INCLUDE})
target_compile_definitions(metaballs_viewer PRIVATE GLFW_INCLUDE_VULKAN GLFW_INCLUDE_NONE)
target_link_libraries(metaballs_viewer PUBLIC glfw Vulkan::Vulkan)

target_link_libraries(metaballs_program PRIVATE metaballs_viewer)
