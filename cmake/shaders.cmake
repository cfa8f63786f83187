find_program(METABALLS_GLSLC glslc HINTS $ENV{VULKAN_SDK}/bin REQUIRED)

# Compiles GLSL to C initialisers: NAME.comp becomes "NAME.comp.inc" on the target's include path.
function(mb_embed_shaders target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_spirv)
  file(MAKE_DIRECTORY ${folder})
  target_include_directories(${target} PRIVATE ${folder})
  foreach(shader ${ARGN})
    get_filename_component(name ${shader} NAME)
    set(output ${folder}/${name}.inc)
    add_custom_command(OUTPUT ${output}
      COMMAND ${METABALLS_GLSLC} --target-env=vulkan1.1 -O -Werror -mfmt=c -MD -MF ${output}.d
              -I ${PROJECT_SOURCE_DIR}/shaders -o ${output} ${shader}
      DEPENDS ${shader} DEPFILE ${output}.d COMMENT "Compiling shader ${name}" VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endforeach()
endfunction()
