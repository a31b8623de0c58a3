#include "cli/lsp/server.h"

#include "cli/lsp/client.h"
#include "cli/lsp/publisher.h"
#include "cli/lsp/uri.h"
#include "support/json.h"
#include "support/paths.h"

#include <llvm/Support/Errno.h>

#include <set>

namespace warplint::lsp {
namespace {

/// `CodeActionTriggerKind.Automatic`
constexpr int64_t automaticTrigger = 2;

namespace json = llvm::json;
using llvm::lsp::ErrorCode;

class Server {
public:
  Server(int input, llvm::raw_ostream &out, const SourceOptions &options)
      : connection(input, out), workspace(options) {}

  bool run() {
    for (;;) {
      std::vector<pollfd> waiting{{connection.frames.descriptor(), POLLIN}};
      int timeout = workspace.prepareToWait(waiting);
      llvm::sys::RetryAfterSignal(-1, poll, waiting.data(), waiting.size(), timeout);
      if (std::vector<std::string> finished = workspace.receive(waiting); !finished.empty())
        announce(finished);
      if (waiting[0].revents != 0 && !connection.frames.receive())
        return isShutDown;
      while (std::optional<Message> message = connection.next()) {
        if (message->method == "exit")
          return isShutDown;
        dispatch(*message);
      }
      answerWaiting();
    }
  }

private:
  /// A request that is answered once the results for its document's text are there.
  struct Question {
    json::Value id;
    std::string path;
    /// Gives nothing if it needs the fixes, and they are not among the results.
    std::function<std::optional<json::Value>(const Report &, bool hasFixes)> answer;
  };

  void dispatch(const Message &message) {
    llvm::Error error = handle(message);
    if (error && message.id)
      connection.reply(*message.id, std::move(error));
    else if (error && isInitialized)
      log(message.method + ": " + llvm::toString(std::move(error)));
    else
      llvm::consumeError(std::move(error));
  }

  llvm::Error handle(const Message &message) {
    const std::string &method = message.method;
    if (message.id && method == "initialize")
      return initialize(message);
    if (!isInitialized)
      return protocolError(ErrorCode::ServerNotInitialized, "initialize must come first");
    if (isShutDown)
      return protocolError(ErrorCode::InvalidRequest, "the server is shut down");
    if (!message.id) {
      if (method == "textDocument/didOpen")
        return call(&Server::open, message);
      if (method == "textDocument/didChange")
        return call(&Server::change, message);
      if (method == "textDocument/didClose")
        return call(&Server::close, message);
      if (const json::Value *id = member(message.parameters, {"id"});
          id && method == "$/cancelRequest")
        refuse(ErrorCode::RequestCancelled, [&](const Question &it) { return it.id == *id; });
      return llvm::Error::success();
    }
    if (method == "textDocument/hover")
      return call(&Server::askHover, message);
    if (method == "textDocument/inlayHint")
      return call(&Server::askHints, message);
    if (method == "textDocument/codeAction")
      return call(&Server::askActions, message);
    if (method == "workspace/executeCommand")
      return execute(message);
    if (method != "shutdown")
      return protocolError(ErrorCode::MethodNotFound, "unknown method '" + method + "'");
    refuse(ErrorCode::RequestCancelled, [](const Question &) { return true; });
    isShutDown = true;
    connection.reply(*message.id, nullptr);
    return llvm::Error::success();
  }

  template <class Parameters>
  llvm::Error call(void (Server::*handler)(const Parameters &, const std::string &path,
                                           const Message &),
                   const Message &message) {
    const json::Value *named = member(message.parameters, {"textDocument", "uri"});
    std::string uri = named ? named->getAsString().value_or("").str() : "";
    // LLVM's types take only the URIs of files.
    json::Value given = message.parameters;
    if (uri.starts_with("untitled:"))
      (*given.getAsObject()->getObject("textDocument"))["uri"] = uriOf(pathOf(uri, client.root));
    auto parameters =
        llvm::lsp::MessageHandler::parse<Parameters>(given, message.method, "message");
    if (!parameters)
      return parameters.takeError();
    // A link may come to point elsewhere, and a new file comes to exist, while it is open.
    llvm::StringRef file = parameters->textDocument.uri.file();
    auto open =
        llvm::find_if(workspace.all(), [&](const auto &it) { return it.second.file == file; });
    std::string path = open != workspace.all().end() ? open->first : realPath(file);
    (this->*handler)(*parameters, path, message);
    return llvm::Error::success();
  }

  llvm::Error initialize(const Message &message) {
    client = readClient(message.parameters);
    if (client.allowsCompiler)
      workspace.allowCompiler();
    isInitialized = true;
    connection.reply(*message.id, introduction(client));
    return llvm::Error::success();
  }

  llvm::Error execute(const Message &message) {
    const json::Value *name = member(message.parameters, {"command"});
    const json::Value *arguments = member(message.parameters, {"arguments"});
    const json::Array *edits = arguments ? arguments->getAsArray() : nullptr;
    if (!name || *name != applyCommand || !edits || edits->size() != 1)
      return protocolError(ErrorCode::InvalidParams, "no code action has this command");
    connection.call("workspace/applyEdit", json::Object{{"edit", edits->front()}}, ++requestsSent);
    connection.reply(*message.id, nullptr);
    return llvm::Error::success();
  }

