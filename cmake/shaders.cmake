find_program(METABALLS_GLSLC glslc HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
set(METABALLS_COMPILED_SHADERS "" CACHE PATH "A finished build of these sources, to take the shaders from")

# Compiles GLSL to files on the target's include path. NAME.comp becomes "NAME.comp.h", which
# compute_shader.cmake describes. Any other shader becomes a C initialiser, "NAME.frag.inc".
function(mb_embed_shaders target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_spirv)
  if(METABALLS_COMPILED_SHADERS)
    file(RELATIVE_PATH folder ${PROJECT_BINARY_DIR} ${folder})
    target_include_directories(${target} PRIVATE ${METABALLS_COMPILED_SHADERS}/${folder})
    return()
  endif()
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compute_shader)
  set(shaders ${PROJECT_SOURCE_DIR}/shaders)
  file(MAKE_DIRECTORY ${folder})
  target_include_directories(${target} PRIVATE ${folder})
  foreach(shader ${ARGN})
    get_filename_component(name ${shader} NAME)
    if(name MATCHES "\\.comp$")
      set(output ${folder}/${name}.h)
      set(command ${CMAKE_COMMAND} -DGLSLC=${METABALLS_GLSLC} -DSHADER=${shader}
                  -DINCLUDE=${shaders} -DOUTPUT=${output} -P ${script}.cmake)
    else()
      set(output ${folder}/${name}.inc)
      set(command ${METABALLS_GLSLC} --target-env=vulkan1.1 -O -Werror -MD -MF ${output}.d -mfmt=c
                  -I ${shaders} -o ${output} ${shader})
    endif()
    add_custom_command(OUTPUT ${output} COMMAND ${command}
      DEPENDS ${shader} ${script}.cmake ${script}.h.in DEPFILE ${output}.d
      COMMENT "Compiling shader ${name}" VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endforeach()
endfunction()
