#include "cli/jobs/torch_extension.h"

#include "cli/jobs/includes.h"
#include "project/tools/torch.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>

namespace warplint {
namespace {

bool isOfTorch(llvm::StringRef name) {
  return name.contains('/') &&
         llvm::is_contained({"torch", "ATen", "c10", "THC"}, name.split('/').first);
}

bool comesWithTorch(llvm::StringRef name) {
  return isOfTorch(name) || name == "Python.h" || name.starts_with("pybind11/");
}

/// The names that the source includes, and that the user's flags do not lead to.
std::set<std::string> missingHeaders(const CompileCommand &command, const CompileFlags &given,
                                     bool skipsConditionals) {
  IncludePath path(given.clang, command.directory);
  for (const char *variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    if (std::optional<std::string> list = llvm::sys::Process::GetEnv(variable))
      for (llvm::StringRef folder : llvm::split(*list, ':'))
        path.folders.push_back(folder.str());
  IncludeScanner scanner;
  scanner.skipsConditionals = skipsConditionals;
  Closure closure;
  scanner.scan(command.file, path, closure);
  return closure.missing;
}

} // namespace

TorchExtension findTorchExtension(const CompileCommand &command, const CompileFlags &given) {
  if (llvm::none_of(missingHeaders(command, given, /*skipsConditionals=*/false), comesWithTorch))
    return {};
  // A file that includes PyTorch only under an `#if`, or only pybind11, may be no extension. It
  // gets just the folders, as an extension's macros take away the operators of `half`.
  bool isSure = llvm::any_of(missingHeaders(command, given, /*skipsConditionals=*/true), isOfTorch);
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
