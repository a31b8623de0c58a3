# warplint_target(<target> [WERROR] [BASELINE <file>] [OPTIONS <option>...])
#
# Adds <target>_warplint to the default build. It has a step for each CUDA source of <target>, which
# runs whenever that source has been compiled anew. Only under WERROR does a step fail the build.
# OPTIONS are those of `warplint check`.
function(warplint_target target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WERROR" "BASELINE" "OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "warplint_target: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT TARGET ${target})
    message(FATAL_ERROR "warplint_target: there is no target '${target}'")
  elseif(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "warplint_target needs a Ninja or Makefile generator")
  endif()
  if(arg_BASELINE)
    cmake_path(ABSOLUTE_PATH arg_BASELINE NORMALIZE)
    list(APPEND arg_OPTIONS --baseline ${arg_BASELINE})
  endif()
  # The compilation database gives each source exactly the flags that its compiler gets.
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON
    WARPLINT_OPTIONS "${arg_OPTIONS}" WARPLINT_BASELINE "${arg_BASELINE}"
    WARPLINT_WERROR ${arg_WERROR})
  # Deferred, so that sources added after this call are covered.
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL _warplint_add_steps [[${target}]])")
endfunction()

function(_warplint_find_configuration source result)
  set(folder ${source})
  set(${result} "" PARENT_SCOPE)
  while(NOT folder STREQUAL "/")
    cmake_path(GET folder PARENT_PATH folder)
    if(EXISTS ${folder}/.warplint.toml)
      set(${result} ${folder}/.warplint.toml PARENT_SCOPE)
      return()
    endif()
  endwhile()
endfunction()

function(_warplint_add_steps target)
  foreach(property SOURCES SOURCE_DIR BINARY_DIR WARPLINT_OPTIONS WARPLINT_BASELINE WARPLINT_WERROR)
    get_property(${property} TARGET ${target} PROPERTY ${property})
  endforeach()
  set(tolerance "")
  if(NOT WARPLINT_WERROR)
    set(tolerance || ${CMAKE_COMMAND} -E true)
  endif()

  # The database also has the source's commands for other targets and other configurations.
  set(objects ${BINARY_DIR}/CMakeFiles/${target}.dir)
  set(stamp_folder ${CMAKE_BINARY_DIR}/CMakeFiles/${target}_warplint.dir)
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config)
    string(APPEND objects /$<CONFIG>)
    string(APPEND stamp_folder /$<CONFIG>)
  endif()

  set(stamps "")
  list(REMOVE_DUPLICATES SOURCES)
  foreach(name IN LISTS SOURCES)
    if(name MATCHES "\\$<")
      if(name MATCHES "\\.cu")
        message(WARNING "warplint_target cannot lint '${name}', a generator expression")
      endif()
      continue()
    endif()
    cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY ${SOURCE_DIR} NORMALIZE OUTPUT_VARIABLE source)
    if(NOT EXISTS ${source})
      cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY ${BINARY_DIR} NORMALIZE OUTPUT_VARIABLE source)
    endif()
    get_source_file_property(language ${source} TARGET_DIRECTORY ${target} LANGUAGE)
    get_source_file_property(unbuilt ${source} TARGET_DIRECTORY ${target} HEADER_FILE_ONLY)
    # CMake has not yet worked out the language of a source from target_sources.
    if(NOT language AND source MATCHES "\\.cu$")
      set(language CUDA)
    endif()
    if(NOT language STREQUAL "CUDA" OR unbuilt)
      continue()
    endif()

    # The step follows the compile, so it can trust what the build has just run.
    # The object file changes with the source, its headers and its flags.
    cmake_path(GET source FILENAME file)
    string(REGEX REPLACE "[^A-Za-z0-9]" ".+" pattern "/${file}")
    _warplint_find_configuration(${source} configuration)
    string(MD5 hash "${source}")
    set(stamp ${stamp_folder}/${hash}.stamp)
    add_custom_command(OUTPUT ${stamp}
      COMMAND warplint::warplint check -p ${CMAKE_BINARY_DIR} --object-dir ${objects}
        --trust-build ${WARPLINT_OPTIONS} ${source} ${tolerance}
      COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
      DEPENDS "$<FILTER:$<TARGET_OBJECTS:${target}>,INCLUDE,${pattern}>" warplint::warplint
        ${configuration} ${WARPLINT_BASELINE}
      COMMENT "Linting ${name}"
      VERBATIM)
    list(APPEND stamps ${stamp})
  endforeach()

  if(NOT stamps)
    message(WARNING "warplint_target: '${target}' has no CUDA source")
  endif()
  add_custom_target(${target}_warplint ALL DEPENDS ${stamps})
  add_dependencies(${target}_warplint ${target})
endfunction()
