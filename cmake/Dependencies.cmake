set(WARPLINT_CLANG_VERSION 22 CACHE STRING "Major version of the Clang to build for: 22 or 21")

find_package(LLVM ${WARPLINT_CLANG_VERSION}.1 CONFIG QUIET
  HINTS /usr/lib/llvm-${WARPLINT_CLANG_VERSION})
find_library(WARPLINT_CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
find_path(WARPLINT_CLANG_INCLUDE clang/AST/Decl.h PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
find_package(CLI11 2 QUIET)
find_package(Threads REQUIRED)
find_path(WARPLINT_TOML_INCLUDE toml++/toml.h)
if(NOT (LLVM_FOUND AND WARPLINT_CLANG_LIBRARY AND WARPLINT_CLANG_INCLUDE AND CLI11_FOUND
        AND WARPLINT_TOML_INCLUDE))
  message(FATAL_ERROR "warplint needs LLVM and Clang ${WARPLINT_CLANG_VERSION} as shared libraries "
    "with their headers, CLI11 and toml++. scripts/setup installs them, from apt or conda-forge. "
    "Add an installation in another place to CMAKE_PREFIX_PATH.")
endif()
if(NOT LLVM_ENABLE_RTTI)
  message(FATAL_ERROR "warplint needs an LLVM that was built with LLVM_ENABLE_RTTI")
endif()

set(llvm_libraries LLVM)
set(clang_libraries ${WARPLINT_CLANG_LIBRARY})
if(WARPLINT_STANDALONE)
  # A plugin must use the libraries of the Clang that loads it. Programs take only what they need.
  file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  file(GLOB clang_archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a)
  list(APPEND llvm_archives ZLIB::ZLIB zstd::libzstd_shared ${CMAKE_DL_LIBS} pthread rt)
  set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  set(llvm_libraries "$<IF:${is_program},${llvm_archives},${llvm_libraries}>")
  set(clang_libraries "$<IF:${is_program},${clang_archives},${clang_libraries}>")
else()
  set(WARPLINT_CLANG_PROGRAM ${LLVM_TOOLS_BINARY_DIR}/clang++)
  set(WARPLINT_LLVM_RPATH ${LLVM_LIBRARY_DIR})
endif()

add_library(warplint_llvm INTERFACE)
target_include_directories(warplint_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(warplint_llvm INTERFACE "${llvm_libraries}")

add_library(warplint_clang INTERFACE)
target_link_libraries(warplint_clang INTERFACE "${clang_libraries}" warplint_llvm)
