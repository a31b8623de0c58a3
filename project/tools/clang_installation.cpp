#include "project/tools/clang_installation.h"

#include "generated/build_info.h"
#include "project/tools/answers.h"
#include "support/installation.h"
#include "support/paths.h"
#include "support/process.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;

std::string resourcesOf(llvm::StringRef clang) {
  return absolutePath(std::string("../../lib/clang/") + clangMajor, realPath(clang));
}

} // namespace

std::string clangPath() {
  std::string versioned = std::string("clang++-") + clangMajor;
  for (const std::string &name : {std::string(builtForClang),
                                  versioned,
                                  (installationRoot() / "bin/clang++").string(),
                                  {"clang++"}})
    if (std::string path = name.starts_with("/") ? name : findOnPath(name);
        !path.empty() && fs::exists(resourcesOf(path)))
      return path;
  return versioned;
}

std::string clangResources() {
  std::string own = installationRoot() / "lib/warplint/clang";
  return fs::exists(own) ? own : resourcesOf(clangPath());
}

std::vector<std::string> hostLibraryFlags(const Source &source) {
  auto choosesLibrary = [](llvm::StringRef flag) {
    return flag.starts_with("--gcc-") || flag.ltrim('-').starts_with("target");
  };
  if ((source.isClangCommand && !source.program.empty()) ||
      llvm::any_of(source.flags, choosesLibrary))
    return {};
  std::string compiler = findOnPath("g++");
  if (compiler.empty())
    return {};
  auto ask = [&](const char *question) {
    return llvm::StringRef(answerTo({compiler, question})).trim().str();
  };
  std::string folder = llvm::sys::path::parent_path(ask("-print-libgcc-file-name")).str();
  if (!fs::exists(folder + "/crtbegin.o"))
    return {};
  std::string system = ask("-print-sysroot");
  return {"--gcc-install-dir=" + realPath(folder),
          "--sysroot=" + (fs::is_directory(system) ? realPath(system) : "/")};
}

} // namespace warplint
