find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# The double-precision oracle and the helpers that the C tests share.
add_library(test_support OBJECT)
mb_configure_target(test_support)
mb_add_folders(test_support reference support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shaders)
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA Vulkan::Vulkan)

# Each FOLDER/test_NAME.c is a cmocka program and a test called FOLDER_NAME, labelled FOLDER.
function(mb_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/test_*.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    string(REPLACE test_ ${folder}_ name ${name})
    add_executable(${name} ${source})
    mb_configure_target(${name})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE test_support ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS ${folder})
  endforeach()
endfunction()

mb_add_tests(unit metaballs_objects)
# The files in gpu/ that are not tests serve them all.
file(GLOB fixtures CONFIGURE_DEPENDS gpu/*.c)
list(FILTER fixtures EXCLUDE REGEX "/test_[^/]*$")
add_library(test_fixtures OBJECT ${fixtures})
mb_configure_target(test_fixtures)
target_link_libraries(test_fixtures PRIVATE test_support)

file(STRINGS gpu/faults.c wraps REGEX "^[A-Z]+\\([a-zA-Z]+,")
list(TRANSFORM wraps REPLACE "^[A-Z]+\\(([a-zA-Z]+),.*" "-Wl,--wrap=\\1")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS gpu/faults.c)
target_link_libraries(test_fixtures INTERFACE ${wraps} ${CMAKE_DL_LIBS} Threads::Threads)
mb_add_tests(gpu test_fixtures metaballs_objects)

foreach(name contours copy embedding indexes queries)
  add_executable(bench_${name} bench/${name}.c)
  mb_configure_target(bench_${name})
  set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(bench_${name} PRIVATE test_support test_fixtures metaballs_objects)
endforeach()

if(METABALLS_FILES)
  mb_add_tests(io metaballs_files)
  mb_add_tests(document metaballs_document)
  target_compile_definitions(document_document PRIVATE
    METABALLS_SCENE="${PROJECT_SOURCE_DIR}/docs/examples/ring.json")
endif()
if(TARGET metaballs_viewer)
  mb_add_tests(window metaballs)
  target_sources(window_steering PRIVATE ../src/viewer/steering.c)
  target_include_directories(window_steering SYSTEM PRIVATE ${METABALLS_CGLM_INCLUDE})
endif()

# The fixture turns the layer on for the GPU tests; this does for programs that know nothing of it.
set(validation VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
  "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:\
VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT")
set(METABALLS_TESTED_RELEASE "" CACHE PATH "A plain build, for the tests of installing and of limits")
set(METABALLS_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, numpy and Pillow")

# Each FOLDER/test_NAME.py is a test called FOLDER_NAME too. Further arguments are its environment.
function(mb_add_python_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    string(REPLACE test_ ${folder}_ name ${name})
    add_test(NAME ${name}
      COMMAND ${METABALLS_PYTHON} -B -m pytest -q -p no:cacheprovider ${source}
              --basetemp ${CMAKE_CURRENT_BINARY_DIR}/${name}.files)
    set_tests_properties(${name} PROPERTIES LABELS ${folder} ENVIRONMENT "${validation};${ARGN}")
  endforeach()
endfunction()

if(METABALLS_PROGRAM)
  # A copy of the program without its window, from its own objects, in which `wraps` are replaced.
  function(mb_add_program_copy name wraps)
    add_executable(${name} ${ARGN} cli/no_viewer.c support/sanitized_drivers.c
      $<FILTER:$<TARGET_OBJECTS:metaballs_program>,EXCLUDE,sanitized_drivers>
      $<FILTER:$<TARGET_OBJECTS:metaballs_document>,EXCLUDE,core/camera>
      $<TARGET_OBJECTS:metaballs_files> $<TARGET_OBJECTS:metaballs_objects>)
    mb_configure_target(${name})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_include_directories(${name} PRIVATE .)
    target_link_libraries(${name} PRIVATE
      ${wraps} Vulkan::Vulkan ${MB_FILE_DEPENDENCIES} Threads::Threads)
  endfunction()
  mb_add_program_copy(metaballs_faulty "${wraps}" cli/faulty.c gpu/faults.c)
  mb_add_program_copy(metaballs_tuned -Wl,--wrap=mb_gpu_tuning,--wrap=mb_software_tuning bench/tuned.c)
  mb_add_python_tests(cli METABALLS=$<TARGET_FILE:metaballs_program>
    METABALLS_FAULTY=$<TARGET_FILE:metaballs_faulty>
    $<$<BOOL:${METABALLS_TESTED_RELEASE}>:METABALLS_PLAIN=${METABALLS_TESTED_RELEASE}/metaballs>)
  if(METABALLS_SANITIZE)
    target_sources(metaballs_program PRIVATE support/sanitized_drivers.c)
  endif()
endif()
if(TARGET metaballs_viewer)
  mb_add_python_tests(window METABALLS=$<TARGET_FILE:metaballs_program>)
endif()

add_subdirectory(../docs/examples examples)
get_directory_property(examples DIRECTORY ../docs/examples BUILDSYSTEM_TARGETS)
foreach(example ${examples})
  mb_configure_target(${example})
  set_target_properties(${example} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/examples)
  target_sources(${example} PRIVATE support/sanitized_drivers.c)
endforeach()
mb_add_python_tests(examples METABALLS_EXAMPLES=${CMAKE_CURRENT_BINARY_DIR}/examples
  METABALLS=${PROJECT_BINARY_DIR}/metaballs)
mb_add_python_tests(layers METABALLS_BUILD=${PROJECT_BINARY_DIR})

if(METABALLS_TESTED_RELEASE)
  mb_add_python_tests(install METABALLS_RELEASE=${METABALLS_TESTED_RELEASE})
  mb_add_python_tests(limits METABALLS=${METABALLS_TESTED_RELEASE}/metaballs)
endif()
if(METABALLS_SANITIZE)
  add_test(NAME fuzz_readers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run)
  set_tests_properties(fuzz_readers PROPERTIES LABELS fuzz)
endif()
