add_executable(metaballs_program $<TARGET_OBJECTS:metaballs_common>)
mb_configure_target(metaballs_program)
mb_add_folders(metaballs_program . ../program)
set_target_properties(metaballs_program PROPERTIES OUTPUT_NAME metaballs)
target_link_libraries(metaballs_program PRIVATE
  metaballs::document metaballs::jansson Threads::Threads)
if(MSVC)
  mb_find_library(getopt)
  target_link_libraries(metaballs_program PRIVATE metaballs::getopt)
endif()

if(METABALLS_VIEWER)
  target_compile_definitions(metaballs_program PRIVATE METABALLS_VIEWER)
  add_subdirectory(../viewer ${PROJECT_BINARY_DIR}/src/viewer)
  mb_load_vulkan_late(metaballs_program)
endif()

# The manual page and the completions are for Unix, and are written by a program that must run here.
if(WIN32 OR CMAKE_CROSSCOMPILING)
  return()
endif()
add_executable(metaballs_manual manual/main.c manual/completion.c help.c request.c ../program/basics.c
  ../program/console.c $<TARGET_OBJECTS:metaballs_common>)
mb_configure_target(metaballs_manual)
set_target_properties(metaballs_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(metaballs_manual PRIVATE MB_VERSION="${PROJECT_VERSION}")
target_link_libraries(metaballs_manual PRIVATE metaballs::document Threads::Threads)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/metaballs.1
  COMMAND metaballs_manual > ${PROJECT_BINARY_DIR}/metaballs.1
  DEPENDS metaballs_manual COMMENT "Writing the manual page" VERBATIM)
foreach(shell bash zsh fish)
  list(APPEND completions ${PROJECT_BINARY_DIR}/metaballs.${shell})
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/metaballs.${shell}
    COMMAND metaballs_manual ${shell} > ${PROJECT_BINARY_DIR}/metaballs.${shell}
    DEPENDS metaballs_manual COMMENT "Writing the completion for ${shell}" VERBATIM)
endforeach()
add_custom_target(metaballs_manual_page ALL DEPENDS ${PROJECT_BINARY_DIR}/metaballs.1 ${completions})
