#pragma once

#include "analysis/report/outcome.h"

#include <llvm/Support/Error.h>

#include <map>

namespace warplint {

/// What stays the same about an access when lines move or code is reformatted. It is UTF-8, so that
/// it reads back as it was written.
struct BaselineKey {
  /// The kernel's file, relative to the baseline's folder.
  std::string file;
  /// Without template arguments.
  std::string kernel;
  /// "global store out". For a finding without accesses, its message.
  std::string access;

  auto operator<=>(const BaselineKey &) const = default;
};

/// One access in the source, over all its launches and instantiations.
struct BaselineEntry {
  /// Its tokens. They tell apart the entries of one key where they can.
  std::string code;
  /// Actual over ideal, at its worst. 0 if it is not known.
  double cost = 0;
  /// The cost in each instantiation, if it is reported and they differ.
  std::map<std::string, double> instantiations;
  /// The checks that report it.
  std::vector<std::string> checks;

  bool operator==(const BaselineEntry &) const = default;
};

struct Baseline {
  std::string arch;
  std::map<BaselineKey, std::vector<BaselineEntry>> entries;
};

void writeBaseline(const Baseline &baseline, llvm::raw_ostream &out);

llvm::Expected<Baseline> readBaseline(llvm::StringRef text);

} // namespace warplint
