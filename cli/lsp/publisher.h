#pragma once

#include "cli/lsp/connection.h"
#include "cli/lsp/features.h"
#include "cli/lsp/workspace.h"

namespace warplint::lsp {

/// The open documents' texts, and for other files the disk's. Each is read once.
Files filesOf(const Workspace &workspace);

/// Keeps the editor's diagnostics equal to the findings of all translation units.
class Publisher {
public:
  /// Sends the diagnostics of each file for which they differ from those sent last, and of each
  /// open document once for each of its versions.
  void publish(Workspace &workspace, Connection &connection);

private:
  struct Sent {
    std::string uri;
    llvm::json::Array diagnostics;
    std::optional<int64_t> version;
  };

  std::map<std::string, Sent> sent;
};

} // namespace warplint::lsp
