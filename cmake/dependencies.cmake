# What the file library needs. It is installed too, for those who link to the static libraries.

# Gives the target metaballs::NAME for a library that CMake has no module for. Debian, Homebrew and
# vcpkg agree on its files, but not on a package file. Further arguments are its debug names.
function(mb_find_library name)
  find_path(METABALLS_${name}_INCLUDE ${name}.h REQUIRED)
  find_library(METABALLS_${name}_LIBRARY NAMES ${name} ${ARGN} NAMES_PER_DIR REQUIRED)
  if(NOT TARGET metaballs::${name})
    add_library(metaballs::${name} UNKNOWN IMPORTED)
    set_target_properties(metaballs::${name} PROPERTIES
      IMPORTED_LOCATION ${METABALLS_${name}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${METABALLS_${name}_INCLUDE})
  endif()
endfunction()

find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
mb_find_library(jansson jansson_d)
mb_find_library(lz4 lz4d)
set(MB_FILE_DEPENDENCIES PNG::PNG ZLIB::ZLIB EXPAT::EXPAT metaballs::jansson metaballs::lz4)
