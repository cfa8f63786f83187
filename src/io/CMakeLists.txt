find_path(METABALLS_STB stb_image.h PATH_SUFFIXES stb REQUIRED)

# The spacing leaves out strays, and this library must do without the main one.
add_library(metaballs_bulk OBJECT ../core/bulk.c)
mb_configure_target(metaballs_bulk)
target_compile_definitions(metaballs_bulk PRIVATE MB_PRIVATE_COPY)

add_library(metaballs_files ${MB_LIBRARY_TYPE}
  $<TARGET_OBJECTS:metaballs_common> $<TARGET_OBJECTS:metaballs_bulk>)
add_library(metaballs::files ALIAS metaballs_files)
mb_configure_target(metaballs_files)
mb_add_folders(metaballs_files . read)
set_target_properties(metaballs_files PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 1 EXPORT_NAME files)
target_compile_definitions(metaballs_files PRIVATE
  $<$<BOOL:${METABALLS_SHARED}>:MB_BUILDING_SHARED>)
target_include_directories(metaballs_files INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>)
target_include_directories(metaballs_files SYSTEM PRIVATE ${METABALLS_STB})
target_link_libraries(metaballs_files PRIVATE ${MB_FILE_DEPENDENCIES} Threads::Threads)
# stb is private to these files, so that it clashes with no host's copy, and is mostly unused.
if(NOT MSVC)
  set_source_files_properties(font.c image.c PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
endif()
