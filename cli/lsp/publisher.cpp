#include "cli/lsp/publisher.h"

#include "cli/lsp/uri.h"

#include <set>

namespace warplint::lsp {

Files filesOf(const Workspace &workspace) {
  auto read = std::make_shared<std::map<std::string, File>>();
  return [&workspace, read](const std::string &path) -> File {
    if (const Workspace::Document *document = workspace.find(path))
      return {document->uri, document->text};
    File &file = (*read)[path];
    if (!file.text) {
      file.uri = uriOf(path);
      file.text = std::make_shared<Text>(readFile(path).value_or(""));
    }
    return file;
  };
}

void Publisher::publish(Workspace &workspace, Connection &connection) {
  Files files = filesOf(workspace);
  std::map<std::string, llvm::json::Array> byFile;
  for (const auto &[path, earlier] : sent)
    byFile.try_emplace(path);
  for (const auto &[path, document] : workspace.all())
    byFile.try_emplace(path);
  std::set<std::pair<Location, Check>> seen;
  workspace.forEachResults([&](const Results &results, bool isCurrent) {
    // An open document may have changed under results that are out of date.
    for (const Finding &finding : results.report().findings)
      if ((isCurrent || !workspace.find(finding.location.file)) &&
          seen.emplace(finding.location, finding.check).second)
        byFile[finding.location.file].push_back(diagnosticOf(finding, files));
  });

  for (auto &[path, diagnostics] : byFile) {
    const Workspace::Document *document = workspace.find(path);
    if (document && !workspace.resultsFor(path))
      continue;
    Sent &last = sent[path];
    std::optional<int64_t> version = document ? std::optional(document->version) : std::nullopt;
    if (document || last.uri.empty())
      last.uri = files(path).uri;
    if (!last.uri.empty() &&
        (last.diagnostics != diagnostics || (version && last.version != version))) {
      llvm::json::Object parameters{{"uri", last.uri},
                                    {"diagnostics", llvm::json::Array(diagnostics)}};
      if (version)
        parameters["version"] = *version;
      connection.notify("textDocument/publishDiagnostics", std::move(parameters));
    }
    last.version = version;
    last.diagnostics = std::move(diagnostics);
    if (!document && last.diagnostics.empty())
      sent.erase(path);
  }
}

} // namespace warplint::lsp
