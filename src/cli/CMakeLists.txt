find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_path(METABALLS_CGLM_INCLUDE cglm/cglm.h REQUIRED)

add_executable(metaballs_program ../core/parallel.c ../core/system.c ../core/camera.c $<TARGET_OBJECTS:metaballs_error>)
mb_configure_target(metaballs_program)
mb_add_folders(metaballs_program . ../app)
set_target_properties(metaballs_program PROPERTIES OUTPUT_NAME metaballs)
target_include_directories(metaballs_program SYSTEM PRIVATE ${METABALLS_CGLM_INCLUDE})
target_link_libraries(metaballs_program PRIVATE
  metaballs::metaballs metaballs::files PkgConfig::JANSSON Threads::Threads)

if(METABALLS_VIEWER)
  target_compile_definitions(metaballs_program PRIVATE METABALLS_VIEWER)
  add_subdirectory(../viewer ${PROJECT_BINARY_DIR}/src/viewer)
endif()

add_executable(metaballs_manual manual/main.c help.c ../app/options.c ../app/values.c
  ../app/palette.c $<TARGET_OBJECTS:metaballs_error>)
mb_configure_target(metaballs_manual)
set_target_properties(metaballs_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(metaballs_manual PRIVATE MB_VERSION="${PROJECT_VERSION}")
target_link_libraries(metaballs_manual PRIVATE metaballs::files)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/metaballs.1
  COMMAND metaballs_manual > ${PROJECT_BINARY_DIR}/metaballs.1
  DEPENDS metaballs_manual COMMENT "Writing the manual page" VERBATIM)
add_custom_target(metaballs_manual_page ALL DEPENDS ${PROJECT_BINARY_DIR}/metaballs.1)
