#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace warplint {

/// The lines of a text, which end in LF, CRLF or CR. Lines and columns are those of `Location`.
class Lines {
public:
  /// `text` must outlive this.
  explicit Lines(llvm::StringRef text);

  unsigned count() const { return starts.size(); }

  /// Without its ending. Empty if there is no such line.
  llvm::StringRef operator[](unsigned line) const;

  /// A place past the end of its line, or of the text, gives that end.
  size_t offsetOf(unsigned line, unsigned column) const;

  /// The first line's ending, or LF.
  llvm::StringRef ending() const;

private:
  llvm::StringRef text;
  std::vector<size_t> starts{0};
};

} // namespace warplint
