# Reading a recording and comparing it with a report needs neither CUDA nor a GPU.
warplint_library(runtime/recording HEADERS support USES analysis/report)
warplint_library(runtime/compare HEADERS support USES runtime/recording)

# Recording needs no LLVM, and linting needs nothing below: what lacks a library is left out.
set(WARPLINT_CUPTI_ROOT ${PROJECT_SOURCE_DIR}/.deps/cupti CACHE PATH
  "Folder of the CUPTI to record with (13.2 or later)")

find_package(nlohmann_json 3.9 QUIET)
find_package(CLI11 2 QUIET)
find_package(ZLIB QUIET)
if(WARPLINT_STANDALONE)
  # elfutils is under the LGPL, so those who get it from us must be able to replace it.
  find_library(WARPLINT_LIBDW dw)
  find_library(WARPLINT_LIBELF elf)
else()
  # Static where possible, so that warplint-record can be copied to a machine without elfutils.
  find_library(WARPLINT_LIBDW NAMES libdw.a dw)
  find_library(WARPLINT_LIBELF NAMES libelf.a elf)
  find_library(WARPLINT_LIBZSTD NAMES libzstd.a zstd)
  set(built_for_cupti ${WARPLINT_CUPTI_ROOT})
endif()
if(NOT (nlohmann_json_FOUND AND CLI11_FOUND AND ZLIB_FOUND AND WARPLINT_LIBDW AND WARPLINT_LIBELF))
  message(STATUS "Leaving out warplint-record: it needs nlohmann/json, CLI11, libdw and zlib")
  return()
endif()

set(cuda_roots ENV CUDA_PATH ENV CUDA_HOME ${PROJECT_SOURCE_DIR}/.deps/cuda /usr/local/cuda /opt/cuda
  ${WARPLINT_CUPTI_ROOT})
set(cuda_target targets/${CMAKE_SYSTEM_PROCESSOR}-linux)
find_path(WARPLINT_CUPTI_INCLUDE cupti_range_profiler.h PATHS ${cuda_roots}
  PATH_SUFFIXES include ${cuda_target}/include extras/CUPTI/include)
find_path(WARPLINT_DRIVER_INCLUDE cuda.h PATHS ${cuda_roots}
  PATH_SUFFIXES include ${cuda_target}/include)

add_library(warplint_protocol STATIC protocol.cpp)
target_link_libraries(warplint_protocol PUBLIC warplint_options PRIVATE nlohmann_json::nlohmann_json)

add_library(warplint_line_table STATIC record/line_table.cpp)
target_link_libraries(warplint_line_table PUBLIC warplint_options
  PRIVATE ${WARPLINT_LIBDW} ${WARPLINT_LIBELF} Threads::Threads ZLIB::ZLIB
  $<$<BOOL:${WARPLINT_LIBZSTD}>:${WARPLINT_LIBZSTD}>)

set(recorder_folder lib/warplint)
add_executable(warplint-record record/machine.cpp record/main.cpp record/run.cpp record/transcript.cpp
  ${PROJECT_SOURCE_DIR}/support/installation.cpp)
target_link_libraries(warplint-record PRIVATE warplint_protocol warplint_line_table CLI11::CLI11
  nlohmann_json::nlohmann_json ZLIB::ZLIB ${CMAKE_DL_LIBS} -static-libstdc++)
target_compile_definitions(warplint-record PRIVATE WARPLINT_VERSION="${PROJECT_VERSION}"
  WARPLINT_RECORDER_FOLDER="../${recorder_folder}" WARPLINT_CUPTI_FOLDER="${built_for_cupti}")
install(TARGETS warplint-record DESTINATION bin COMPONENT recorder)

if(NOT (WARPLINT_CUPTI_INCLUDE AND WARPLINT_DRIVER_INCLUDE))
  message(STATUS "Leaving out the recorder: no CUPTI headers found; set WARPLINT_CUPTI_ROOT")
  return()
endif()

add_library(warplint_cupti_headers INTERFACE)
target_include_directories(warplint_cupti_headers SYSTEM INTERFACE
  ${WARPLINT_CUPTI_INCLUDE} ${WARPLINT_DRIVER_INCLUDE})

# It shares a process with the user's program, so it exports one symbol and brings its own libstdc++.
file(GLOB recorder_sources CONFIGURE_DEPENDS recorder/*.cpp)
add_library(warplint-recorder MODULE ${recorder_sources})
target_link_libraries(warplint-recorder PRIVATE warplint_protocol warplint_cupti_headers
  ${CMAKE_DL_LIBS} -static-libstdc++)
target_link_options(warplint-recorder PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/recorder/exports.map)
add_dependencies(warplint-record warplint-recorder)
install(TARGETS warplint-recorder DESTINATION ${recorder_folder} COMPONENT recorder)
