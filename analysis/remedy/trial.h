#pragma once

// Tries an edit on the requests that it would touch, and judges what comes of it.

#include "analysis/pattern/counted_launch.h"

namespace warplint::engine {

/// What the accesses that an edit touches would cost after it.
struct Trial {
  std::map<unsigned, Effort> after;
  /// Some requests stood for others.
  bool isSampled = false;

  /// The sum of their sectors or wavefronts.
  double total() const;
};

/// The requests of some accesses, or an even sample of them, to be tried at other addresses. They
/// may outlive their launch.
class Requests {
public:
  Requests(const CountedLaunch &launch, llvm::ArrayRef<unsigned> numbers);

  /// Takes the offset of a lane's bytes in their array, and how many they are.
  using Placement = llvm::function_ref<uint64_t(uint64_t offset, unsigned bytes)>;

  /// Accesses that the compiler merged stay so only up to `alignment` bytes.
  Trial movedBy(Placement place, uint64_t alignment = ~uint64_t{0}) const;

private:
  struct Sample {
    unsigned number;
    Site::Kind kind;
    Request request;
    double weight;
  };

  const Gpu &gpu;
  std::vector<Sample> samples;
  bool isSampled = false;
};

/// What `requests` of an access would cost if each of 32 lanes had the address `addressOf` it.
Effort effortWith(const CountedLaunch &launch, unsigned number, double requests,
                  llvm::function_ref<uint64_t(unsigned lane)> addressOf);

/// Whether an edit takes an access up to `threshold`, or so close that a trial cannot tell.
bool turnsWasteful(const Effort &before, const Effort &after, double threshold);

/// The accesses that would reach the threshold of their check, and do not now.
std::vector<unsigned> spoiled(const CountedLaunch &launch, const Trial &trial);

/// Whether the access falls below the threshold of its check or loses a third of its cost, and all
/// that are touched cost less than `share` of what they did.
bool helps(const CountedLaunch &launch, const Trial &trial, unsigned number, double share = 0.8);

/// Whether the access falls below the threshold of its check, and none is `spoiled`.
bool cures(const CountedLaunch &launch, const Trial &trial, unsigned number);

/// ": the access then takes 4 sectors per request", followed by `sideEffects`.
std::string outcome(const CountedLaunch &launch, const Trial &trial, unsigned number,
                    llvm::StringRef subject = "the access");

/// ", but the store to 'c' on line 9 then takes 32 sectors where 4 would do", or nothing.
std::string sideEffects(const CountedLaunch &launch, const Trial &trial);

/// "store to 'out'". Without an operation, it is both loaded and stored: "update of 'out'".
std::string subjectOf(std::optional<Op> op, const std::string &array);

} // namespace warplint::engine
