add_executable(plugin_tests chevrons_test.cpp configuration_test.cpp diff_test.cpp files_test.cpp
  fixes_test.cpp flags_test.cpp isolate_test.cpp json_test.cpp trust_test.cpp writes_test.cpp)
target_link_libraries(plugin_tests PRIVATE warplint_cli GTest::gtest_main)
set_target_properties(plugin_tests PROPERTIES UNITY_BUILD ON)
set_source_files_properties(trust_test.cpp writes_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_test(NAME plugin COMMAND plugin_tests)
