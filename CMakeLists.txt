cmake_minimum_required(VERSION 3.25)
project(warplint VERSION 0.3.0 LANGUAGES C CXX
  DESCRIPTION "Counts the memory transactions of CUDA kernels at compile time")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  # A parent project that chose no optimisation still wants a fast linter.
  string(APPEND CMAKE_CXX_FLAGS " -O2 -DNDEBUG")
endif()

option(WARPLINT_WERROR "Treat compiler warnings as errors" OFF)
option(WARPLINT_TESTS "Build the tests" OFF)
option(WARPLINT_UNITY "Compile each folder in one piece; OFF rebuilds less after an edit" ON)
option(WARPLINT_STANDALONE "Link LLVM into the command, and install all else that it needs" OFF)

set(WARPLINT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Dependencies.cmake)

# What every target of ours is compiled with.
add_library(warplint_options INTERFACE)
target_include_directories(warplint_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_compile_options(warplint_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers
  $<$<BOOL:${WARPLINT_WERROR}>:-Werror>
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
if(WARPLINT_SANITIZE)
  target_compile_options(warplint_options INTERFACE
    -fsanitize=${WARPLINT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(warplint_options INTERFACE -fsanitize=${WARPLINT_SANITIZE})
endif()

configure_file(cmake/build_info.h.in generated/build_info.h)
include(cmake/Embed.cmake)
include(cmake/Library.cmake)

add_subdirectory(support)
add_subdirectory(analysis)
add_subdirectory(project)
add_subdirectory(plugin)
include(cmake/CudaTools.cmake)

# The command takes the language server protocol from LLVM, which has it from version 22 on.
if(WARPLINT_CLANG_VERSION LESS 22)
  install(TARGETS warplint_module DESTINATION lib COMPONENT linter)
else()
  add_subdirectory(runtime)
  add_subdirectory(driver)
  add_subdirectory(cli)
  include(cmake/WarplintTarget.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
  endif()
endif()

if(WARPLINT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
