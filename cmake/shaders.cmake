find_program(METABALLS_GLSLC glslc HINTS $ENV{VULKAN_SDK}/bin REQUIRED)

function(mb_compile_shader target shader output)
  get_filename_component(name ${output} NAME_WLE)
  add_custom_command(OUTPUT ${output}
    COMMAND ${METABALLS_GLSLC} --target-env=vulkan1.1 -O -Werror -MD -MF ${output}.d ${ARGN}
            -I ${PROJECT_SOURCE_DIR}/shaders -o ${output} ${shader}
    DEPENDS ${shader} DEPFILE ${output}.d COMMENT "Compiling shader ${name}" VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# Compiles GLSL to C initialisers: NAME.comp becomes "NAME.comp.inc" on the target's include path.
# A compute shader's holds two modules, one after the other: see shaders/buffers.glsl.
function(mb_embed_shaders target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_spirv)
  file(MAKE_DIRECTORY ${folder})
  target_include_directories(${target} PRIVATE ${folder})
  foreach(shader ${ARGN})
    get_filename_component(name ${shader} NAME)
    if(name MATCHES "\\.comp$")
      mb_compile_shader(${target} ${shader} ${folder}/${name}.texels -mfmt=num)
      mb_compile_shader(${target} ${shader} ${folder}/${name}.blocks -mfmt=num -DSTORAGE_BUFFERS)
      file(CONFIGURE OUTPUT ${folder}/${name}.inc
           CONTENT "{\n#include \"${name}.texels\"\n,\n#include \"${name}.blocks\"\n}\n")
    else()
      mb_compile_shader(${target} ${shader} ${folder}/${name}.inc -mfmt=c)
    endif()
  endforeach()
endfunction()
