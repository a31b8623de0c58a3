# The tests that use this are in tests/lit/equivalence.
add_executable(run_kernels run_kernels.cpp)
target_link_libraries(run_kernels PRIVATE warplint_analysis_equivalence)
