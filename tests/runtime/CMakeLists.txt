if(NOT TARGET warplint-recorder)
  message(FATAL_ERROR "The tests need the recorder, and so CUPTI's headers; scripts/test fetches them")
endif()

set(fake_folder ${PROJECT_BINARY_DIR}/fake-gpu)
add_library(fake_gpu SHARED fake_gpu.cpp)
target_link_libraries(fake_gpu PUBLIC warplint_options warplint_cupti_headers ${CMAKE_DL_LIBS})
set_target_properties(fake_gpu PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${fake_folder})
add_executable(fake-program fake_program.cpp)
target_link_libraries(fake-program PRIVATE fake_gpu Threads::Threads)
set_target_properties(fake-program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${fake_folder})

add_executable(runtime_tests compare_test.cpp reader_test.cpp recordings_test.cpp)
target_link_libraries(runtime_tests PRIVATE warplint_runtime_compare GTest::gtest_main)
target_compile_definitions(runtime_tests PRIVATE KERNELS="${PROJECT_SOURCE_DIR}/kernels")
set_target_properties(runtime_tests PROPERTIES UNITY_BUILD ON)
add_test(NAME runtime COMMAND runtime_tests)
