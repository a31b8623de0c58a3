# The command carries its CUDA headers inside it, as string literals.
foreach(header include/warplint/nvcc_compat.h parse/headers/before.h parse/headers/after.h
    parse/headers/omp.h)
  warplint_embed(${CMAKE_CURRENT_SOURCE_DIR}/${header})
endforeach()

warplint_library(plugin/parse HEADERS clang USES project)
warplint_library(plugin/lower HEADERS clang USES plugin/parse analysis)
warplint_library(plugin/host HEADERS clang USES plugin/lower)
warplint_library(plugin/source HEADERS clang USES plugin/lower)
warplint_library(plugin/examine HEADERS clang USES plugin/host plugin/source)
warplint_library(plugin/fixes HEADERS clang USES plugin/examine)
warplint_library(plugin HEADERS clang USES plugin/fixes)

add_library(warplint_module MODULE entry/diagnostics.cpp entry/plugin.cpp entry/sibling_compiles.cpp)
add_library(warplint::plugin ALIAS warplint_module)
target_link_libraries(warplint_module PRIVATE warplint_plugin)
warplint_precompiled(warplint_module clang)
set_target_properties(warplint_module PROPERTIES
  OUTPUT_NAME warplint PREFIX "" EXPORT_NAME plugin)

add_subdirectory(tidy)
