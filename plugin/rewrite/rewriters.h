#pragma once

// The rewrites of each kind, which rewrite.cpp chooses from.

#include "plugin/rewrite/editor.h"

namespace warplint {

/// A finding in one kernel.
struct Occurrence {
  Subject &subject;
  /// A definition. Of a template, the first instantiation that has the finding.
  const clang::FunctionDecl &kernel;
  const Finding &finding;
  /// The finding's accesses in the kernel and in its other instantiations. Never empty.
  std::vector<const Access *> accesses;
  const Report &report;
  /// Asks for edits that suit any launch, as if none were in sight.
  bool ignoresLaunches = false;

  /// Whether data decides which lanes make one of the accesses, or where.
  bool dependsOnData() const {
    return llvm::any_of(accesses,
                        [](const Access *it) { return it->certainty == Certainty::Unknown; });
  }
};

/// For each padding and swizzle among the remedies, the best first.
std::vector<Rewrite> layOutAnew(const Occurrence &occurrence);
/// The same with launch bounds, where one more register would halve the occupancy; else none.
std::optional<Rewrite> withOldRegisters(const Occurrence &occurrence, Rewrite rewrite);
/// The same edits in copies of the helpers that other kernels use too; none if it edits more.
std::optional<Rewrite> inOwnHelpers(const Occurrence &occurrence, const Rewrite &rewrite);
Rewrite alignStruct(const Occurrence &occurrence, llvm::StringRef record, unsigned bytes);
/// None unless the kernel reads such a table in constant memory.
std::optional<Rewrite> moveTableToGlobal(const Occurrence &occurrence, llvm::StringRef table);
/// With the split accesses of the kernel's other findings.
Rewrite vectorize(const Occurrence &occurrence);
/// Those that deal the kernel's work, or its traffic, out to the lanes in another way.
std::vector<Rewrite> threadRewritesOf(const Occurrence &occurrence);

} // namespace warplint
