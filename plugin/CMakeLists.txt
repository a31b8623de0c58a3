# The command carries its CUDA headers inside it, as string literals.
foreach(header include/warplint/nvcc_compat.h parse/headers/before.h parse/headers/after.h
    parse/headers/omp.h parse/headers/curand_mtgp32_kernel.h)
  warplint_embed(${CMAKE_CURRENT_SOURCE_DIR}/${header})
endforeach()

warplint_library(plugin/parse HEADERS clang USES project)
warplint_library(plugin/lower HEADERS clang USES plugin/parse analysis)
warplint_library(plugin/host RECURSE HEADERS clang USES plugin/lower)
warplint_library(plugin/source HEADERS clang USES plugin/lower)
warplint_library(plugin/examine HEADERS clang USES plugin/host plugin/source)
warplint_library(plugin/rewrite HEADERS clang USES plugin/examine)
warplint_library(plugin/compare HEADERS clang USES plugin/examine)
warplint_library(plugin/validate HEADERS clang USES plugin/compare plugin/rewrite)
warplint_library(plugin HEADERS clang USES plugin/validate)

# A library that Clang or clang-tidy loads, as lib/NAME.so.
function(warplint_loadable target name)
  add_library(${target} MODULE ${ARGN} ${PROJECT_SOURCE_DIR}/plugin/entry/host_check.cpp)
  target_link_libraries(${target} PRIVATE warplint_plugin)
  # Looking up its own functions at run time would take a twentieth of the analysis.
  target_link_options(${target} PRIVATE LINKER:-z,initfirst LINKER:-Bsymbolic-functions)
  warplint_precompiled(${target} clang)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} PREFIX ""
    INSTALL_RPATH "${WARPLINT_LLVM_RPATH}")
endfunction()

warplint_loadable(warplint_module warplint
  entry/diagnostics.cpp entry/plugin.cpp entry/sibling_compiles.cpp)
add_library(warplint::plugin ALIAS warplint_module)
set_target_properties(warplint_module PROPERTIES EXPORT_NAME plugin)

add_subdirectory(tidy)
