#pragma once

// What it takes for Clang to parse code that was written for nvcc.

#include <llvm/ADT/StringRef.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace clang {
class ASTConsumer;
class Preprocessor;
class PreprocessorOptions;
} // namespace clang

namespace llvm::vfs {
class InMemoryFileSystem;
} // namespace llvm::vfs

namespace warplint {

/// Where our headers seem to be. They are built in, so that the command can move.
inline constexpr const char *builtInFolder = "/warplint-builtin";

/// Defined in a parse for nvcc's `-restrict`, under which no pointer parameters of a kernel alias.
inline constexpr const char *restrictMacro = "__WARPLINT_RESTRICT__";

void addDialectHeaders(llvm::vfs::InMemoryFileSystem &files);

/// Puts those headers around Clang's own, if the parse includes Clang's.
void includeDialectHeaders(clang::PreprocessorOptions &options);

/// How many of the first `Includes` are ours and Clang's; 0 unless all of those come first.
size_t countOfCudaIncludes(const clang::PreprocessorOptions &options);

/// The flag that defines `macro` ("NAME" or "NAME=VALUE"), which the user's compiler would define
/// by itself. Most such macros are kept from libraries, which take them as promises of built-ins.
std::string impliedMacroFlag(llvm::StringRef macro);

/// Gives the flags of `impliedMacroFlag` their meaning. `makeDialectConsumer` does that too.
void defineImpliedMacros(clang::Preprocessor &preprocessor);

/// Adjusts what only nvcc accepts, and ends the parse once `isCancelled`, if set, says so. It
/// changes the AST, so it has no place in a compile that generates the user's code.
std::unique_ptr<clang::ASTConsumer> makeDialectConsumer(std::function<bool()> isCancelled);

} // namespace warplint
