#pragma once

#include "project/settings.h"
#include "project/source.h"

namespace warplint {

/// One file to lint: a source by `lint(job.source, job.settings)`, and any other by `lintBinary`.
struct Job {
  Source source;
  Settings settings;
  /// Why it cannot be run; empty if it can.
  std::string error;
  /// An assumption that the user must hear of; empty if there is none.
  std::string note;
  /// Whether `source.file` is PTX or holds machine code. Of `source`, only it and the toolkit
  /// count.
  bool isBinary = false;
  /// If not empty, the code of a binary job, and its file is only where findings stand.
  std::string cubin;
  /// Follows its kernels' names, where other cubins have kernels of the same names: " #2".
  std::string variant;
};

} // namespace warplint
