#pragma once

#include "analysis/report/outcome.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <map>
#include <set>

namespace warplint {

/// `text` after `edits`, which all belong to its file. Equal edits count once. Edits that overlap
/// or lie outside the text are an error.
llvm::Expected<std::string> applyEdits(llvm::StringRef text, llvm::ArrayRef<Edit> edits);

std::map<std::string, std::vector<Edit>> byFile(llvm::ArrayRef<Edit> edits);

/// Whether one of `first` shares text with one of `second`, or starts where it does.
bool overlap(llvm::ArrayRef<Edit> first, llvm::ArrayRef<Edit> second);

/// Fixes that can be applied in one pass, though each was checked alone: they are for different
/// kernels, edit different text, declare different names, and change nothing that another's kernel
/// may use.
class FixSet {
public:
  /// Adds `fix`, which must outlive this, if it gets on with the others.
  bool add(const Fix &fix, const Finding &finding, const Report &report);

  /// Whether its edits are all among those of the set.
  bool covers(const Fix &fix) const;

  std::vector<Edit> edits;

private:
  std::vector<const Fix *> fixes;
  std::set<Location> kernels;
};

/// For tools that see one translation unit: makes the fixes unsafe that may bear on another.
void distrustOtherFiles(Outcome &outcome);

/// For tools that apply all safe fixes in one pass: leaves those that form a `FixSet`. Repeats of
/// them are dropped, and others become unsafe.
void keepOneFixPerKernel(Report &report);

} // namespace warplint
