# Compiles one compute shader to a C header: cmake -DGLSLC= -DSHADER= -DINCLUDE= -DOUTPUT= -P this
#
# The shader alone declares its bindings, constants and push constants: see shaders/interface.glsl.
# This numbers them, and writes a struct with a member of each name, which MB_DISPATCH fills.
get_filename_component(name ${SHADER} NAME_WE)
set(glslc ${GLSLC} --target-env=vulkan1.1 -Werror -I ${INCLUDE} ${SHADER})

execute_process(COMMAND ${glslc} -E -DLIST_INTERFACE OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "[ \t]" "" text "${text}")
set(word "([A-Za-z0-9_]+)")

set(slot 0)
string(REGEX MATCHALL "(READS|WRITES|UNIFORM)\\(${word},${word}\\)" bindings "${text}")
foreach(binding ${bindings})
  string(REGEX MATCH "${word}\\(${word},${word}" binding ${binding})
  string(TOUPPER ${CMAKE_MATCH_2} texel)
  if(CMAKE_MATCH_1 STREQUAL UNIFORM)
    set(texel UINT)
  endif()
  list(APPEND numbers -DSLOT_${CMAKE_MATCH_3}=${slot})
  string(APPEND members "    const mb_buffer *${CMAKE_MATCH_3};\n")
  string(APPEND slots "    {\"${CMAKE_MATCH_3}\", MB_${CMAKE_MATCH_1}, MB_${texel}},\n")
  string(APPEND copies "    dispatch.buffers[${slot}] = inputs.${CMAKE_MATCH_3};\n")
  math(EXPR slot "${slot} + 1")
endforeach()

set(id 0)
string(REGEX MATCHALL "CONSTANT\\(${word},${word}\\)" constants "${text}")
foreach(constant ${constants})
  string(REGEX MATCH "\\(${word},${word}" constant ${constant})
  list(APPEND numbers -DID_${CMAKE_MATCH_2}=${id})
  set(type int64_t) # which takes signed and unsigned numbers alike
  if(CMAKE_MATCH_1 STREQUAL bool)
    set(type bool)
  endif()
  string(APPEND members "    ${type} ${CMAKE_MATCH_2};\n")
  string(APPEND copies "    dispatch.constants[${id}] = (uint32_t)inputs.${CMAKE_MATCH_2};\n")
  math(EXPR id "${id} + 1")
endforeach()

string(REGEX MATCHALL "RARE_CONSTANT\\(${word},${word}|RARELY\\(${word},${word}" rarities "${text}")
list(REMOVE_DUPLICATES rarities)
list(TRANSFORM rarities REPLACE "RARE_CONSTANT\\(${word},${word}" "inputs.\\2")
list(TRANSFORM rarities REPLACE "RARELY\\(${word},${word}" "inputs.\\1 == \\2")

set(push_size 0)
if(text MATCHES "PUSH\\(${word},")
  set(push_size "sizeof(${CMAKE_MATCH_1})")
  string(APPEND members "    ${CMAKE_MATCH_1} push;\n")
  string(APPEND copies "    memcpy(dispatch.push, &inputs.push, sizeof inputs.push);\n")
endif()

set(compile ${glslc} -O -mfmt=num ${numbers})
execute_process(COMMAND ${compile} -MD -MF ${OUTPUT}.d -MT ${OUTPUT} -o ${OUTPUT}.views
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${compile} -DSTORAGE_BUFFERS -o ${OUTPUT}.blocks COMMAND_ERROR_IS_FATAL ANY)
file(READ ${OUTPUT}.views views)
file(READ ${OUTPUT}.blocks blocks)
set(usual 0)
if(rarities)
  execute_process(COMMAND ${compile} -DUSUAL_JOB -o ${OUTPUT}.usual COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${OUTPUT}.usual usual)
  list(JOIN rarities " || " is_rare)
  string(APPEND copies "    dispatch.is_usual = !(${is_rare});\n")
endif()

# The headers that the shader shares with C declare its push constants.
string(REGEX MATCHALL "#line1\"[^\"]*\\.h\"" headers "${text}")
list(REMOVE_DUPLICATES headers)
string(REGEX REPLACE "[ \t]" "" folder "${INCLUDE}")
foreach(header ${headers})
  string(REPLACE "#line1\"${folder}/" "#include \"" header ${header})
  string(APPEND includes "${header}\n")
endforeach()

configure_file(${CMAKE_CURRENT_LIST_DIR}/compute_shader.h.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
