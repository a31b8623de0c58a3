#pragma once

#include "runtime/protocol.h"
#include "runtime/record/line_table.h"

#include <fstream>
#include <optional>

namespace warplint::record {

/// Writes the recorders' messages as a recording, which docs/verify.md describes. Every launch is
/// in the file as soon as it is added, and an existing file is kept until the first one.
class Transcript {
public:
  /// Throws if `path` cannot be written.
  Transcript(std::string path, const std::string &program, bool keepsCode);

  /// `run` counts the runs of the program, from 1.
  void add(const protocol::Message &message, unsigned run);

  /// Writes the end marker, if there was a launch. Throws if any write has failed.
  void finish(int waitStatus);

  uint64_t launches() const { return launches_; }
  uint64_t measuredLaunches() const { return measured_; }
  const std::vector<protocol::Notice> &notices() const { return notices_; }
  /// Whether another run, for hardware counters, would add anything.
  bool couldAddCounters() const;
  /// Launches of the first run that were not recorded, by reason.
  std::map<std::string, uint64_t> skipped() const;

private:
  void addLaunch(const protocol::Launch &launch, unsigned run);
  void addNotice(const protocol::Notice &notice);
  const LineTable &tableOf(const std::string &cubin);
  /// Writes the cubin in this file, unless an equal one was written. None if it cannot be read.
  std::optional<unsigned> codeOf(const std::string &cubin);
  unsigned numberOf(const SourceLine &source);
  void flush();

  std::string path_;
  bool keepsCode_;
  std::ofstream file_;
  /// Whole lines that are not in the file yet.
  std::string unwritten_;
  int writeError_ = 0;
  uint64_t launches_ = 0;
  bool hasCounters_ = false;
  uint64_t measured_ = 0;
  std::vector<protocol::Notice> notices_;
  /// By kernel and reason.
  std::map<std::pair<std::string, std::string>, uint64_t> skipped_;
  std::map<std::string, LineTable> tables_;
  std::map<std::string, unsigned> files_;
  /// The numbers of the cubins, by file, and by size and hash: each process has files of its own.
  std::map<std::string, std::optional<unsigned>> codeByFile_;
  std::map<std::pair<size_t, size_t>, unsigned> codeByContents_;
};

} // namespace warplint::record
