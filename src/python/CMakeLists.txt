# What a wheel holds beside the Python files. pyproject.toml asks for it.
find_package(Python REQUIRED COMPONENTS Interpreter)

# All three libraries in one file, which then needs no search path.
add_library(metaballs_python MODULE $<TARGET_OBJECTS:metaballs_objects> $<TARGET_OBJECTS:metaballs_files>
  $<FILTER:$<TARGET_OBJECTS:metaballs_document>,EXCLUDE,core/camera>)
mb_configure_target(metaballs_python)
set_target_properties(metaballs_python PROPERTIES
  OUTPUT_NAME metaballs PREFIX "" SUFFIX .native LINKER_LANGUAGE C
  WINDOWS_EXPORT_ALL_SYMBOLS ON) # objects meant for static libraries mark none for export
if(APPLE) # The Vulkan SDK's loader lies where the system does not look.
  set_target_properties(metaballs_python metaballs_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
target_link_options(metaballs_python PRIVATE $<$<BOOL:${MINGW}>:-Wl,--export-all-symbols>)
target_link_libraries(metaballs_python PRIVATE metaballs::document)
mb_load_vulkan_late(metaballs_python)

file(GLOB headers CONFIGURE_DEPENDS ../include/metaballs/*.h)
add_custom_command(OUTPUT _declarations.py
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/declare.py _declarations.py
  DEPENDS declare.py ${headers} COMMENT "Declaring the libraries to cffi" VERBATIM)
add_custom_target(metaballs_declarations ALL DEPENDS _declarations.py)

install(TARGETS metaballs_python LIBRARY DESTINATION metaballs)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_declarations.py DESTINATION metaballs)
install(TARGETS metaballs_program RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
