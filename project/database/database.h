#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace warplint {

struct CompileFlags;

/// How a build compiles one file.
struct CompileCommand {
  /// Absolute, like `directory`.
  std::string file;
  std::string directory;
  /// The compiler; empty if unknown.
  std::string program;
  std::vector<std::string> arguments;
  /// The command was taken from a neighbouring file, so its output is not this file's.
  bool isBorrowed = false;
  /// A script of the build that starts the compiler, and may change its flags. Else empty.
  std::string launcher;

  auto operator<=>(const CompileCommand &) const = default;
};

/// Gives `command` the program and the arguments in `words`, without what starts the compiler, as
/// in `ccache nvcc`. The variables that `env` sets for the compiler become flags.
void takeCommandLine(llvm::ArrayRef<std::string> words, CompileCommand &command);

/// Gives `command` the flags that the environment variable `name` stands for, if any.
void takeVariable(llvm::StringRef name, llvm::StringRef value, CompileCommand &command);

/// What `command` says, followed by the flags `extra`.
llvm::Expected<CompileFlags> flagsOf(const CompileCommand &command,
                                     llvm::ArrayRef<std::string> extra = {});

/// Whether `command` compiles its file as CUDA.
bool isCuda(const CompileCommand &command);

/// The file that `path` stands for: itself, or the `compile_commands.json` in it.
std::string databaseAt(llvm::StringRef path);

/// The commands that compile CUDA, from `compile_commands.json` or the folder that holds it. If
/// `all` is given, it gets those for C and C++ as well. Both are sorted.
llvm::Expected<std::vector<CompileCommand>>
loadDatabase(llvm::StringRef path, std::vector<CompileCommand> *all = nullptr);

/// What to lint, of a database or without one.
struct Selection {
  std::vector<CompileCommand> commands;
  /// The commands that are there only because they may include one of `headers`.
  std::vector<CompileCommand> includers;
  std::vector<std::string> headers;
};

/// The commands for `paths`, which are files or folders; all of them if there are no paths. A
/// source that `database` lacks takes the flags of its nearest neighbour.
llvm::Expected<Selection> selectFrom(llvm::ArrayRef<CompileCommand> database,
                                     llvm::ArrayRef<std::string> paths);

/// Commands without flags for `paths`. A folder stands for the `.cu` files and Triton's cubins
/// below it.
llvm::Expected<Selection> selectFiles(llvm::ArrayRef<std::string> paths);

} // namespace warplint
