#include "cli/jobs/torch_extension.h"

#include "cli/jobs/includes.h"
#include "project/tools/torch.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>

namespace warplint {
namespace {

bool lacksTorch(const CompileCommand &command, const CompileFlags &given, bool skipsConditionals) {
  IncludePath path(given.clang, command.directory);
  for (const char *variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    if (std::optional<std::string> list = llvm::sys::Process::GetEnv(variable))
      for (llvm::StringRef folder : llvm::split(*list, ':'))
        path.folders.push_back(folder.str());
  IncludeScanner scanner;
  scanner.skipsConditionals = skipsConditionals;
  Closure closure;
  scanner.scan(command.file, path, closure);
  return llvm::any_of(closure.missing, isTorchInclude);
}

} // namespace

TorchExtension findTorchExtension(const CompileCommand &command, const CompileFlags &given) {
  if (!lacksTorch(command, given, /*skipsConditionals=*/false))
    return {};
  // A file that has PyTorch only under an `#if` may be built without it, and then needs the
  // operators of `half` that an extension's flags take away.
  bool isSure = lacksTorch(command, given, /*skipsConditionals=*/true);
  std::optional<TorchInstallation> torch = findTorch();
  if (!torch)
    return {.note = isSure ? "PyTorch's headers are not in the active Python environment; activate "
                             "one that has them, or name their folders after --"
                           : ""};
  TorchExtension extension{torchPathFlags(*torch, given.compiler)};
  if (!isSure)
    return extension;
  llvm::append_range(extension.flags, torchDialectFlags(*torch, given.compiler, command.file));
  extension.note = "PyTorch's headers are taken from " + torch->headers;
  return extension;
}

} // namespace warplint
