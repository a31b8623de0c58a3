# clang-tidy's headers come with libclang-22-dev, but not with every build of LLVM.
find_path(WARPLINT_TIDY_HEADERS clang-tidy/ClangTidyCheck.h HINTS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(NOT WARPLINT_TIDY_HEADERS)
  message(STATUS "warplint: clang-tidy's headers are missing, so its module is not built")
  return()
endif()

add_library(warplint_tidy MODULE module.cpp source.cpp)
target_link_libraries(warplint_tidy PRIVATE warplint_plugin)
warplint_precompiled(warplint_tidy clang)
set_target_properties(warplint_tidy PROPERTIES PREFIX "" OUTPUT_NAME warplint-tidy)
set_target_properties(warplint_tidy PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
install(TARGETS warplint_tidy LIBRARY DESTINATION lib COMPONENT linter)
