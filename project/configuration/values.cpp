#include "project/configuration/values.h"

#include "analysis/report/names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>

namespace warplint {

llvm::Expected<std::vector<Gpu>> parseGpus(llvm::StringRef list) {
  std::vector<Gpu> gpus;
  for (llvm::StringRef name : llvm::split(list, ',')) {
    llvm::Expected<Gpu> gpu = findGpu(name.trim());
    if (!gpu)
      return gpu.takeError();
    if (!llvm::is_contained(gpus, *gpu))
      gpus.push_back(*gpu);
  }
  return gpus;
}

llvm::Expected<Compiler> parseCompiler(llvm::StringRef name) {
  if (std::optional<Compiler> compiler = fromName<Compiler>(name))
    return *compiler;
  return llvm::createStringError("unknown compiler '" + name + "'; known are nvcc and clang");
}

llvm::Expected<CodeChoice> parseCode(llvm::StringRef name) {
  if (std::optional<CodeChoice> code = fromName<CodeChoice>(name))
    return *code;
  return llvm::createStringError("unknown kind of code '" + name +
                                 "'; known are auto, machine and source");
}

llvm::Error setChecks(llvm::StringRef name, llvm::StringRef level, AnalysisOptions &options) {
  std::optional<Severity> severity = fromName<Severity>(level);
  if (!severity && level != "off" && level != "on")
    return llvm::createStringError("unknown level '" + level + "' for the check '" + name +
                                   "'; known are off, on, remark, warning and error");
  name.consume_front("warplint-");
  auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(name));
  bool isKnown = false;
  for (const CheckInfo &info : checks) {
    if (!glob || !glob->match(info.name))
      continue;
    isKnown = true;
    options.severities[info.check] =
        level == "on" ? options.severityOf(info.check).value_or(info.severity) : severity;
  }
  if (!isKnown)
    return llvm::createStringError("unknown check '" + name + "'; known are " +
                                   llvm::join(enumNames<Check>, ", "));
  return llvm::Error::success();
}

llvm::Error applyChecks(llvm::StringRef list, AnalysisOptions &options) {
  for (llvm::StringRef item : llvm::split(list, ',')) {
    auto [name, level] = item.trim().split('=');
    if (name.empty())
      continue;
    if (name.consume_front("-"))
      level = "off";
    if (llvm::Error error = setChecks(name, level.empty() ? "on" : level, options))
      return error;
  }
  return llvm::Error::success();
}

llvm::Expected<std::array<uint32_t, 3>> parseExtents(llvm::StringRef text, Shape shape) {
  bool isGrid = shape == Shape::Grid;
  std::array<uint32_t, 3> limits{1024, 1024, 64};
  if (isGrid)
    limits = {0x7fffffff, 65535, 65535};
  auto reject = [&](const llvm::Twine &why) {
    return llvm::createStringError((isGrid ? "bad grid '" : "bad block '") + text + "': " + why);
  };

  std::array<uint32_t, 3> extents{1, 1, 1};
  size_t axis = 0;
  for (llvm::StringRef part : llvm::split(text, ',')) {
    uint64_t size = 0;
    if (axis == extents.size() || part.trim().getAsInteger(10, size))
      return reject("expected one to three whole numbers, as in 32,8");
    if (size == 0 || size > limits[axis])
      return reject(llvm::Twine("xyz"[axis]) + " must lie between 1 and " +
                    llvm::Twine(limits[axis]));
    extents[axis++] = static_cast<uint32_t>(size);
  }
  if (!isGrid && extents[0] * extents[1] * extents[2] > 1024)
    return reject("a block has at most 1024 threads");
  return extents;
}

std::string chooseArchitecture(llvm::ArrayRef<std::string> names) {
  std::tuple<bool, unsigned, std::string> best;
  for (const std::string &name : names)
    if (std::optional<Gpu> gpu = llvm::expectedToOptional(findGpu(name)))
      best = std::max(best, std::tuple(isMeasured(*gpu), gpu->capability, name));
  return std::get<std::string>(best);
}

} // namespace warplint
