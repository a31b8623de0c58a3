#include "cli/capture/keep.h"
#include "cli/capture/log.h"
#include "cli/command.h"
#include "cli/jobs/run.h"
#include "support/installation.h"
#include "support/json.h"
#include "support/output.h"
#include "support/paths.h"
#include "support/printable.h"
#include "support/process.h"
#include "support/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;

llvm::Expected<llvm::json::Array> entriesIn(llvm::StringRef text, const std::string &database) {
  llvm::Expected<llvm::json::Value> parsed = parseJson(text.empty() ? "[]" : text);
  if (!parsed)
    return llvm::createFileError(database, parsed.takeError());
  if (parsed->getAsArray() == nullptr)
    return llvm::createStringError("'" + database + "' is not a compilation database");
  return std::move(*parsed->getAsArray());
}

llvm::Expected<llvm::json::Array> earlierEntries(const std::string &database) {
  auto file = llvm::MemoryBuffer::getFile(database);
  if (!file && file.getError() != std::errc::no_such_file_or_directory)
    return llvm::createFileError(database, file.getError());
  return entriesIn(file ? (*file)->getBuffer() : "", database);
}

/// The file that follows `-o`; else empty.
std::string objectOf(llvm::ArrayRef<std::string> arguments, llvm::StringRef directory) {
  llvm::ArrayRef rest = arguments.drop_until([](auto &word) { return word == "-o"; });
  return rest.size() > 1 ? absolutePath(rest[1], directory) : "";
}

/// A build that is partly up to date compiles only some objects, so the others keep their entries.
llvm::Expected<llvm::json::Array> updated(const llvm::json::Array &earlier,
                                          std::vector<CompileCommand> commands) {
  llvm::sort(commands);
  llvm::json::Array entries;
  llvm::StringSet<> files, objects;
  for (CompileCommand &command : commands) {
    command.arguments.insert(command.arguments.begin(), command.program);
    if (!llvm::json::isUTF8(command.directory) ||
        !llvm::all_of(command.arguments, [](auto &word) { return llvm::json::isUTF8(word); }))
      return llvm::createStringError("the command for '" + command.file +
                                     "' is not UTF-8, so JSON cannot hold it");
    files.insert(command.file);
    objects.insert(objectOf(command.arguments, command.directory));
    entries.push_back(llvm::json::Object{{"directory", command.directory},
                                         {"file", command.file},
                                         {"arguments", command.arguments}});
  }
  for (const llvm::json::Value &entry : earlier)
    if (const llvm::json::Object *fields = entry.getAsObject()) {
      llvm::StringRef directory = fields->getString("directory").value_or("");
      std::string file = absolutePath(fields->getString("file").value_or(""), directory);
      std::vector<std::string> arguments;
      llvm::json::Path::Root root;
      llvm::json::ObjectMapper(entry, root).mapOptional("arguments", arguments);
      std::string object = objectOf(arguments, directory);
      if (fs::exists(file) &&
          (!files.contains(file) || (!objects.contains(object) && fs::exists(object))))
        entries.push_back(entry);
    }
  return entries;
}

class CaptureCommand : public Command {
public:
  CaptureCommand() {
    name = "capture";
    summary = "Run a build, and write the compile_commands.json that it does not";
    options = {
        {"-o,--output", "DIR", "The folder to write it in; default: the current one", &folder},
        {"--no-cache", "", "Do not keep the objects' machine code for `check`", &running.noCache},
        {"--cache-dir", "DIR", "Keep it there; default: ~/.cache/warplint",
         &running.cacheDirectory},
        {"--keep", "START", "", &compileStart}};
    tails = {{"--", "BUILD COMMAND...", "Such as: make -j8", &build}};
  }

