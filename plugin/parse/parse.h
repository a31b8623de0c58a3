#pragma once

#include "analysis/report/outcome.h"
#include "plugin/parse/unit.h"
#include "project/settings.h"
#include "project/source.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/Support/Error.h>

#include <memory>

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace warplint {

/// A device-side, syntax-only compile.
struct Parse {
  std::shared_ptr<clang::CompilerInvocation> invocation;
  /// The disk, overlaid with `Source::contents` and our own headers.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files;

  Parse();
  Parse(const Parse &);
  Parse &operator=(const Parse &);
  ~Parse();
};

/// Runs Clang's driver. The result may be given a preamble before it is linted.
llvm::Expected<Parse> prepare(const Source &source);

/// Parses in this process, and returns what `use` makes of the unit, or why there is none.
Outcome withUnit(const Parse &parse, const Settings &settings,
                 llvm::function_ref<Outcome(const Unit &)> use);

} // namespace warplint
