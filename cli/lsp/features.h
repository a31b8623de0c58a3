#pragma once

// What the editor shows, made from reports. Nothing here keeps state or knows of the transport.

#include "analysis/report/report.h"
#include "cli/lsp/text.h"

#include <llvm/Support/JSON.h>

#include <functional>

namespace warplint::lsp {

/// A file as the editor sees it, whether it is open or not.
struct File {
  std::string uri;
  std::shared_ptr<const Text> text;
};

/// By real path.
using Files = std::function<File(const std::string &)>;

llvm::json::Value diagnosticOf(const Finding &finding, const Files &files);

/// "32/4 sectors" after each access in `range`: what a typical request costs, and its ideal.
llvm::json::Value inlayHints(const Report &report, const std::string &path, llvm::lsp::Range range,
                             const Files &files);

llvm::json::Value hover(const Report &report, const std::string &path, llvm::lsp::Position position,
                        const Files &files, bool isMarkdown);

/// The findings that touch the lines of `range`.
std::vector<const Finding *> findingsAt(const Report &report, const std::string &path,
                                        llvm::lsp::Range range);

/// Their fixes, and a suppression for each.
llvm::json::Value codeActions(llvm::ArrayRef<const Finding *> findings, const Files &files);

} // namespace warplint::lsp
