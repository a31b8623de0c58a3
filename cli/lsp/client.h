#pragma once

#include <llvm/Support/JSON.h>

namespace warplint::lsp {

/// What the editor said of itself in `initialize`. What it leaves out, it cannot do.
struct Client {
  /// The folder that it has open; empty if none.
  std::string root;
  bool showsMarkdown = false;
  /// Otherwise a code action must be a command.
  bool takesActionLiterals = false;
  bool appliesEdits = false;
  bool refreshesHints = false;
  /// Whether the user lets the server run the compiler that a project names, with its flags. Even
  /// the toolkit's own nvcc is no safe default: it hands flags and file names to a shell.
  bool allowsCompiler = false;
};

Client readClient(const llvm::json::Value &parameters);

/// The result of `initialize`.
llvm::json::Value introduction(const Client &client);

/// The command whose one argument is an edit to apply.
inline constexpr const char *applyCommand = "warplint.apply";

/// The array `actions` in the form that `client` takes.
llvm::json::Value actionsFor(const Client &client, llvm::json::Value actions);

/// The member at the end of `keys`, or null.
const llvm::json::Value *member(const llvm::json::Value &root,
                                std::initializer_list<llvm::StringRef> keys);

} // namespace warplint::lsp
