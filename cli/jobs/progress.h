#pragma once

#include <llvm/ADT/StringRef.h>

namespace warplint {

/// One line on the terminal, which each call replaces and which goes with this object. Nothing is
/// shown if stderr is no terminal.
class Progress {
public:
  Progress();
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

  /// Cut to the terminal's width.
  void show(llvm::StringRef text) const;

  /// A bar, if there are several files.
  void showFiles(size_t done, size_t total) const;

private:
  bool isShown;
};

} // namespace warplint