  void open(const llvm::lsp::DidOpenTextDocumentParams &parameters, const std::string &path,
            const Message &message) {
    const llvm::lsp::TextDocumentItem &item = parameters.textDocument;
    llvm::StringRef uri = *member(message.parameters, {"textDocument", "uri"})->getAsString();
    workspace.set(
        path, {uri.str(), item.uri.file().str(), std::make_shared<Text>(item.text), item.version});
    publisher.publish(workspace, connection);
  }

  void change(const llvm::lsp::DidChangeTextDocumentParams &parameters, const std::string &path,
              const Message &) {
    const Workspace::Document *document = workspace.find(path);
    if (!document)
      return log("a document was changed that is not open: " + path);
    std::shared_ptr<const Text> text = document->text;
    for (const llvm::lsp::TextDocumentContentChangeEvent &edit : parameters.contentChanges) {
      size_t begin = edit.range ? text->offsetOf(edit.range->start) : 0;
      size_t end = edit.range ? text->offsetOf(edit.range->end) : text->contents.size();
      text = std::make_shared<Text>(text->contents.substr(0, begin) + edit.text +
                                    text->contents.substr(std::max(begin, end)));
    }
    refuse(ErrorCode::ContentModified, [&](const Question &it) { return it.path == path; });
    workspace.set(path, {document->uri, document->file, text, parameters.textDocument.version});
  }

  void close(const llvm::lsp::DidCloseTextDocumentParams &, const std::string &path,
             const Message &) {
    workspace.close(path);
    missingHeaders.erase(path);
    publisher.publish(workspace, connection);
  }

  void askHover(const llvm::lsp::TextDocumentPositionParams &parameters, const std::string &path,
                const Message &message) {
    questions.push_back({*message.id, path, [=, this](const Report &report, bool) {
                           return hover(report, path, parameters.position, filesOf(workspace),
                                        client.showsMarkdown);
                         }});
  }

  void askHints(const llvm::lsp::InlayHintsParams &parameters, const std::string &path,
                const Message &message) {
    questions.push_back({*message.id, path, [=, this](const Report &report, bool) {
                           return inlayHints(report, path, parameters.range, filesOf(workspace));
                         }});
  }

  /// Takes only the document and the range, as LLVM's own type refuses other servers' diagnostics.
  void askActions(const llvm::lsp::InlayHintsParams &parameters, const std::string &path,
                  const Message &message) {
    const json::Value *only = member(message.parameters, {"context", "only"});
    if (only && only->getAsArray() && !llvm::is_contained(*only->getAsArray(), "quickfix"))
      return connection.reply(*message.id, json::Array());
    // An editor asks of its own accord whenever the cursor moves. That starts the search for fixes,
    // which takes seconds, and does not wait for it.
    const json::Value *trigger = member(message.parameters, {"context", "triggerKind"});
    bool waits = trigger == nullptr || trigger->getAsInteger() != automaticTrigger;
    auto answer = [=, this](const Report &report, bool hasFixes) -> std::optional<json::Value> {
      std::vector<const Finding *> findings = findingsAt(report, path, parameters.range);
      if (!hasFixes && llvm::any_of(findings, [](auto *it) { return !it->remedies.empty(); }) &&
          !workspace.resultsFor(path, /*withFixes=*/true) && waits)
        return std::nullopt;
      return actionsFor(client, codeActions(findings, filesOf(workspace)));
    };
    questions.push_back({*message.id, path, answer});
  }

  void answerWaiting() {
    llvm::erase_if(questions, [&](const Question &question) {
      std::optional<json::Value> answer;
      if (!workspace.find(question.path))
        answer.emplace(nullptr);
      for (bool withFixes : {false, true})
        if (const Results *results =
                answer ? nullptr : workspace.resultsFor(question.path, withFixes))
          answer = question.answer(results->report(), withFixes);
      if (answer)
        connection.reply(question.id, std::move(*answer));
      return answer.has_value();
    });
  }

  void refuse(ErrorCode code, llvm::function_ref<bool(const Question &)> matches) {
    for (const Question &question : questions)
      if (matches(question))
        connection.reply(question.id, protocolError(code, "the request is out of date"));
    llvm::erase_if(questions, matches);
  }

  void announce(llvm::ArrayRef<std::string> finished) {
    publisher.publish(workspace, connection);
    if (client.refreshesHints)
      connection.call("workspace/inlayHint/refresh", nullptr, ++requestsSent);
    // Of the compiler's errors, this one says that the set-up is wrong.
    for (const std::string &path : finished)
      if (const Results *results = workspace.resultsFor(path)) {
        for (const std::string &notice : results->notices())
          if (notices.insert(notice).second)
            log(notice);
        for (const Problem &error : results->compileErrors())
          if (error.message.ends_with("file not found") && missingHeaders.insert(path).second)
            log(placeOf(error.location) + ": " + error.message +
                "; give include paths in compile_commands.json, or after `warplint lsp --`");
      }
  }

  void log(const std::string &text) {
    connection.notify("window/logMessage",
                      json::Object{{"type", static_cast<int>(llvm::lsp::MessageType::Warning)},
                                   {"message", validUtf8(text)}});
  }

  Connection connection;
  Workspace workspace;
  Publisher publisher;
  std::vector<Question> questions;
  /// The documents for which a missing header was logged.
  std::set<std::string> missingHeaders;
  /// Those that were logged.
  std::set<std::string> notices;
  int64_t requestsSent = 0;
  Client client;
  bool isInitialized = false;
  bool isShutDown = false;
};

} // namespace

bool serve(int input, llvm::raw_ostream &out, const SourceOptions &options) {
  return Server(input, out, options).run();
}

} // namespace warplint::lsp
