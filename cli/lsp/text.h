#pragma once

#include "analysis/report/location.h"
#include "support/lines.h"

#include <llvm/Support/LSP/Protocol.h>

namespace warplint::lsp {

/// The contents of a file. Translates between our places, in bytes from 1, and the protocol's, in
/// UTF-16 units from 0.
class Text {
public:
  explicit Text(std::string contents) : contents(std::move(contents)), lines(this->contents) {}
  Text(const Text &) = delete;
  Text &operator=(const Text &) = delete;

  llvm::lsp::Position positionOf(unsigned line, unsigned column) const;
  /// A point gives an empty range.
  llvm::lsp::Range rangeOf(const Location &location) const;
  unsigned columnOf(llvm::lsp::Position position) const;
  size_t offsetOf(llvm::lsp::Position position) const;

  const std::string contents;
  const Lines lines;
};

} // namespace warplint::lsp
