#pragma once

#include "analysis/kernel/objects.h"

#include <llvm/Analysis/AliasAnalysis.h>

namespace warplint::engine {

/// Addresses in different spaces do not alias. Clang's IR does not show it: all its pointers are
/// generic, and only the back end works out that a kernel's arguments point to global memory.
class SpaceAlias : public llvm::AnalysisInfoMixin<SpaceAlias> {
public:
  struct Result : llvm::AAResultBase {
    Result() = default;

    bool invalidate(llvm::Function &, const llvm::PreservedAnalyses &,
                    llvm::FunctionAnalysisManager::Invalidator &) {
      return false;
    }

    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): LLVM's way to override them
    llvm::AliasResult alias(const llvm::MemoryLocation &a, const llvm::MemoryLocation &b,
                            llvm::AAQueryInfo &, const llvm::Instruction *) {
      Pointee first = pointeeOf(a.Ptr), second = pointeeOf(b.Ptr);
      return first.object && second.object && !first.isGeneric && !second.isGeneric &&
                     (first.space != second.space || first.isArgument != second.isArgument)
                 ? llvm::AliasResult::NoAlias
                 : llvm::AliasResult::MayAlias;
    }

    llvm::ModRefInfo getModRefInfoMask(const llvm::MemoryLocation &location, llvm::AAQueryInfo &,
                                       bool) {
      Pointee pointee = pointeeOf(location.Ptr);
      return !pointee.isAmbiguous && (pointee.space == Space::Constant || pointee.isArgument)
                 ? llvm::ModRefInfo::NoModRef
                 : llvm::ModRefInfo::ModRef;
    }
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)
  };

  Result run(llvm::Function &, llvm::FunctionAnalysisManager &) { return Result(); }

  static inline llvm::AnalysisKey Key; // NOLINT(readability-identifier-naming): LLVM's name for it
};

} // namespace warplint::engine
