add_executable(hardware_tests global_memory_test.cpp shared_memory_test.cpp metrics_test.cpp
  lane_map_test.cpp occupancy_test.cpp)
target_include_directories(hardware_tests SYSTEM PRIVATE ${WARPLINT_DRIVER_INCLUDE})
target_link_libraries(hardware_tests PRIVATE warplint_analysis_hardware GTest::gtest_main)
set_target_properties(hardware_tests PROPERTIES UNITY_BUILD ON)
add_test(NAME hardware COMMAND hardware_tests)
