#pragma once

#include "plugin/compare/prices.h"
#include "plugin/rewrite/rewrite.h"

namespace warplint {

/// A rewrite on its way to a fix or a refusal.
struct Candidate {
  /// Its edits are in the user's style.
  Rewrite rewrite;
  /// The findings that it may cure, as indices into the report's.
  std::vector<size_t> findings;
  /// It edits device code or declarations outside its kernel, so any kernel may change.
  bool editsSharedCode = false;
  bool editsHostCode = false;
  /// Other translation units can launch the kernel.
  bool isLinkable = false;
  /// See `Fix::newNames`.
  std::vector<std::string> newNames;
  /// Edits that add the new kernel beside the old one, in the namespace `build.scope`, so that one
  /// compile serves all candidates. Empty if it cannot be copied.
  std::vector<Edit> copy;

  Build build;
  /// It stays empty, like the rewrite's refusal, if a better candidate makes this one needless.
  std::optional<Fix> fix;

  void refuse(std::string why, Location where = {}) {
    rewrite.refusal = Note{std::move(where), std::move(why)};
  }
};

} // namespace warplint