  llvm::Expected<int> run() override {
    if (!compileStart.empty())
      return keepForHook();
    if (build.empty())
      return llvm::createStringError("usage: warplint capture -o DIR -- BUILD COMMAND...");
    std::string database = folder + "/compile_commands.json";
    llvm::Expected<llvm::json::Array> earlier = earlierEntries(database);
    if (!earlier)
      return earlier.takeError();
    llvm::Expected<std::vector<CompileCommand>> commands = watchBuild();
    if (!commands)
      return commands.takeError();
    llvm::Expected<llvm::json::Array> entries = updated(*earlier, *commands);
    if (!entries)
      return entries.takeError();
    if (entries->empty())
      return llvm::createStringError(
          failure.empty() ? "the build compiled no CUDA file; if it was up to date, clean it first"
                          : failure);
    // Only now, as the build may start by removing the folder.
    if (std::error_code error = fs::create_directories(folder))
      return llvm::createFileError(folder, error);
    // Another capture, or the build itself, may have written the file meanwhile.
    if (llvm::Error error =
            updateFile(database, [&](llvm::StringRef text) -> llvm::Expected<std::string> {
              auto now = text.empty() ? std::move(earlier) : entriesIn(text, database);
              auto all = now ? updated(*now, *commands) : now.takeError();
              if (!all)
                return all.takeError();
              return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(*all))).str();
            }))
      return error;
    llvm::errs() << "Captured " << counted(commands->size(), "CUDA compile") << " in "
                 << printable(database) << ". Next: warplint -p " << printable(folder) << "\n";
    if (!failure.empty())
      return llvm::createStringError(failure + ", so files may be missing");
    return exitClean;
  }

private:
  static constexpr const char *cacheVariable = "WARPLINT_CAPTURE_CACHE";

  /// What hook.c runs at the end of a compile. The parent process is the compiler.
  int keepForHook() const {
    auto log = llvm::MemoryBuffer::getFile(
        llvm::sys::Process::GetEnv("WARPLINT_CAPTURE").value_or(""), /*IsText=*/false,
        /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
    // The compilers that we start are no part of the build.
    unsetenv("WARPLINT_CAPTURE");
    int64_t start = 0;
    if (!log || !llvm::to_integer(compileStart, start, 10))
      return exitFailure;
    if (std::optional entries =
            llvm::expectedToOptional(updated({}, commandsInLog((*log)->getBuffer(), getppid())));
        entries && !entries->empty())
      keepObjects(llvm::formatv("{0}", llvm::json::Value(std::move(*entries))).str(),
                  llvm::sys::TimePoint<>(std::chrono::nanoseconds(start)),
                  llvm::sys::Process::GetEnv(cacheVariable).value_or(""));
    return exitClean;
  }

  llvm::Expected<std::vector<CompileCommand>> watchBuild() {
    std::string hook = installationRoot() / "lib/warplint/capture.so";
    if (!fs::exists(hook))
      return llvm::createStringError("'" + hook + "' is missing from the installation");
    if (!llvm::sys::findProgramByName(build.front()))
      return llvm::createStringError("cannot find the program '" + build.front() + "'");

    llvm::SmallString<128> log;
    if (std::error_code error = fs::createTemporaryFile("warplint-capture", "", log))
      return llvm::createFileError("a temporary file", error);
    // $LD_PRELOAD has no way to quote a space or a colon.
    std::string link = log.str().str() + ".so";
    llvm::FileRemover logRemover(log), linkRemover(link);
    if (hook.find_first_of(" :") != std::string::npos && !fs::create_link(hook, link))
      hook = link;
    std::string others = llvm::sys::Process::GetEnv("LD_PRELOAD").value_or("");
    setenv("LD_PRELOAD", (others.empty() ? hook : others + ":" + hook).c_str(), 1);
    setenv("WARPLINT_CAPTURE", absolutePath(log).c_str(), 1);
    if (std::string cache = running.cacheFolder(); !cache.empty()) {
      setenv("WARPLINT_CAPTURE_KEEPER", realPath("/proc/self/exe").c_str(), 1);
      setenv(cacheVariable, absolutePath(cache).c_str(), 1);
    }

    llvm::Expected<int> status = runProgram(build, STDOUT_FILENO);
    if (!status)
      return status.takeError();
    if (*status != 0)
      failure = "the build failed: " + (WIFEXITED(*status)
                                            ? "status " + std::to_string(WEXITSTATUS(*status))
                                            : strsignal(WTERMSIG(*status)));
    auto text = llvm::MemoryBuffer::getFile(log);
    if (!text)
      return llvm::createFileError(log, text.getError());
    return commandsInLog((*text)->getBuffer());
  }

  std::string folder = ".";
  std::vector<std::string> build;
  RunOptions running;
  std::string compileStart;
  /// How the build ended, if not well.
  std::string failure;
};

} // namespace

std::unique_ptr<Command> makeCaptureCommand() { return std::make_unique<CaptureCommand>(); }

} // namespace warplint
