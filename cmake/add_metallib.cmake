cmake_policy(VERSION 3.21)

# ingot_add_metallib(TARGET OUTPUT name.metallib SOURCES file... [INCLUDE_DIRECTORIES folder...]
#                    [DEFINITIONS NAME[=VALUE]...] [OPTIONS flag...])
#
# Builds the library in the current binary folder, as part of TARGET if that exists, and otherwise
# as a new target of that name. OPTIONS are flags of `ingot compile`.
function(ingot_add_metallib target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OUTPUT "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS")
  if(NOT arg_OUTPUT OR NOT arg_SOURCES OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: ingot_add_metallib(TARGET OUTPUT name.metallib SOURCES file... "
      "[INCLUDE_DIRECTORIES folder...] [DEFINITIONS NAME[=VALUE]...] [OPTIONS flag...])")
  endif()

  set(flags ${arg_OPTIONS})
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND flags -I ${folder})
  endforeach()
  foreach(definition IN LISTS arg_DEFINITIONS)
    list(APPEND flags -D ${definition})
  endforeach()

  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_VARIABLE output)
  cmake_path(GET output PARENT_PATH output_folder)
  string(MAKE_C_IDENTIFIER ${arg_OUTPUT} name)
  set(object_folder ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}_${name}.air)
  file(MAKE_DIRECTORY ${output_folder} ${object_folder})

  set(objects "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    # Sources in different folders may have one name.
    cmake_path(GET source STEM stem)
    string(MD5 hash ${source})
    string(SUBSTRING ${hash} 0 8 hash)
    set(object ${object_folder}/${stem}-${hash}.air)
    add_custom_command(OUTPUT ${object}
      COMMAND Ingot::ingot compile ${flags} -c ${source} -o ${object} -MD -MF ${object}.d
      DEPENDS ${source} Ingot::ingot
      DEPFILE ${object}.d
      COMMENT "Compiling ${source}"
      VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  add_custom_command(OUTPUT ${output}
    COMMAND Ingot::ingot compile ${flags} ${objects} -o ${output}
    DEPENDS ${objects}
    COMMENT "Linking ${arg_OUTPUT}"
    VERBATIM)

  if(TARGET ${target})
    add_custom_target(${target}_${name} DEPENDS ${output})
    add_dependencies(${target} ${target}_${name})
  else()
    add_custom_target(${target} ALL DEPENDS ${output})
  endif()
endfunction()
