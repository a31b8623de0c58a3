# warplint_library(FOLDER [RECURSE] HEADERS <support|ir|clang> [USES FOLDER...] [SYSTEM PREFIX...])
#
# Makes the sources of FOLDER the target warplint_FOLDER, with `_` for `/`. It links the folders that
# it USES, and may include only from those and from what they use in turn. Of LLVM and Clang it may
# include what HEADERS says, and the paths that start with a SYSTEM prefix. scripts/check-includes
# enforces this, from the list in layers.txt.

set(support_headers <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>
  <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
  <llvm/Support/MemoryBuffer.h> <map> <set>)
set(ir_headers ${support_headers} <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h>
  <llvm/IR/DebugInfoMetadata.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h> <llvm/IR/IntrinsicsNVPTX.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>
  <llvm/IR/PatternMatch.h> <unordered_map>)
set(clang_headers ${support_headers} <clang/AST/ASTContext.h> <clang/AST/Attr.h>
  <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h> <clang/AST/RecordLayout.h> <clang/AST/StmtCXX.h>
  <clang/Basic/SourceManager.h> <clang/Frontend/CompilerInstance.h>
  <clang/Frontend/FrontendAction.h> <clang/Lex/Preprocessor.h> <llvm/IR/Module.h>)

set(support_prefixes llvm/ADT/ llvm/Demangle/ llvm/Option/ llvm/Support/)
set(ir_prefixes llvm/)
set(clang_prefixes llvm/ clang/ clang-tidy/)

# The build type Check compiles fastest: it optimises only the engine, which works on IR.
set(ir_options $<$<CONFIG:Check>:-O1>)
# Outside the engine little time is spent, and -O2 would only lengthen the first build.
set(support_options $<$<CONFIG:Release>:-O1>)
set(clang_options ${support_options})

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")
file(WRITE ${PROJECT_BINARY_DIR}/layers.txt "")
foreach(kind support ir clang)
  add_library(warplint_${kind}_headers OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
  target_link_libraries(warplint_${kind}_headers PRIVATE warplint_options warplint_llvm)
  target_compile_options(warplint_${kind}_headers PRIVATE ${${kind}_options})
  target_precompile_headers(warplint_${kind}_headers PRIVATE ${${kind}_headers})
endforeach()

# Lets TARGET share the precompiled header of a KIND.
function(warplint_precompiled target kind)
  target_precompile_headers(${target} REUSE_FROM warplint_${kind}_headers)
  target_compile_options(${target} PRIVATE ${${kind}_options})
  # The header is built with -fPIC, and an executable would get -fPIE.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF DEFINE_SYMBOL "")
  target_compile_options(${target} PRIVATE -fPIC)
endfunction()

# Optimises a library without IR even under Check, as the engine calls it for every request.
function(warplint_optimised target)
  set_target_properties(${target} PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM warplint_ir_headers)
  get_target_property(options ${target} COMPILE_OPTIONS)
  list(REMOVE_ITEM options ${support_options})
  set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "${options};${ir_options}")
endfunction()

function(warplint_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg RECURSE HEADERS "USES;SYSTEM")
  set(glob GLOB)
  if(arg_RECURSE)
    set(glob GLOB_RECURSE)
  endif()
  file(${glob} sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  string(REPLACE / _ target warplint_${folder})
  list(TRANSFORM arg_USES REPLACE / _ OUTPUT_VARIABLE used)
  list(TRANSFORM used PREPEND warplint_)

  add_library(${target} STATIC ${sources})
  # A folder compiles twice as fast in one piece, so private names must differ within a folder.
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH group)
    cmake_path(GET group FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WARPLINT_UNITY} UNITY_BUILD_MODE GROUP)
  target_link_libraries(${target} PUBLIC warplint_options warplint_llvm ${used})
  if(arg_HEADERS STREQUAL clang OR arg_SYSTEM MATCHES clang/)
    target_link_libraries(${target} PUBLIC warplint_clang)
  endif()
  warplint_precompiled(${target} ${arg_HEADERS})
  file(APPEND ${PROJECT_BINARY_DIR}/layers.txt
    "${folder}|${arg_USES}|${${arg_HEADERS}_prefixes};${arg_SYSTEM}\n")
endfunction()
