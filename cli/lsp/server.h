#pragma once

// The language server. It has one thread, which only moves messages, and no Clang of its own:
//
//   editor ◄─► server ─► workspace ─► a worker for each unit ─► a process for each run
//              features  what is due  flags, settings, preamble  parse, analysis, fixes

#include "cli/jobs/source_options.h"

#include <llvm/Support/raw_ostream.h>

namespace warplint::lsp {

/// Serves until `exit` or the end of `input`. Returns whether `shutdown` came first.
bool serve(int input, llvm::raw_ostream &out, const SourceOptions &options);

} // namespace warplint::lsp
