find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(suite protocol clients project refinement robustness neovim vscode)
  add_test(NAME editors/${suite} COMMAND Python3::Interpreter -B -m unittest -v test_${suite}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(editors/${suite} PROPERTIES ENVIRONMENT WARPLINT=$<TARGET_FILE:warplint>)
endforeach()
