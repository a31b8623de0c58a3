#include "project/tools/torch.h"

#include "project/flags/nvcc_words.h"
#include "support/inputs.h"
#include "support/installation.h"
#include "support/paths.h"
#include "support/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

namespace warplint {
namespace {

using Path = std::filesystem::path;
using Words = std::vector<std::string>;

bool isThere(const Path &path) { return llvm::sys::fs::exists(path.string()); }

/// Empty if it is no readable file.
std::string textOf(const Path &path) {
  if (!llvm::sys::fs::is_regular_file(path.string()))
    return "";
  auto file = readInput(path.string());
  return file ? (*file)->getBuffer().str() : "";
}

Path prefixOf(const Path &program) { return program.parent_path().parent_path(); }

std::vector<Path> environments() {
  auto variable = [](const char *name) { return llvm::sys::Process::GetEnv(name).value_or(""); };
  std::vector<Path> prefixes{variable("VIRTUAL_ENV"),
                             variable("CONDA_PREFIX"),
                             prefixOf(findOnPath("python3")),
                             Path(variable("HOME")) / ".local",
                             installationRoot(),
                             "/usr/local",
                             "/usr"};
  std::erase_if(prefixes, [](const Path &it) { return !it.is_absolute(); });
  return prefixes;
}

/// A virtual environment has none of its own, and links to the Python that it was made from.
std::string pythonHeadersFor(const Path &prefix, const Path &packages) {
  std::string settings = "\n" + textOf(prefix / "pyvenv.cfg");
  Path home = llvm::StringRef(settings).split("\nhome =").second.split('\n').first.trim().str();
  Path python = realPath(findOnPath("python3"));
  // Debian's packages lie in a plain `python3`, and are for the version of the system's program.
  for (const Path &version : {packages.parent_path().filename(), python.filename()})
    for (const Path &base : {prefix, prefixOf(realPath((prefix / "bin/python3").string())),
                             home.parent_path(), prefixOf(python), Path("/usr")})
      if (Path folder = base / "include" / version;
          base.is_absolute() && isThere(folder / "Python.h"))
        return folder;
  return "";
}

std::string nearestSetup(const Path &source) {
  for (Path folder = source.parent_path(); folder.has_relative_path();
       folder = folder.parent_path())
    if (isThere(folder / "setup.py"))
      return textOf(folder / "setup.py");
  return "";
}

} // namespace

std::optional<TorchInstallation> findTorch() {
  for (const Path &prefix : environments())
    for (const Path &packages : packageFoldersOf(prefix))
      // Conda and Debian keep the headers with all others.
      for (const Path &headers : {packages / "torch/include", prefix / "include"})
        if (isThere(packages / "torch") && isThere(headers / "ATen/ATen.h"))
          return TorchInstallation{headers, packages,
                                   pythonHeadersFor(prefix, realPath(packages.string()))};
  return std::nullopt;
}

Words torchPathFlags(const TorchInstallation &torch, Compiler compiler) {
  bool isNvcc = compiler == Compiler::Nvcc;
  Words flags;
  // Among the user's own, /usr/include would come before the C++ library's headers.
  for (const std::string &folder :
       {torch.headers, torch.headers + "/torch/csrc/api/include", torch.pythonHeaders})
    if (!folder.empty() && folder != "/usr/include")
      llvm::append_values(flags, "-isystem", isNvcc ? asListItem(folder) : folder);
  for (const char *wheel : {"cu13", "cublas", "cusparse", "cusolver", "curand"})
    if (std::string folder = torch.packages + "/nvidia/" + wheel + "/include"; isThere(folder)) {
      if (isNvcc)
        flags.emplace_back("-Xcompiler");
      flags.push_back(isNvcc ? asListItem(forShell("-idirafter" + folder)) : "-idirafter" + folder);
    }
  // A build of PyTorch for processors alone has CUDA's headers, but for this one.
  if (!isThere(torch.headers + "/c10/cuda/impl/cuda_cmake_macros.h"))
    flags.emplace_back("-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE");
  return flags;
}

Words torchDialectFlags(const TorchInstallation &torch, Compiler compiler, llvm::StringRef source) {
  std::string setup = nearestSetup(source.str());
  bool needsCpp20 =
      llvm::StringRef(setup).contains("-std=c++20") ||
      llvm::StringRef(textOf(torch.headers + "/ATen/ATen.h")).contains("#error C++20");
  Words flags{needsCpp20 ? "-std=c++20" : "-std=c++17", "-DTORCH_API_INCLUDE_EXTENSION_H",
              "-DTORCH_EXTENSION_NAME=extension"};
  for (const char *macro : {"__CUDA_NO_HALF_OPERATORS__", "__CUDA_NO_HALF_CONVERSIONS__",
                            "__CUDA_NO_BFLOAT16_CONVERSIONS__", "__CUDA_NO_HALF2_OPERATORS__"})
    if (setup.find(std::string("-U") + macro) == std::string::npos)
      flags.push_back(std::string("-D") + macro);
  if (compiler == Compiler::Nvcc)
    llvm::append_values(flags, "--expt-relaxed-constexpr", "--extended-lambda");
  return flags;
}

} // namespace warplint
