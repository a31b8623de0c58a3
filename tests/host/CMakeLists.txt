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

# nvcc compiles the stand-in runtime for its test. As a target, it is also linted.
if(WARPLINT_DRIVER_INCLUDE)
  add_library(stand_in_runtime OBJECT EXCLUDE_FROM_ALL idioms/runtime.cpp)
  target_include_directories(stand_in_runtime SYSTEM PRIVATE ${WARPLINT_DRIVER_INCLUDE})
endif()
