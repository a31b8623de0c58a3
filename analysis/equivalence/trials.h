#pragma once

// From the launches of two kernels to the pairs of launches that are run.

#include "analysis/equivalence/run.h"
#include "analysis/report/launch_function.h"

namespace warplint::equivalence {

/// Of the old kernel and of the new one.
template <class T> using Both = std::array<T, 2>;

struct Trial {
  enum class Kind {
    Ordinary,
    /// One size is in the thousands, or past the threads of a grid that does not grow.
    Long,
    /// One size is past the threads of a new grid that stops growing, though the old one does not,
    /// and the new kernel does not read its grid's size.
    PastCap,
    /// Near 2^31 elements.
    Huge,
    /// It has sizes of 1, or pointers that are equal, null or less aligned. The host may never do
    /// that.
    Variant,
  };

  struct Buffer {
    std::string name;
    symbolic::Buffer::Kind kind = symbolic::Buffer::Kind::Unknown;
    bool isRestricted = false;
  };

  Kind kind = Kind::Ordinary;
  std::string sizes;
  std::vector<Buffer> buffers;
  Both<Start> starts;
  /// The host code never makes it. So it can show that the kernels agree, but not that they differ.
  bool isImagined = false;
};

/// A launch of the old kernel, and that of the new one which takes its place. Each has a field for
/// every integer and pointer that its kernel reads.
struct Pairing {
  Both<symbolic::LaunchFunction> functions;
  Sizes usual;
  /// For each parameter of the new kernel, its position in the old one's, or a position past those.
  std::vector<uint32_t> positions;
  /// Whether the buffers that the two name alike are the same, wherever they are passed.
  bool sharesNames = false;
  /// If its block is made up, that: "32x8".
  std::string madeUpBlock;
};

/// The reason if they cannot be paired.
llvm::Expected<std::vector<Pairing>> pairLaunches(Both<const Subject *> subjects,
                                                  Both<const Code *> codes);

/// None if the host code launches only one of the kernels at these sizes, or neither.
std::optional<Trial> trialAt(const Sizes &sizes, const Pairing &pairing, Both<const Code *> codes);

/// Small, ragged, long, empty and huge ones, the most telling first.
std::vector<Trial> trialsOf(const Pairing &pairing, Both<const Code *> codes, const Sizes &given);

/// Those in which a size is at or beside `value`.
std::vector<Trial> trialsAround(int64_t value, const Pairing &pairing, Both<const Code *> codes,
                                const Sizes &given);

/// `written` has a flag for each buffer.
std::vector<Trial> variantsOf(const Trial &trial, Both<const Code *> codes,
                              const std::vector<bool> &written);

/// Those in which a pointer that a branch tests is less aligned than any that the host passes. They
/// reach the path that a rewrite keeps for such pointers.
std::vector<Trial> misalignmentsOf(const Trial &trial, Both<const Code *> codes);

/// For a launch whose every block is too long, the same grids with smaller arguments: all of them
/// small, and then each in turn as it was. An argument keeps its remainder by `modulus`. None
/// unless the two kernels get the same large numbers, and several.
std::vector<Trial> reductionsOf(const Trial &trial, Both<const Code *> codes, uint64_t modulus);

/// Unless it is none, or `trials` has its launches.
void addTrial(std::vector<Trial> &trials, std::optional<Trial> trial, Trial::Kind kind);

} // namespace warplint::equivalence
