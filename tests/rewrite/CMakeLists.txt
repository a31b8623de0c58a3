file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rewrite_tests ${sources})
target_link_libraries(rewrite_tests PRIVATE warplint_plugin GTest::gtest_main)
target_compile_definitions(rewrite_tests PRIVATE
  TINY_CUDA="${PROJECT_SOURCE_DIR}/tests/lit/Inputs/tiny_cuda.cuh"
  WARP_FUNCTIONS="${PROJECT_SOURCE_DIR}/tests/lit/Inputs/tiny_warp.cuh")
set_target_properties(rewrite_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME rewrite COMMAND rewrite_tests)
