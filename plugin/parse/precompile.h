#pragma once

#include "plugin/parse/parse.h"

namespace clang {
class ASTConsumer;
} // namespace clang

namespace warplint {

struct Precompiled {
  /// Clang's precompiled header. It holds no times of files.
  std::string bytes;
  /// A line for each name that was included or asked for with `__has_include`, an empty line, and
  /// each identifier that the preprocessor met, with a space on both sides.
  std::string names;
};

/// None if there is an error, or if a header is neither the system's nor built in.
std::optional<Precompiled> precompile(const Parse &parse);

/// `writer`, which saves the AST, after what every parse of ours needs to be saved. The parse ends
/// once `isCancelled`, if set, says so.
std::unique_ptr<clang::ASTConsumer> makeSavingConsumer(std::unique_ptr<clang::ASTConsumer> writer,
                                                       std::function<bool()> isCancelled);

/// Makes the translation unit's `decls()` leave out its precompiled declarations, if none of them
/// is the user's. Listing them would load them all, which takes longer than most parses. Lookups
/// still find them.
void hidePrecompiledLibraries(clang::CompilerInstance &compiler);

} // namespace warplint
