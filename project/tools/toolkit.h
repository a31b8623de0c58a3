#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace warplint {

/// The root of a CUDA toolkit: `named` if that is not empty, else the one that holds the program
/// `nvcc`, else the first of $CUDA_PATH, $CUDA_HOME, the nvcc on $PATH, the environments
/// of conda and pip, and the usual folders.
llvm::Expected<std::string> findToolkit(llvm::StringRef named = "", llvm::StringRef nvcc = "");

/// The path of one of CUDA's programs: in the toolkit at `root`, else among those that came with
/// warplint, else on $PATH, else in an environment of conda or pip.
llvm::Expected<std::string> findTool(llvm::StringRef name, llvm::StringRef root);

/// What `nvcc --dryrun` prints for an empty file and `arguments`; empty if `nvcc` is.
std::string dryRun(llvm::StringRef nvcc, llvm::ArrayRef<std::string> arguments);

/// The folder of the toolkit's headers; empty if it has none.
std::string toolkitHeaders(llvm::StringRef root);

/// The toolkit's version ("13.0"), or "unknown".
std::string toolkitVersion(llvm::StringRef root);

/// What tells Clang where the toolkit and its headers are.
std::vector<std::string> toolkitPathFlags(llvm::StringRef root);

/// The flags with which Clang finds all that nvcc finds unasked.
std::vector<std::string> toolkitFlags(llvm::StringRef root);

} // namespace warplint
