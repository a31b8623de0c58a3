#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include <functional>

namespace llvm {
class DIFile;
class Function;
} // namespace llvm

namespace warplint::engine {

enum class Owner { System, Library, User };

/// Tells whose code a file holds.
class Owners {
public:
  explicit Owners(std::function<bool(llvm::StringRef)> isSystemFile)
      : isSystemFile(std::move(isSystemFile)) {}

  Owner of(const llvm::DIFile *file) const;
  bool isUsers(const llvm::Function &function) const;

private:
  std::function<bool(llvm::StringRef)> isSystemFile;
  mutable llvm::DenseMap<const llvm::DIFile *, Owner> known;
};

} // namespace warplint::engine
