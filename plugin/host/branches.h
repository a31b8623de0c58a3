#pragma once

#include "plugin/host/variants.h"

namespace warplint::host {

/// Tells launches that are sure to happen from those that rest on a guess. A branch on an unknown
/// is no guess if its other way ends the program and launches nothing, as after `if (error)
/// exit(1)`.
class Branches {
public:
  /// The program may go on without taking the way of `fact`.
  void noteOptional(const Fact &fact) { at(fact).isOptional = true; }
  /// Every run that comes to the branch takes this way at some time, as it does a loop's exit.
  void noteTaken(const Fact &fact) { at(fact).isTaken[fact.holds] = true; }
  void noteLaunch(const Fact *path);

  /// To be asked only after all has been noted.
  bool isGuess(const Fact *path);

private:
  struct Branch {
    bool isOptional = false;
    /// By the condition's outcome.
    std::array<bool, 2> isTaken{}, launches{};
  };

  Branch &at(const Fact &fact) { return branches[{fact.condition, fact.earlier}]; }

  llvm::DenseMap<std::pair<Value, const Fact *>, Branch> branches;
  llvm::DenseMap<const Fact *, bool> guesses;
};

/// How often a loop runs whose `condition` compares a constant with one of the `changing` values,
/// which starts at a constant and grows by one; 0 for any other loop.
uint64_t tripsOf(Value condition, const ChangingValues &changing);

} // namespace warplint::host
