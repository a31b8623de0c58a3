#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Chrono.h>

namespace warplint {

/// Gives the cache the machine code of the objects that the commands in the compilation database
/// `text` have written since `start`. A failure is silent: it costs only a compile in the next
/// check, which also tells what is wrong.
void keepObjects(llvm::StringRef text, llvm::sys::TimePoint<> start,
                 const std::string &cacheDirectory);

} // namespace warplint
