#include "cli/lsp/client.h"

#include "cli/lsp/uri.h"
#include "generated/build_info.h"

#include <llvm/Support/LSP/Protocol.h>

namespace warplint::lsp {

namespace json = llvm::json;

const json::Value *member(const json::Value &root, std::initializer_list<llvm::StringRef> keys) {
  const json::Value *value = &root;
  for (llvm::StringRef key : keys)
    value = value && value->getAsObject() ? value->getAsObject()->get(key) : nullptr;
  return value;
}

Client readClient(const json::Value &parameters) {
  auto get = [&](std::initializer_list<llvm::StringRef> keys) {
    const json::Value *value = member(parameters, keys);
    return value ? *value : nullptr;
  };
  json::Value formats = get({"capabilities", "textDocument", "hover", "contentFormat"});
  return {
      .root = pathOf(get({"rootUri"}).getAsString().value_or(""), ""),
      .showsMarkdown =
          formats.getAsArray() && llvm::is_contained(*formats.getAsArray(), "markdown"),
      .takesActionLiterals =
          get({"capabilities", "textDocument", "codeAction", "codeActionLiteralSupport"}).kind() ==
          json::Value::Object,
      .appliesEdits = get({"capabilities", "workspace", "applyEdit"}) == true,
      .refreshesHints = get({"capabilities", "workspace", "inlayHint", "refreshSupport"}) == true,
      .allowsCompiler = get({"initializationOptions", "runCompiler"}) == true};
}

json::Value introduction(const Client &client) {
  json::Object capabilities{
      {"textDocumentSync",
       json::Object{{"openClose", true},
                    {"change", static_cast<int>(llvm::lsp::TextDocumentSyncKind::Incremental)}}},
      {"hoverProvider", true},
      {"inlayHintProvider", true},
      {"codeActionProvider", client.appliesEdits}};
  if (client.takesActionLiterals)
    capabilities["codeActionProvider"] = json::Object{{"codeActionKinds", json::Array{"quickfix"}}};
  else if (client.appliesEdits)
    capabilities["executeCommandProvider"] = json::Object{{"commands", json::Array{applyCommand}}};
  return json::Object{{"capabilities", std::move(capabilities)},
                      {"serverInfo", json::Object{{"name", "warplint"}, {"version", version}}}};
}

json::Value actionsFor(const Client &client, json::Value actions) {
  if (client.takesActionLiterals)
    return actions;
  json::Array commands;
  if (client.appliesEdits)
    for (const json::Value &action : *actions.getAsArray())
      commands.push_back(json::Object{{"title", *member(action, {"title"})},
                                      {"command", applyCommand},
                                      {"arguments", json::Array{*member(action, {"edit"})}}});
  return commands;
}

} // namespace warplint::lsp
