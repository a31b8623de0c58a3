#include "project/tools/compilers.h"

#include "project/flags/nvcc_options.h"
#include "project/tools/answers.h"
#include "project/tools/toolkit.h"
#include "support/observations.h"
#include "support/paths.h"
#include "support/process.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;
using Words = std::vector<std::string>;

std::string locate(llvm::StringRef program, const Source &source) {
  return program.contains('/') ? absolutePath(program, source.directory) : findOnPath(program);
}

bool isScript(const std::string &path) {
  auto start = llvm::MemoryBuffer::getFileSlice(path, 2, 0);
  return start && (*start)->getBuffer() == "#!";
}

/// A script may add flags from anywhere, or start another compiler. The commands that it would run
/// show both. nvcc names its temporary files "tmpxft_" and its process id.
std::string askScript(const std::string &path, bool isNvcc, const Source &source,
                      unsigned seconds) {
  if (!isScript(path))
    return "";
  std::string answer = answerTo(isNvcc ? Words{path, "--dryrun", "-cubin", "-x", "cu", "/dev/null"}
                                       : Words{path, "-###", "-E", "-x", "c++", "/dev/null"},
                                source.directory, seconds);
  std::string stable;
  for (llvm::StringRef part : llvm::split(answer, "tmpxft_"))
    stable += part.drop_while(llvm::isHexDigit);
  return stable;
}

/// Clang reads default flags from such files beside it.
void addConfigurations(const std::string &clang, Words &files) {
  std::error_code error;
  for (fs::directory_iterator it(llvm::sys::path::parent_path(realPath(clang)), error), end;
       !error && it != end; it.increment(error))
    if (it->path().ends_with(".cfg"))
      files.push_back(it->path());
}

} // namespace

std::string describeFile(const std::string &path) {
  fs::file_status status;
  if (fs::status(path, status))
    return "";
  return "\n" + realPath(path) + " " + sampleOf(path) + " " +
         std::to_string(status.getLastModificationTime().time_since_epoch().count());
}

std::string describeTools(const std::string &toolkit) {
  std::string text;
  for (const char *tool : {"ptxas", "nvdisasm", "cuobjdump"})
    text += describeFile(llvm::expectedToOptional(findTool(tool, toolkit)).value_or(""));
  return text;
}

std::string hostCompilerOf(const Source &source) {
  std::string named = source.isClangCommand ? "" : namedHostCompiler(source.deviceArguments);
  if (named.empty())
    named = llvm::sys::Process::GetEnv("NVCC_CCBIN").value_or("");
  if (named.empty())
    return fs::can_execute(source.toolkit + "/bin/gcc") ? source.toolkit + "/bin/gcc"
                                                        : findOnPath("gcc");
  std::string folder = absolutePath(named, source.directory);
  return fs::is_directory(folder) ? folder + "/gcc" : locate(named, source);
}

std::string describeCompiler(const std::string &program, bool isNvcc, const Source &source,
                             unsigned seconds) {
  std::string driver = locate(program, source);
  std::string text = describeTools(source.toolkit) + askScript(driver, isNvcc, source, seconds);
  Words files{driver};
  for (const char *part :
       {"/bin/nvcc", "/bin/nvcc.profile", "/nvvm/bin/cicc", "/nvvm/libdevice/libdevice.10.bc"})
    files.push_back(source.toolkit + part);
  if (isNvcc)
    text += askScript(files.emplace_back(hostCompilerOf(source)), false, source, seconds);
  else
    addConfigurations(driver, files);
  llvm::sort(files);
  for (const std::string &file : files)
    text += describeFile(file);
  for (const char *variable :
       {"CPATH", "CPLUS_INCLUDE_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH", "CCC_OVERRIDE_OPTIONS",
        "INCLUDES", "SYSTEM_INCLUDES", "CUDAFE_FLAGS", "NVVM_FLAGS", "PTXAS_FLAGS"})
    text += "\n" + llvm::sys::Process::GetEnv(variable).value_or("");
  return text;
}

} // namespace warplint
