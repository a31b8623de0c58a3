#pragma once

// The seam of the engine. A front end makes a `Kernel`, and nothing after it knows which one did.

#include "analysis/kernel/explainer.h"
#include "analysis/kernel/site.h"
#include "analysis/kernel/work.h"
#include "analysis/report/location.h"

#include <llvm/ADT/DenseSet.h>

#include <map>
#include <memory>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace warplint::engine {

/// What a site is to the user. No count depends on it.
struct Description {
  /// Its line and the calls that lead there, innermost first, outside system headers.
  std::vector<Location> chain;
  /// Where a finding about it stands. None if it has no place in the user's files.
  std::optional<Location> place;
  /// The name of the pointer or array.
  std::string array;
  /// The width of the accesses in the source: less if they were merged, more if it was narrowed.
  unsigned sourceBytes = 0;
  /// It is half of a struct that Clang copies 8 bytes at a time.
  bool isHalfOfCopy = false;
  /// The address as the user wrote it, or as near to that as is known.
  Expression written;
  /// Of a machine instruction: its place in the code, and whether it spills or refills a register.
  std::optional<uint32_t> offset;
  bool isSpill = false;
};

/// A call whose accesses cannot be seen.
struct HiddenCall {
  std::optional<Location> place;
  Reason reason;
};

struct Kernel {
  /// Computes the sites' addresses and predicates from its arguments. It has only two-way branches,
  /// and its loops are in LLVM's simplified and closed form.
  llvm::Function *function = nullptr;
  std::vector<Site> sites;
  /// One for each site.
  std::vector<Description> descriptions;
  std::vector<HiddenCall> hiddenCalls;
  /// One for each way into a trap, whose predicate holds in the lanes that take it. `function`
  /// itself goes on as if none did.
  std::vector<Site> traps;
  /// The calls in `function` that return what is in memory at their operands.
  llvm::DenseSet<const llvm::Value *> loadCalls;
  /// The calls that stand for instructions that are not modelled, and their names.
  std::map<const llvm::Value *, std::string> unmodelledCalls;
  /// Why none of its counts is exact, if there is such a reason.
  Reason caveat;
  /// For the values of `function`.
  std::unique_ptr<Explainer> explainer;
  /// Where a finding about an instruction of `function` stands.
  std::function<std::optional<Location>(const llvm::Instruction &)> placeOf;
  Work work;

  /// The address of a site as an expression of `function`, without its `offset`.
  Expression addressOf(unsigned site) const;
};

/// Asserts what `Kernel` promises, and verifies its IR. Does nothing without assertions.
void checkInvariants(const Kernel &kernel);

/// The IR, with each site as a comment before its instruction.
void dump(const Kernel &kernel, llvm::raw_ostream &out);

} // namespace warplint::engine
