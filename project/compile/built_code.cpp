#include "project/compile/built_code.h"

#include "project/compile/dependencies.h"
#include "project/compile/device_command.h"
#include "project/compile/machine_code.h"
#include "project/tools/toolkit.h"
#include "support/store.h"
#include "support/tools.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace warplint {
namespace {

/// Whether the object's code is what our own compile would make.
bool hasUsableObject(const Source &source, const Settings &settings) {
  return !source.isClangCommand && settings.analysis.compiler == Compiler::Nvcc &&
         source.untrusted.empty() && llvm::any_of(source.deviceArguments, [](auto &flag) {
           return flag == "-lineinfo" || flag == "--generate-line-info";
         });
}

/// Null unless the object has exactly one for `source.realArch`.
std::unique_ptr<llvm::MemoryBuffer> extractCubin(const Source &source, Tools &tools) {
  std::string suffix = "." + source.realArch + ".cubin";
  llvm::Expected<std::string> cuobjdump = findTool("cuobjdump", source.toolkit);
  if (llvm::errorToBool(
          cuobjdump ? tools.run({*cuobjdump, "-xelf", suffix, source.output}, tools.folder())
                    : cuobjdump.takeError()))
    return nullptr;
  std::vector<std::string> paths;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator it(tools.folder(), error), last; !error && it != last;
       it.increment(error))
    if (it->path().ends_with(suffix))
      paths.push_back(it->path());
  auto cubin = llvm::MemoryBuffer::getFile(paths.size() == 1 ? paths[0] : "");
  return cubin ? std::move(*cubin) : nullptr;
}

/// The rule for Make that a compile would write; empty if the preprocessor fails.
std::string dependenciesOf(const Source &source, Tools &tools) {
  std::string path = tools.folder() + "/preprocessed";
  auto command = llvm::expectedToOptional(cubinCommand(source, Compiler::Nvcc, path));
  if (!command)
    return "";
  llvm::replace(*command, std::string("-cubin"), std::string("-E"));
  if (llvm::errorToBool(tools.run(*command, source.directory)))
    return "";
  auto rule = llvm::MemoryBuffer::getFile(path + ".d");
  return rule ? (*rule)->getBuffer().str() : "";
}

} // namespace

void keepBuiltCode(const Source &source, const Settings &settings, llvm::sys::TimePoint<> start) {
  if (!hasUsableObject(source, settings) || !hasChangedSince(source.output, start))
    return;
  // `Tools` changes the environment, which a compiler that is a script shows in the key.
  std::string key = keyOfCubin(source, settings);
  auto tools = llvm::expectedToOptional(Tools::open(settings.compileSeconds));
  std::unique_ptr<llvm::MemoryBuffer> cubin = tools ? extractCubin(source, **tools) : nullptr;
  if (!cubin)
    return;
  if (std::optional observations = observeCompile(dependenciesOf(source, **tools), source, start))
    Store(settings.cacheDirectory).put(key, {*observations, cubin->getBuffer().str()});
}

} // namespace warplint
