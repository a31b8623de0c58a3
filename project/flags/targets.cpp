#include "project/flags/targets.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint {
namespace {

/// Code for "sm_90a" runs on that GPU alone, and for "sm_100f" on the later ones of its major
/// version. So does all machine code. Other PTX runs on every later GPU.
bool runsOn(const Target &target, unsigned gpu) {
  llvm::StringRef arch = target.realArch.empty() ? target.virtualArch : target.realArch;
  unsigned capability = capabilityOf(arch);
  if (arch.ends_with("a"))
    return capability == gpu;
  bool crossesMajors = target.realArch.empty() && !arch.ends_with("f");
  return capability <= gpu && (crossesMajors || capability / 10 == gpu / 10);
}

auto rankOf(const Target &target) {
  llvm::StringRef arch = target.virtualArch;
  return std::tuple(capabilityOf(target.realArch), capabilityOf(arch), arch.ends_with("a"),
                    arch.ends_with("f"));
}

} // namespace

unsigned capabilityOf(llvm::StringRef arch) {
  unsigned capability = 0;
  return arch.consume_front("sm_") && !arch.consumeInteger(10, capability) ? capability : 0;
}

std::string firstOfFamily(llvm::StringRef arch) {
  return "sm_" + std::to_string(capabilityOf(arch) / 10 * 10) + arch.ltrim("sm_0123456789").str();
}

std::vector<std::string> architecturesOf(llvm::ArrayRef<Target> targets) {
  std::vector<std::string> names;
  for (const Target &target : targets) {
    const std::string &name = target.realArch.empty() ? target.virtualArch : target.realArch;
    if (!llvm::is_contained(names, name))
      names.push_back(name);
  }
  // The plain PTX that comes with sm_90a is for other GPUs than that.
  std::vector<std::string> all = names;
  std::erase_if(names, [&](const std::string &name) {
    return llvm::is_contained(all, name + "a") || llvm::is_contained(all, name + "f");
  });
  return names;
}

std::vector<std::string> chosenArchitectures(llvm::ArrayRef<Target> targets) {
  std::vector<std::string> names = architecturesOf(targets);
  if (names == std::vector<std::string>{"sm_52"} && targetFor(Gpu(), targets))
    names.clear();
  return names;
}

std::optional<Target> targetFor(const Gpu &gpu, llvm::ArrayRef<Target> targets) {
  std::optional<Target> best;
  for (const Target &target : targets)
    if (runsOn(target, gpu.capability) && (!best || rankOf(target) > rankOf(*best)))
      best = target;
  if (best && best->realArch.empty())
    best->realArch = capabilityOf(best->virtualArch) == gpu.capability
                         ? best->virtualArch
                         : "sm_" + std::to_string(gpu.capability);
  return best;
}

} // namespace warplint
