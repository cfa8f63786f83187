if(METABALLS_SHARED)
  set(MB_LIBRARY_TYPE SHARED)
else()
  set(MB_LIBRARY_TYPE STATIC)
endif()

# Gives one of our targets the project's language level, warnings and include paths. Nothing here
# reaches a project that embeds this one.
function(mb_configure_target target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/include)
  if(MSVC)
    target_compile_options(${target} PRIVATE /utf-8 $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    # As with MinGW. Else the library's debugging files would have the names of the program's.
    get_target_property(type ${target} TYPE)
    if(type STREQUAL SHARED_LIBRARY)
      set_target_properties(${target} PROPERTIES PREFIX lib)
    endif()
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow
      $<$<BOOL:${METABALLS_WERROR}>:-Werror>
      $<$<BOOL:${MINGW}>:-Wno-float-conversion>) # which MinGW's own isfinite sets off
    target_link_libraries(${target} PRIVATE m)
  endif()
  if(METABALLS_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE ${sanitizers})
  endif()
endfunction()

# Windows has no Vulkan loader until a driver is installed, and the program must start to say so.
# MinGW needs an import library made for that, as scripts/windows/CMakeLists.txt makes it.
function(mb_load_vulkan_late target)
  if(MSVC)
    target_link_options(${target} PRIVATE /DELAYLOAD:vulkan-1.dll)
    target_link_libraries(${target} PRIVATE delayimp)
  endif()
endfunction()

# Adds every C file of the given folders, relative to the caller's.
function(mb_add_folders target)
  foreach(folder ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.c)
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()
