set(system system/$<IF:$<PLATFORM_ID:Windows>,windows,posix>.c)

# Each library and program takes its own hidden copy of these.
add_library(metaballs_common OBJECT core/error.c ${system})
mb_configure_target(metaballs_common)

# The unit tests link these objects, to reach what the library hides.
add_library(metaballs_objects OBJECT ${system})
mb_configure_target(metaballs_objects)
mb_add_folders(metaballs_objects core geom gpu passes/field passes/motion passes/surface passes/picture passes/rays passes/mesh engine)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.comp)
mb_embed_shaders(metaballs_objects ${shaders})
target_include_directories(metaballs_objects PRIVATE ${PROJECT_SOURCE_DIR}/shaders)
target_compile_definitions(metaballs_objects PRIVATE MB_VERSION="${PROJECT_VERSION}"
  $<$<BOOL:${METABALLS_SHARED}>:MB_BUILDING_SHARED>)
target_link_libraries(metaballs_objects PRIVATE Vulkan::Vulkan Threads::Threads)

add_library(metaballs ${MB_LIBRARY_TYPE} $<TARGET_OBJECTS:metaballs_objects>)
add_library(metaballs::metaballs ALIAS metaballs)
mb_configure_target(metaballs)
set_target_properties(metaballs PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)
target_include_directories(metaballs INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(metaballs PRIVATE Vulkan::Vulkan Threads::Threads)
mb_load_vulkan_late(metaballs)

if(METABALLS_FILES)
  add_subdirectory(io)
  add_subdirectory(document)
endif()
if(METABALLS_PROGRAM)
  add_subdirectory(cli)
endif()
if(METABALLS_WHEEL)
  add_subdirectory(python)
endif()
