add_executable(host_tests launches_test.cpp)
target_link_libraries(host_tests PRIVATE warplint_plugin GTest::gtest_main)
warplint_precompiled(host_tests clang)
target_compile_definitions(host_tests PRIVATE WARPLINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME host COMMAND host_tests)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
# It is nvcc's usual host compiler, and evaluates arguments in another order than Clang.
find_program(WARPLINT_GCC g++ REQUIRED)
add_test(NAME host/random COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/random_programs.py
  ${PROJECT_BINARY_DIR}/bin/warplint ${WARPLINT_GCC})
