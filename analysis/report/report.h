#pragma once

#include "analysis/hardware/gpu.h"
#include "analysis/report/check.h"
#include "analysis/report/cost.h"
#include "analysis/report/launch.h"
#include "analysis/report/location.h"
#include "analysis/report/options.h"
#include "analysis/report/remedy.h"

#include <optional>
#include <string>
#include <vector>

namespace warplint {

/// How sure a count is, surest first.
enum class Certainty {
  /// The GPU will count this.
  Exact,
  /// Counted from source, sampled, or not determined by the code.
  Estimated,
  /// Holds under a stated assumption.
  Conditional,
  /// Depends on data, or on something that is not modelled.
  Unknown,
};

/// What a kernel is written in, as far as that decides which advice its author can follow.
enum class KernelLanguage { Cuda, Triton };

/// A kernel, or one instantiation of a kernel template.
struct KernelInfo {
  /// The mangled name; empty for a template that is never instantiated.
  std::string symbol;
  /// As users write it: "strided<2>".
  std::string name;
  Location location;
  /// Why it was not analysed; empty if it was.
  std::string skipped;
  CodeKind code = CodeKind::Source;
  /// For each thread. Only machine code tells them.
  std::optional<unsigned> registers, spillBytes;
  /// From its file's `-dlcm`. It applies to each GPU whose name has no ":ca" or ":cg".
  LoadCache loadCache = LoadCache::Default;
  KernelLanguage language = KernelLanguage::Cuda;
};

/// One analysis of a kernel, for one launch.
struct LaunchInfo {
  /// Index into `Report::kernels`.
  unsigned kernel = 0;
  Launch launch;
  /// What was assumed for want of knowledge: "blocks of 256 threads".
  std::vector<std::string> assumptions;
  /// Why the analysis stopped early ("a loop does not end ..."); empty if it ran to the end.
  std::string incomplete;
  /// None if it is incomplete, or the GPU is too old for the model.
  std::optional<LaunchCost> cost;
};

/// What one machine instruction adds to an access.
struct InstructionCounts {
  /// In bytes from the start of its kernel's code.
  uint32_t offset = 0;
  Certainty certainty = Certainty::Unknown;
  /// On the first GPU. Absent if they are not known.
  std::optional<Counts> totals;
};

/// The memory instructions that one access in the source became, in one launch.
struct Access {
  /// Index into `Report::launches`.
  unsigned launch = 0;
  /// The innermost place outside system headers.
  Location location;
  /// The calls that lead there from the kernel, innermost first, outside system headers.
  std::vector<Location> callers;
  /// The name of the pointer or array.
  std::string array;
  Space space = Space::Global;
  Op op = Op::Load;
  unsigned bytes = 0;
  Certainty certainty = Certainty::Unknown;
  /// Why the counts are not exact: the guess, the condition or what is unknown.
  std::string reason;
  /// Counts for the whole launch, one for each of `Report::gpus`. Empty when they are not known.
  std::vector<Counts> totals;
  /// The kind of request that wastes most in sum, or else the commonest. Its addresses are offsets
  /// from the start of the allocation or the shared array. Absent if none is made or known.
  std::optional<Request> typical;
  /// The least and the most that one request can cost on the first GPU. All 0 if none is made.
  Counts best;
  Counts worst;
  /// Only for a recorded launch that is counted from machine code.
  std::vector<InstructionCounts> instructions;
};

/// What a note is about, which decides its place in the short form of a finding.
enum class NoteKind {
  /// The cause, or anything else that every form shows as it is.
  Plain,
  /// What to change. Each is better than the one before.
  Remedy,
  /// The other accesses that the finding stands for.
  Coverage,
  /// The launch and its totals.
  Launch,
  /// The kernel's time, and what the last remedy gains.
  Cost,
  /// Shown only in the full form.
  Detail,
};

struct Note {
  Location location;
  /// In full.
  std::string message;
  NoteKind kind = NoteKind::Plain;
  /// What the short form keeps of a `Cost`: "about 6.4 times as fast (1.2 ms to 190 us ...)".
  std::string brief;
  /// What a `Launch` or a `Cost` rests on: "'n' = 1024".
  std::vector<std::string> assumptions;
};

struct Edit {
  /// The text to replace; an insertion ends where it starts.
  Location range;
  std::string text;
};

/// An edit that was applied in memory, compiled, compared with the old code, and priced.
struct Fix {
  /// What it does, with the times before and after.
  std::string title;
  std::vector<Edit> edits;
  /// Why it must be asked for ("changes the layout of 'Particle'"); empty if nothing is in doubt.
  std::string unsafe;
  /// How many times as fast its kernel becomes. None if the GPU is too old for the cost model.
  std::optional<double> gain;
  /// Floating-point results are equal as real numbers, but may round differently.
  bool reorders = false;
  /// It edits a helper or a type, which kernels of other files may use too.
  bool editsSharedCode = false;
  /// It changes how a kernel must be launched, and other files can link to that kernel.
  bool needsAllLaunches = false;
  /// The translation units in which it was compared and priced.
  std::vector<std::string> checkedIn;
  /// The others whose launches of its kernel were among those, and are edited if they must be.
  std::vector<std::string> launchedFrom;
  /// What it declares outside its kernel. Two fixes that share a name cannot be applied at once.
  std::vector<std::string> newNames;

  bool isSafe() const { return unsafe.empty() && !reorders; }
};

/// What is wrong at one place in the source, over all instantiations and launches.
struct Finding {
  Check check = Check::Uncoalesced;
  Severity severity = Severity::Warning;
  Location location;
  /// Without the name of the check.
  std::string message;
  std::vector<Note> notes;
  /// Indices into `Report::accesses`.
  std::vector<unsigned> accesses;
  /// Sectors or wavefronts above the ideal, weighted by the check. Where a launch's size is
  /// unknown, for a nominal one.
  uint64_t waste = 0;
  /// What its cure is estimated to save over all launches, and how many times as fast the launch
  /// that saves most would be.
  uint64_t savedNanoseconds = 0;
  std::optional<double> gain;
  /// Alternative cures, the best last.
  std::vector<Remedy> remedies;
  std::vector<Fix> fixes;
  /// The findings that were joined into this one, as one edit would cure them all. `dropFindings`
  /// reduces them to their places and words, once suppressions have been applied.
  std::vector<Finding> parts;
  /// Why remedies did not become fixes.
  std::vector<Note> refusals;
  /// Where `gain` holds, if the launch as it was priced gains too little: "on an H200".
  std::string gainCondition;
  /// It is a remark by default, and a warning if its cure gains enough.
  bool warnsIfCurePays = false;
  /// The estimate is sure that its cure gains less than `AnalysisOptions::minGain`, so
  /// `rankFindings` makes it a remark.
  bool gainsTooLittle = false;
};

/// The result of an analysis: plain data, from which every output format is made.
struct Report {
  std::vector<Gpu> gpus;
  Compiler compiler = Compiler::Nvcc;
  std::vector<KernelInfo> kernels;
  std::vector<LaunchInfo> launches;
  std::vector<Access> accesses;
  /// Warnings before remarks, and within each by the time saved, and then by waste.
  std::vector<Finding> findings;

  const KernelInfo &kernelOf(const Access &access) const {
    return kernels[launches[access.launch].kernel];
  }
};

} // namespace warplint
