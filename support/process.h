#pragma once

// Every other program is started here.

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace warplint {

/// The folders of $PATH. Relative ones are left out, as they would lead into a project.
std::vector<std::string> searchPath();

/// The program `name` in one of those; empty if there is none.
std::string findOnPath(llvm::StringRef name);

/// Starts a compiler or one of its tools, in `directory` unless that is empty, and returns its id.
/// It leads a process group, reads no input, and finds no program or library by a relative path.
llvm::Expected<int> startTool(std::vector<std::string> words, const std::string &directory,
                              int output, int errors);

/// Runs a program that the user named, with the descriptor `output` as its standard output, and
/// returns its status as `waitpid` gives it.
llvm::Expected<int> runProgram(std::vector<std::string> words, int output);

} // namespace warplint
