#include "project/compile/workarounds.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

namespace warplint {
namespace {

constexpr const char *mathCallsPath = "/glibc/bits/mathcalls.h";

/// glibc 2.41 and 2.42 have functions that CUDA before 13.2 declares otherwise. This hides glibc's.
constexpr llvm::StringLiteral mathCalls = R"(#define rsqrt rsqrt_of_glibc
#define sinpi sinpi_of_glibc
#define cospi cospi_of_glibc
#include_next <bits/mathcalls.h>
#undef rsqrt
#undef sinpi
#undef cospi
)";

/// None if the failure is of another kind. They may name files that are written into `folder`.
llvm::Expected<std::vector<std::string>> workaroundFor(llvm::StringRef failure,
                                                       const std::string &folder) {
  // pip mixes the parts of several minor versions.
  if (failure.contains("CUDA compiler and CUDA toolkit headers are incompatible"))
    return std::vector<std::string>{"-DCCCL_DISABLE_CTK_COMPATIBILITY_CHECK"};
  if (!failure.contains("bits/mathcalls.h"))
    return std::vector<std::string>();
  std::string path = folder + mathCallsPath;
  if (std::error_code error = llvm::sys::fs::create_directories(folder + "/glibc/bits"))
    return llvm::createFileError(path, error);
  if (llvm::Error error = llvm::writeToOutput(path, [](llvm::raw_ostream &out) {
        out << mathCalls;
        return llvm::Error::success();
      }))
    return error;
  return std::vector<std::string>{"-I", folder + "/glibc"};
}

} // namespace

llvm::Error runCompiler(Tools &tools, std::vector<std::string> command,
                        const std::string &directory) {
  for (;;) {
    std::string failure = llvm::toString(tools.run(command, directory));
    if (failure.empty())
      return llvm::Error::success();
    llvm::Expected<std::vector<std::string>> flags = workaroundFor(failure, tools.folder());
    if (!flags)
      return flags.takeError();
    if (flags->empty() || llvm::is_contained(command, flags->back()))
      return llvm::createStringError(failure);
    llvm::append_range(command, *flags);
  }
}

std::string withoutWorkarounds(std::string dependencies, const Tools &tools) {
  std::string path = tools.folder() + mathCallsPath;
  for (size_t at = 0; (at = dependencies.find(path, at)) != std::string::npos;)
    dependencies.erase(at, path.size());
  return dependencies;
}

} // namespace warplint
