# clang-tidy's headers come with libclang-22-dev, but not with every build of LLVM.
find_path(WARPLINT_TIDY_HEADERS clang-tidy/ClangTidyCheck.h HINTS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(NOT WARPLINT_TIDY_HEADERS)
  message(STATUS "warplint: clang-tidy's headers are missing, so its module is not built")
  return()
endif()

warplint_loadable(warplint_tidy warplint-tidy module.cpp source.cpp)
install(TARGETS warplint_tidy LIBRARY DESTINATION lib COMPONENT linter)
