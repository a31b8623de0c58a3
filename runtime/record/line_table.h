#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

struct Elf;

namespace warplint::record {

struct SourceLine {
  std::string file;
  unsigned line = 0;
  /// The file's size, and its time in seconds, when it was compiled; 0 if the table does not say.
  uint64_t fileSize = 0, fileTime = 0;
};

/// Where the instructions of one cubin come from.
class LineTable {
public:
  /// A cubin that is damaged or has no line table gives an empty one.
  explicit LineTable(std::string cubin);

  /// The instruction's line, then the calls that it was inlined into, innermost first.
  std::vector<SourceLine> sourceOf(const std::string &function, uint64_t offset) const;

  /// "nvcc" or "clang"; empty without lines.
  std::string compiler() const;
  /// Whether it was built with `-G`.
  bool isDebugBuild() const { return isDebugBuild_; }

private:
  struct Row {
    uint64_t address = 0;
    /// Into `files_`.
    unsigned file = 0;
    /// 0 where there is no line, as past the end of a function.
    unsigned line = 0;
    /// The row of the call that this was inlined into, which comes earlier; else the row's own.
    size_t caller = 0;
  };

  void readRows(Elf *elf);

  std::map<std::string, uint64_t> functions_;
  std::vector<SourceLine> files_;
  /// In order of address.
  std::vector<Row> rows_;
  bool isDebugBuild_ = false;
};

} // namespace warplint::record
