#pragma once

// Which programs make a source's machine code. Only a source that is not `untrusted` may be given.

#include "project/source.h"

#include <llvm/ADT/ArrayRef.h>

namespace warplint {

/// The path of the compiler that nvcc preprocesses `source` with; empty if there is none.
std::string hostCompilerOf(const Source &source);

/// A text that changes when the program or library at `path` does.
std::string describeFile(const std::string &path);

/// A text that changes when one of the programs that read or assemble machine code does.
std::string describeTools(const std::string &toolkit);

/// A text that changes when `program`, what it starts, or a variable that they heed does. It may
/// take `seconds` to ask a script what it would run.
std::string describeCompiler(const std::string &program, bool isNvcc, const Source &source,
                             unsigned seconds);

} // namespace warplint
