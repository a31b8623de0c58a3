#include "cli/lsp/worker.h"

#include "analysis/report/json.h"
#include "cli/lsp/linter.h"
#include "support/json.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace warplint::lsp {
namespace {

namespace json = llvm::json;

/// Any other request is JSON.
constexpr const char *cancellation = "cancel";

std::string replyWith(const Linter &linter, const char *key, llvm::StringRef text) {
  json::Array inputs;
  for (const std::string &file : linter.inputs())
    inputs.push_back(validUtf8(file));
  return llvm::formatv(
      "{0}", json::Value(json::Object{{key, validUtf8(text)}, {"inputs", std::move(inputs)}}));
}

/// Waits for `run`, unless a cancellation or the end of `requests` comes first.
bool awaitRun(Child &run, FrameReader &requests) {
  while (!requests.next()) {
    std::array<pollfd, 2> waiting{{{requests.descriptor(), POLLIN}, {run.descriptor(), POLLIN}}};
    llvm::sys::RetryAfterSignal(-1, poll, waiting.data(), waiting.size(), -1);
    if (waiting[0].revents != 0 && !requests.receive())
      return false;
    if (waiting[1].revents != 0 && !run.receive())
      return true;
  }
  return false;
}

llvm::Expected<std::string> answer(llvm::StringRef message, Linter &linter, FrameReader &requests) {
  json::Value request = llvm::cantFail(json::parse(message));
  json::Path::Root root;
  json::ObjectMapper fields(request, root);
  std::map<std::string, std::string> contents;
  int64_t number = 0;
  fields.map("contents", contents);
  fields.map("depth", number);
  auto depth = static_cast<Depth>(number);
  if (llvm::Error error = linter.update(contents))
    return error;
  if (runsCompilerAt(depth) && !linter.canRefine())
    return "{}";
  auto run = Child::start([&] {
    bool fixes = provesFixesAt(depth);
    std::string outcome = toJson(runsCompilerAt(depth) ? linter.refine(fixes) : linter.run(fixes));
    return replyWith(linter, "outcome", outcome);
  });
  if (!run)
    return run.takeError();
  return awaitRun(**run, requests) ? (*run)->finish() : "{}";
}

void serveRequests(int socket, Linter &linter) {
  FrameReader requests(socket);
  while (requests.receive())
    while (std::optional<std::string> message = requests.next()) {
      if (*message == cancellation)
        continue;
      llvm::Expected<std::string> reply = answer(*message, linter, requests);
      sendFrame(socket,
                reply ? *reply : replyWith(linter, "failure", llvm::toString(reply.takeError())));
    }
}

} // namespace

llvm::Expected<std::unique_ptr<Worker>>
Worker::start(const std::string &path, const SourceOptions &options, bool usePreamble) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return llvm::createStringError("cannot start a process: " + llvm::sys::StrError());
  auto process = Child::start([&] {
    close(ends[0]);
    Linter linter(path, options, usePreamble);
    serveRequests(ends[1], linter);
    return std::string();
  });
  close(ends[1]);
  if (process)
    return std::unique_ptr<Worker>(new Worker(std::move(*process), ends[0]));
  close(ends[0]);
  return process.takeError();
}

Worker::~Worker() { close(descriptor()); }

void Worker::lint(const std::map<std::string, std::string> &contents, Depth depth) {
  json::Object files;
  for (const auto &[file, text] : contents)
    files[validUtf8(file)] = text;
  json::Value request =
      json::Object{{"contents", std::move(files)}, {"depth", static_cast<int>(depth)}};
  sendFrame(descriptor(), llvm::formatv("{0}", request).str());
}

void Worker::cancel() { sendFrame(descriptor(), cancellation); }

std::optional<Worker::Reply> Worker::receive() {
  Reply reply;
  if (!replies.receive()) {
    llvm::Expected<std::string> end = process->finish();
    reply.failure = end ? "stopped" : llvm::toString(end.takeError());
    reply.died = true;
    return reply;
  }
  std::optional<std::string> message = replies.next();
  if (!message)
    return std::nullopt;
  json::Value value = llvm::expectedToOptional(json::parse(*message)).value_or(json::Object());
  json::Path::Root root;
  json::ObjectMapper fields(value, root);
  std::optional<std::string> outcome;
  fields.map("outcome", outcome);
  fields.mapOptional("failure", reply.failure);
  fields.mapOptional("inputs", reply.inputs);
  if (outcome)
    if (llvm::Error error = readJson(*outcome).moveInto(reply.outcome))
      reply.failure = llvm::toString(std::move(error));
  return reply;
}

} // namespace warplint::lsp
