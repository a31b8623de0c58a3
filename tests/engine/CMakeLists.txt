add_executable(engine_tests box_test.cpp lanes_test.cpp polynomial_test.cpp tally_test.cpp)
target_link_libraries(engine_tests PRIVATE warplint_analysis_warp GTest::gtest_main)
set_target_properties(engine_tests PROPERTIES UNITY_BUILD ON)
add_test(NAME engine COMMAND engine_tests)
