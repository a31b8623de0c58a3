#include "project/flags/nvcc_macros.h"

#include "project/flags/nvcc_words.h"
#include "project/tools/toolkit.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace warplint {
namespace {

using Words = std::vector<std::string>;

/// The version that the table was held against.
constexpr llvm::StringRef knownVersion = "13.0";

bool isBefore13(const Nvcc &nvcc) { return nvcc.version.starts_with("12."); }

Words tabledMacros(const Nvcc &nvcc, llvm::StringRef arch) {
  llvm::StringRef version = nvcc.version;
  auto [major, minor] = (version.contains('.') ? version : knownVersion).split('.');
  Words macros{"__NVCC__",
               "CUDA_DOUBLE_MATH_FUNCTIONS",
               ("__CUDACC_VER_MAJOR__=" + major).str(),
               ("__CUDACC_VER_MINOR__=" + minor).str(),
               "__CUDACC_VER_BUILD__=0",
               ("__CUDA_API_VER_MAJOR__=" + major).str(),
               ("__CUDA_API_VER_MINOR__=" + minor).str(),
               "__NVCC_DIAG_PRAGMA_SUPPORT__=1",
               "__CUDACC_DEVICE_ATOMIC_BUILTINS__=1"};
  std::string capability = std::to_string(capabilityOf(arch));
  if (arch.ends_with("a"))
    llvm::append_values(macros, "__CUDA_ARCH_FEAT_SM" + capability + "_ALL",
                        "__CUDA_ARCH_SPECIFIC__=" + capability + "0");
  if (arch.ends_with("a") || arch.ends_with("f"))
    macros.push_back("__CUDA_ARCH_FAMILY_SPECIFIC__=" + capability + "0");
  return macros;
}

} // namespace

Words askedMacros(const Nvcc &nvcc, const CompileFlags &flags, llvm::StringRef arch) {
  std::string name = ("compute_" + arch.split('_').second).str();
  Words question = flags.switches;
  // nvcc runs the host compiler even now, so a switch that it does not know must not go there.
  llvm::append_values(question, "-ptx", "-gencode", "arch=" + name + ",code=" + name);
  Words macros;
  std::string answer = dryRun(nvcc.program, question);
  for (llvm::StringRef line : llvm::split(answer, '\n'))
    if (line.contains(" -D__CUDA_ARCH__=") && macros.empty())
      for (llvm::StringRef word : shellWords(line))
        // Clang defines the first two, and the list is that of the whole build.
        if (word.consume_front("-D") &&
            !llvm::is_contained({"__CUDACC__", "__CUDA_ARCH__", "__CUDA_ARCH_LIST__"},
                                word.split('=').first))
          macros.push_back(word.str());
  return macros;
}

Words nvccMacros(const Nvcc &nvcc, const CompileFlags &flags, llvm::StringRef arch) {
  Words macros;
  if (nvcc.version != knownVersion || flags.hasUnknownSwitch)
    macros = askedMacros(nvcc, flags, arch);
  if (macros.empty())
    macros = tabledMacros(nvcc, arch);
  for (const std::string &macro : flags.macros)
    if (!llvm::is_contained(macros, macro))
      macros.push_back(macro);
  return macros;
}

std::vector<Target> expandTargets(const Nvcc &nvcc, llvm::StringRef keyword) {
  std::string answer = dryRun(nvcc.program, {"-fatbin", ("-arch=" + keyword).str()});
  std::vector<Target> targets;
  if (llvm::StringRef(answer).contains("Cannot find valid GPU"))
    return targets;
  // Each image is named as in --image3=kind=elf,sm=90,file=...
  for (llvm::StringRef rest = answer; !(rest = rest.split("=kind=").second).empty();) {
    std::string arch = ("sm_" + rest.split("sm=").second.split(',').first).str();
    targets.push_back({arch, rest.starts_with("elf") ? arch : ""});
  }
  if (!targets.empty() || keyword == "native")
    return targets;
  for (unsigned capability : {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121})
    if (std::string arch = "sm_" + std::to_string(capability);
        keyword == "all" || capability % 10 == 0 || targets.empty())
      targets.push_back({arch, arch});
  targets.push_back({"sm_120"});
  return targets;
}

bool isTooNewFor(const Nvcc &nvcc, llvm::StringRef arch) {
  return capabilityOf(arch) > 100 && firstOfFamily(arch) != arch && !nvcc.program.empty() &&
         askedMacros(nvcc, {}, arch).empty();
}

std::vector<Target> defaultTargets(const Nvcc &nvcc) {
  std::string arch = isBefore13(nvcc) ? "sm_52" : "sm_75";
  return {{arch, arch}, {arch}};
}

std::string architectureList(llvm::ArrayRef<Target> targets) {
  std::set<unsigned> capabilities;
  for (const Target &target : targets)
    capabilities.insert(capabilityOf(target.virtualArch));
  return llvm::join(
      llvm::map_range(capabilities, [](unsigned it) { return std::to_string(it * 10); }), ",");
}

} // namespace warplint
