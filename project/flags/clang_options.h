#pragma once

// Flags of Clang or GCC, read by Clang's table of options.

#include "project/clang_versions.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Option/ArgList.h>

namespace warplint {

/// `words` must outlive it.
struct ParsedFlags {
  explicit ParsedFlags(llvm::ArrayRef<std::string> words)
      : pointers(llvm::map_to_vector(words, [](const std::string &it) { return it.c_str(); })),
        arguments(getDriverOptTable().ParseArgs(
            pointers, missingAt, missing, llvm::opt::Visibility(driver_options::ClangOption))) {}

  llvm::SmallVector<const char *> pointers;
  unsigned missingAt = 0;
  unsigned missing = 0;
  llvm::opt::InputArgList arguments;
};

inline bool isAny(const llvm::opt::Arg &argument, std::initializer_list<driver_options::ID> ids) {
  return llvm::any_of(ids, [&](driver_options::ID id) { return argument.getOption().matches(id); });
}

} // namespace warplint
