add_executable(cost_tests footprint_test.cpp figures_test.cpp)
target_link_libraries(cost_tests PRIVATE warplint_analysis_cost GTest::gtest_main)
set_target_properties(cost_tests PROPERTIES UNITY_BUILD ON)
add_test(NAME cost COMMAND cost_tests)
