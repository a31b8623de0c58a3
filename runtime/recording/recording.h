#pragma once

#include "analysis/report/launch.h"
#include "analysis/report/options.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <map>
#include <string>
#include <vector>

namespace warplint {

struct RecordedFile {
  /// On the machine that compiled the program.
  std::string path;
  /// 0 if the compiler did not say.
  uint64_t size = 0;
  /// `hashOfSource` of its text. Empty in older recordings, and if the recorder did not have it.
  std::string hash;
};

struct RecordedLine {
  /// Into `Recording::files`.
  size_t file = 0;
  unsigned line = 0;
};

/// What one machine instruction did in one memory space.
struct RecordedAccess {
  Space space = Space::Global;
  Op op = Op::Load;
  unsigned bytes = 4;
  /// One half of an asynchronous copy.
  bool isCopy = false;
  /// `requests` includes those whose lanes were all predicated off.
  Counts counts;
  /// Its line, then the calls that it was inlined into. Empty without `-lineinfo`.
  std::vector<RecordedLine> source;
  /// In bytes from the start of its function's code. Older recordings lack it.
  std::optional<uint64_t> offset;
};

/// Hardware counters by the names in `hardwareCounters`. One that was not read is absent.
struct Counters : std::map<std::string, uint64_t> {
  std::optional<uint64_t> get(const std::string &name) const {
    auto found = find(name);
    return found == end() ? std::nullopt : std::optional(found->second);
  }
};

struct RecordedLaunch {
  /// Which run of the program it is from, counted from 1.
  unsigned run = 1;
  std::string symbol;
  std::string device;
  /// What the driver told of that device. Older recordings lack it.
  std::map<std::string, uint64_t> figures;
  std::string arch;
  std::optional<Compiler> compiler;
  bool isDebugBuild = false;
  /// One, or those of one graph, which were measured as a sum.
  std::vector<Launch> calls;
  /// Absent if they were not measured.
  std::optional<std::vector<RecordedAccess>> accesses;
  Counters counters;
  /// Why it has neither, if the reason is this launch's own.
  std::string unmeasured;
  /// Into `Recording::cubins`.
  std::optional<size_t> cubin;

  bool isMeasured() const { return accesses || !counters.empty(); }
};

struct SkippedLaunches {
  std::string symbol;
  std::string reason;
  uint64_t launches = 0;
};

struct Recording {
  std::string program;
  std::vector<RecordedFile> files;
  /// Never empty. A launch that a second run repeated stands once, with that run's counters.
  std::vector<RecordedLaunch> launches;
  std::vector<SkippedLaunches> skipped;
  /// What went wrong while recording, and how it ended if not in the ordinary way.
  std::vector<std::string> notices;
  /// The machine code that ran, unless it was left out.
  std::vector<std::string> cubins;
};

/// Reads the JSON Lines that docs/verify.md describes. A recording that was cut short gives its
/// whole launches and a notice. Anything else that is amiss is an error that names the line.
llvm::Expected<Recording> readRecording(llvm::StringRef text);

/// Moves the counters of each launch of a later run to the same launch of the first. Returns how
/// many it dropped, as they repeat a launch of the first with other values.
size_t joinRuns(std::vector<RecordedLaunch> &launches);

} // namespace warplint
