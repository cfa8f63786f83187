# Builds the examples against an installed metaballs: cmake -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.21)
project(metaballs_examples C)
if(NOT TARGET metaballs::metaballs)
  find_package(metaballs 0.2 REQUIRED)
endif()
find_package(Vulkan REQUIRED)

foreach(name first geometry host)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE metaballs::metaballs $<$<BOOL:${UNIX}>:m>)
endforeach()

if(TARGET metaballs::document)
  add_executable(open open.c)
  target_link_libraries(open PRIVATE metaballs::document)
endif()

find_package(glfw3 QUIET)
find_package(OpenGL QUIET)
if(TARGET glfw AND TARGET OpenGL::GL)
  add_executable(game game.c)
  target_link_libraries(game PRIVATE metaballs::metaballs glfw OpenGL::GL $<$<BOOL:${UNIX}>:m>)
endif()

add_custom_command(OUTPUT host.comp.inc DEPENDS host.comp VERBATIM
  COMMAND Vulkan::glslc -mfmt=c ${CMAKE_CURRENT_SOURCE_DIR}/host.comp -o host.comp.inc)
target_sources(host PRIVATE host.comp.inc)
target_include_directories(host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(host PRIVATE Vulkan::Vulkan)
