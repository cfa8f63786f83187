# Builds the dependencies for Windows, as static libraries, from Debian's sources in SOURCES.
# Four of them are listed here file by file: their own builds spend longer probing than compiling.
cmake_minimum_required(VERSION 3.21)
project(metaballs_dependencies C)
foreach(name expat glfw3 jansson libpng lz4)
  file(GLOB ${name} ${SOURCES}/${name}*)
endforeach()
include_directories(${PROJECT_BINARY_DIR})

add_library(expat ${expat}/expat/lib/xmlparse.c ${expat}/expat/lib/xmlrole.c ${expat}/expat/lib/xmltok.c)
file(CONFIGURE OUTPUT expat_config.h CONTENT "")
target_compile_definitions(expat PRIVATE XML_NS XML_DTD XML_GE=1 XML_CONTEXT_BYTES=1024 BYTEORDER=1234)
install(FILES ${expat}/expat/lib/expat.h ${expat}/expat/lib/expat_external.h TYPE INCLUDE)

file(GLOB sources ${jansson}/src/*.c)
add_library(jansson ${sources})
set(json_inline inline)
foreach(feature long_long localeconv atomic_builtins sync_builtins)
  set(json_have_${feature} 1)
endforeach()
configure_file(${jansson}/src/jansson_config.h.in jansson_config.h)
file(CONFIGURE OUTPUT jansson_private_config.h CONTENT "")
target_compile_definitions(jansson PRIVATE
  HAVE_STDINT_H HAVE_LOCALE_H HAVE_ATOMIC_BUILTINS USE_WINDOWS_CRYPTOAPI)
install(FILES ${jansson}/src/jansson.h ${PROJECT_BINARY_DIR}/jansson_config.h TYPE INCLUDE)

file(GLOB sources ${libpng}/png*.c)
list(FILTER sources EXCLUDE REGEX "pngtest\\.c$")
add_library(png ${sources})
configure_file(${libpng}/scripts/pnglibconf.h.prebuilt pnglibconf.h COPYONLY)
install(FILES ${libpng}/png.h ${libpng}/pngconf.h ${PROJECT_BINARY_DIR}/pnglibconf.h TYPE INCLUDE)

add_library(lz4 ${lz4}/lib/lz4.c)
install(FILES ${lz4}/lib/lz4.h TYPE INCLUDE)
install(TARGETS expat jansson png lz4)

foreach(part EXAMPLES TESTS DOCS)
  set(GLFW_BUILD_${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory(${glfw3} glfw)

# These are the same on every system.
install(DIRECTORY /usr/include/cglm /usr/include/stb /usr/include/vulkan /usr/include/vk_video
        TYPE INCLUDE)

# An import library that loads Vulkan at the first call, with the names that Debian's loader exports.
execute_process(COMMAND pkg-config --variable=libdir vulkan OUTPUT_VARIABLE folder
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND nm -D ${folder}/libvulkan.so OUTPUT_VARIABLE names COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "vk[A-Za-z0-9]+\n" names "${names}")
file(WRITE ${PROJECT_BINARY_DIR}/vulkan.def "LIBRARY vulkan-1.dll\nEXPORTS\n" ${names})
add_custom_target(vulkan ALL ${CMAKE_DLLTOOL} --input-def vulkan.def --output-delaylib libvulkan-1.a)
install(FILES ${PROJECT_BINARY_DIR}/libvulkan-1.a TYPE LIB)

# The licences of all that ends up inside the DLLs and the program.
function(install_licence name file)
  file(REAL_PATH ${file} file)
  install(FILES ${file} DESTINATION licenses RENAME ${name}.txt)
endfunction()
install_licence(expat ${expat}/expat/COPYING)
install_licence(glfw ${glfw3}/LICENSE.md)
install_licence(jansson ${jansson}/LICENSE)
install_licence(libpng ${libpng}/LICENSE)
install_licence(lz4 ${lz4}/lib/LICENSE)
install_licence(cglm /usr/share/doc/libcglm-dev/copyright)
install_licence(mingw-w64 /usr/share/doc/mingw-w64-common/copyright)
install_licence(stb /usr/share/doc/libstb-dev/copyright)
install_licence(zlib /usr/share/doc/libz-mingw-w64-dev/copyright)
