#include "plugin/tidy/source.h"

#include "project/tools/toolkit.h"
#include "support/paths.h"

#include <clang/Basic/LangStandard.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace warplint {
namespace {

/// Empty for the folders that the driver adds again by itself.
StringRef flagFor(frontend::IncludeDirGroup group) {
  switch (group) {
  case frontend::Quoted:
    return "-iquote";
  case frontend::Angled:
    return "-I";
  case frontend::System:
    return "-isystem";
  case frontend::After:
    return "-idirafter";
  default:
    return "";
  }
}

} // namespace

llvm::Expected<Source> sourceOf(const Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  llvm::vfs::FileSystem &disk = sources.getFileManager().getVirtualFileSystem();
  llvm::ErrorOr<std::string> directory = disk.getCurrentWorkingDirectory();
  Source source{.directory = directory ? *directory : absolutePath(".")};
  FileID file = sources.getMainFileID();
  source.file = absolutePath(sources.getFileEntryRefForID(file)->getName(), source.directory);
  source.contents[source.file] = sources.getBufferData(file);

  const LangOptions &language = preprocessor.getLangOpts();
  if (language.CUDAIsDevice)
    source.arch = preprocessor.getTargetInfo().getTargetOpts().CPU;
  std::vector<std::string> &flags = source.flags;
  flags.push_back(std::string("-std=") +
                  LangStandard::getLangStandardForKind(language.LangStd).getName());
  if (language.GPURelocatableDeviceCode)
    flags.emplace_back("-fgpu-rdc");

  std::string toolkit;
  for (const auto &entry : preprocessor.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries) {
    if (StringRef flag = flagFor(entry.Group); !flag.empty())
      flags.insert(flags.end(), {flag.str(), entry.Path});
    StringRef root = llvm::sys::path::parent_path(entry.Path);
    if (disk.exists(entry.Path + "/cuda_runtime.h") && disk.exists(root + "/bin"))
      toolkit = root;
  }
  const PreprocessorOptions &options = preprocessor.getPreprocessorOpts();
  for (const auto &[macro, isUndefined] : options.Macros)
    flags.push_back((isUndefined ? "-U" : "-D") + macro);
  bool usesToolkit = false;
  for (const std::string &header : options.Includes) {
    if (header == "__clang_cuda_runtime_wrapper.h")
      usesToolkit = true;
    else
      flags.insert(flags.end(), {"-include", header});
  }
  if (!usesToolkit)
    flags.emplace_back("-nocudainc");
  else if (llvm::Error error = findToolkit(toolkit).moveInto(source.toolkit))
    return error;
  return source;
}

} // namespace warplint
