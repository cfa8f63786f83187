# Every installed file finds the others by a relative path, so that the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(own_folder $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
set(libraries metaballs)
set(file_headers document.h files.h legend.h mesh_files.h svg.h)
file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR}/src/include/metaballs CONFIGURE_DEPENDS
     src/include/metaballs/*.h)
if(METABALLS_FILES)
  list(APPEND libraries metaballs_files metaballs_document)
  # It needs the other two, which lie beside it.
  set_target_properties(metaballs_document PROPERTIES
    INSTALL_RPATH ${own_folder} BUILD_WITH_INSTALL_RPATH ${PROJECT_IS_TOP_LEVEL})
else()
  list(REMOVE_ITEM headers ${file_headers})
endif()
list(TRANSFORM headers PREPEND src/include/metaballs/)
install(TARGETS ${libraries} EXPORT metaballs INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/metaballs)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN *.py EXCLUDE)
install(DIRECTORY presets DESTINATION ${CMAKE_INSTALL_DATADIR}/metaballs)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

if(METABALLS_PROGRAM)
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  # One search path serves the build tree too. CMake would pad a separate one with an empty entry,
  # which loads libraries from whatever folder the program is run in.
  set_target_properties(metaballs_program PROPERTIES
    INSTALL_RPATH "${own_folder};${own_folder}/${to_libraries}"
    BUILD_WITH_INSTALL_RPATH ${PROJECT_IS_TOP_LEVEL})
  install(TARGETS metaballs_program)
endif()

if(TARGET metaballs_manual)
  install(FILES ${PROJECT_BINARY_DIR}/metaballs.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  set(data ${CMAKE_INSTALL_DATADIR})
  install(FILES ${PROJECT_BINARY_DIR}/metaballs.bash DESTINATION ${data}/bash-completion/completions
          RENAME metaballs)
  install(FILES ${PROJECT_BINARY_DIR}/metaballs.fish DESTINATION ${data}/fish/vendor_completions.d)
  # Under /usr, Debian's zsh searches only the second.
  foreach(folder site-functions vendor-completions)
    install(FILES ${PROJECT_BINARY_DIR}/metaballs.zsh DESTINATION ${data}/zsh/${folder}
            RENAME _metaballs)
  endforeach()
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/metaballs)
configure_file(cmake/metaballs-config.cmake.in package/metaballs-config.cmake @ONLY)
write_basic_package_version_file(package/metaballs-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(EXPORT metaballs NAMESPACE metaballs:: FILE metaballs-targets.cmake DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/package/metaballs-config.cmake
              ${PROJECT_BINARY_DIR}/package/metaballs-config-version.cmake cmake/dependencies.cmake
        DESTINATION ${package})

# Further arguments are the flags for what a static library needs. `requires` names other packages.
function(mb_install_pkg_config name library description)
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(JOIN ARGN " " more_flags)
  if(METABALLS_SHARED AND UNIX)
    # Lets a program run from a prefix that the loader does not search.
    set(more_flags "-Wl,-rpath,\${libdir}")
  elseif(METABALLS_SHARED)
    set(more_flags "")
  endif()
  configure_file(cmake/library.pc.in package/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${name}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

set(requires "")
mb_install_pkg_config(metaballs metaballs "${PROJECT_DESCRIPTION}" -lvulkan -lm
  ${CMAKE_THREAD_LIBS_INIT})
if(METABALLS_FILES)
  mb_install_pkg_config(metaballs-files metaballs_files "Readers and writers for metaballs"
    -lpng -ljansson -lexpat -lz -llz4 -lm)
  set(requires "metaballs-files metaballs")
  mb_install_pkg_config(metaballs-document metaballs_document
    "Opens files with the options of the metaballs program")
endif()

if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The metaballs developers")
  set(CPACK_PACKAGE_DESCRIPTION "A C library, a command-line tool and a viewer. They turn balls,
particles and molecules into pictures, videos, outlines and meshes.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "mesa-vulkan-drivers | vulkan-icd")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libvulkan-dev, pkgconf")
  include(CPack)
endif()
