# The main library hides the camera's axes, so this one takes its own copy.
add_library(metaballs_document ${MB_LIBRARY_TYPE} ../core/camera.c $<TARGET_OBJECTS:metaballs_common>)
add_library(metaballs::document ALIAS metaballs_document)
mb_configure_target(metaballs_document)
mb_add_folders(metaballs_document .)
get_target_property(soversion metaballs SOVERSION)
set_target_properties(metaballs_document PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${soversion} EXPORT_NAME document)
target_compile_definitions(metaballs_document PRIVATE
  $<$<BOOL:${METABALLS_SHARED}>:MB_BUILDING_SHARED>)
target_link_libraries(metaballs_document PUBLIC metaballs::files metaballs::metaballs
  PRIVATE Threads::Threads)

# In the order of the viewer's number keys.
foreach(preset blobs dam-break lava-lamp fountain mercury)
  set(file ${PROJECT_SOURCE_DIR}/presets/${preset}.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes ${bytes})
  string(APPEND names "\"${preset}\", ")
  string(APPEND texts "    (const unsigned char[]){${bytes}0},\n")
endforeach()
configure_file(presets.c.in presets.c @ONLY)
target_sources(metaballs_document PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/presets.c)
