#include "project/database/database.h"

#include "project/database/file_kind.h"
#include "project/flags/flags.h"
#include "support/encoding.h"
#include "support/inputs.h"
#include "support/paths.h"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;

CompileCommand borrowFlags(llvm::ArrayRef<CompileCommand> database, const std::string &file) {
  auto shared = [&](const CompileCommand &it) {
    return llvm::mismatch(file, it.file).first - file.begin();
  };
  CompileCommand command = *llvm::max_element(
      database, [&](const auto &a, const auto &b) { return shared(a) < shared(b); });
  command.file = file;
  command.isBorrowed = true;
  return command;
}

} // namespace

llvm::Expected<CompileFlags> flagsOf(const CompileCommand &command,
                                     llvm::ArrayRef<std::string> extra) {
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files = inputFileSystem();
  if (std::error_code error = files->setCurrentWorkingDirectory(command.directory))
    return llvm::createFileError(command.directory, error);
  std::vector<std::string> arguments = command.arguments;
  llvm::append_range(arguments, extra);
  return translateFlags(command.program, arguments, *files);
}

bool isCuda(const CompileCommand &command) {
  if (isNvccWrapper(command.program))
    return !command.file.ends_with(".c") && !llvm::is_contained(command.arguments, "--host-only");
  if (command.file.ends_with(".cu"))
    return true;
  // Most commands of a large database are the host's, and need not be read.
  bool isNvcc = llvm::sys::path::filename(command.program).contains("nvcc");
  if (!isNvcc && llvm::none_of(command.arguments, [](llvm::StringRef word) {
        return word.starts_with("@") || word.ends_with("cuda") || word.ends_with("cu") ||
               word.starts_with("-optf") || word.starts_with("--options-file");
      }))
    return false;
  if (std::optional<CompileFlags> flags = llvm::expectedToOptional(flagsOf(command)))
    return flags->namesCuda;
  // The flags that cannot be read may say so. The user then hears of the error.
  return isNvcc || llvm::is_contained(command.arguments, "cuda");
}

std::string databaseAt(llvm::StringRef path) {
  return (path + (fs::is_directory(path) ? "/compile_commands.json" : "")).str();
}

llvm::Expected<std::vector<CompileCommand>> loadDatabase(llvm::StringRef path,
                                                         std::vector<CompileCommand> *all) {
  std::string file = databaseAt(path);
  auto buffer = readInput(file);
  if (!buffer)
    return llvm::createStringError(
        "cannot read '" + file + "': " + buffer.getError().message() +
        "; CMake writes a compilation database with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and "
        "`warplint capture` for any other build");
  if (llvm::Error error = refuseUtf16((*buffer)->getBuffer()))
    return llvm::createFileError(file, std::move(error));
  std::string why;
  auto database = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      (*buffer)->getBuffer(), why, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!database)
    return llvm::createStringError("'" + file + "' is not a compilation database: " + why);

  std::vector<CompileCommand> commands;
  for (clang::tooling::CompileCommand &entry : database->getAllCompileCommands()) {
    if (entry.CommandLine.empty())
      continue;
    std::string directory =
        absolutePath(entry.Directory, llvm::sys::path::parent_path(absolutePath(file)));
    CompileCommand command{absolutePath(entry.Filename, directory), directory};
    takeCommandLine(entry.CommandLine, command);
    noteInput(command.file);
    bool compilesCuda = isCuda(command);
    if (all && (compilesCuda || llvm::is_contained({".c", ".cc", ".cpp", ".cxx", ".c++", ".C"},
                                                   llvm::sys::path::extension(command.file))))
      all->push_back(command);
    if (compilesCuda)
      commands.push_back(std::move(command));
  }
  if (commands.empty())
    return llvm::createStringError("'" + file + "' lists no CUDA source");
  llvm::sort(commands);
  if (all)
    llvm::sort(*all);
  return commands;
}

llvm::Expected<Selection> selectFrom(llvm::ArrayRef<CompileCommand> database,
                                     llvm::ArrayRef<std::string> paths) {
  if (paths.empty())
    return Selection{database};
  // A database may name a file through other symbolic links than the user does.
  std::vector<std::string> listed;
  for (const CompileCommand &command : database)
    listed.push_back(realPath(command.file));

  Selection selection;
  for (const std::string &path : paths) {
    std::string real = realPath(absolutePath(path));
    size_t before = selection.commands.size();
    for (auto [command, file] : llvm::zip(database, listed))
      if (file == real || pathBelow(file, real) != file)
        selection.commands.push_back(command);
    if (selection.commands.size() > before)
      continue;
    if (fs::is_directory(real))
      return llvm::createStringError("the compilation database lists no CUDA source in '" + path +
                                     "'");
    if (isHeader(path) && fs::exists(real))
      selection.headers.push_back(real);
    else
      selection.commands.push_back(borrowFlags(database, absolutePath(path)));
  }
  if (!selection.headers.empty())
    for (const CompileCommand &command : database)
      if (!llvm::is_contained(selection.commands, command))
        selection.includers.push_back(command);
  return selection;
}

llvm::Expected<Selection> selectFiles(llvm::ArrayRef<std::string> paths) {
  if (paths.empty())
    return llvm::createStringError("no input: name a CUDA file, or a build folder with -p");
  Selection selection;
  auto add = [&](llvm::StringRef file) {
    selection.commands.push_back({absolutePath(file), absolutePath(".")});
  };
  for (const std::string &path : paths) {
    if (!fs::is_directory(path)) {
      add(path);
      continue;
    }
    size_t before = selection.commands.size();
    std::error_code error;
    for (fs::recursive_directory_iterator at(path, error, /*follow_symlinks=*/false), end;
         !error && at != end; at.increment(error)) {
      llvm::StringRef name = llvm::sys::path::filename(at->path());
      if (name.starts_with(".") || name == "CMakeFiles") {
        at.no_push();
      } else if (at->type() == fs::file_type::directory_file) {
        // The recursive iterator would pass over it in silence.
        if (fs::directory_iterator(at->path(), error); error)
          return llvm::createStringError("cannot read the folder '" + at->path() +
                                         "': " + error.message());
      } else if (name.ends_with(".cu") || isTritonCubin(at->path())) {
        add(at->path());
      }
    }
    if (error)
      return llvm::createFileError(path, error);
    if (selection.commands.size() == before)
      return llvm::createStringError("there is no .cu file in '" + path +
                                     "', and no kernel of Triton's cache");
  }
  return selection;
}

} // namespace warplint
