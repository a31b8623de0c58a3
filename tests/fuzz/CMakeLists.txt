# The targets are always compiled, so that they keep up with the readers. docs/contributing.md says
# how to run them.
function(warplint_fuzz_target name library)
  add_library(${name}_fuzz_target OBJECT ${name}.cpp)
  target_link_libraries(${name}_fuzz_target PUBLIC ${library})
  if(WARPLINT_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE ${name}_fuzz_target)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} -runs=0 ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
  endif()
endfunction()

warplint_fuzz_target(readers warplint_cli)
warplint_fuzz_target(recording warplint_cli)
warplint_fuzz_target(ptx warplint_analysis)
warplint_fuzz_target(machine warplint_analysis)
