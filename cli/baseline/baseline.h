#pragma once

#include "analysis/report/outcome.h"

#include <llvm/Support/Error.h>

#include <map>
#include <set>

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
  /// The worst `RelativeCost` of its launches.
  double cost = 0;
  double mean = 0;
  /// If it is reported and has several launches: their costs, by instantiation, highest first.
  std::map<std::string, std::vector<double>> launches;
  /// The checks that report it.
  std::vector<std::string> checks;
  /// See `countingOf`.
  std::string counting;

  bool operator==(const BaselineEntry &) const = default;
};

struct Baseline {
  std::string arch;
  /// The way of counting of the entries that have none of their own.
  std::string counting;
  /// The translation units that it was made from.
  std::set<std::string> files;
  std::map<BaselineKey, std::vector<BaselineEntry>> entries;
};

/// How costs were counted: "warplint 1.2.0, from machine code". Two ways of counting may give
/// different costs for the same program.
std::string countingOf(CodeKind code);

void writeBaseline(const Baseline &baseline, llvm::raw_ostream &out);

llvm::Expected<Baseline> readBaseline(llvm::StringRef text);

} // namespace warplint
