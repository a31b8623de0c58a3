#include "cli/jobs/host_side.h"

#include "cli/jobs/device_compile.h"
#include "project/tools/compilers.h"

#include <llvm/Support/Regex.h>

namespace warplint {
namespace {

/// The flags that decide the compiler's own macros. None of them names a file or a program.
std::vector<std::string> hostCompilerWithFlags(const Source &source) {
  static const llvm::Regex standard("^-std=[a-z+0-9]+$");
  static const llvm::Regex harmless(
      "^-(m[-a-z0-9=._+]+|pthread|Ofast|fsanitize=[-a-z,]+|f(no-)?(openmp|fast-math|math-errno|"
      "finite-math-only|exceptions|rtti|(un)?signed-char|short-wchar|PIC|pic|PIE|pie))$");
  std::string compiler = source.untrusted.empty() ? hostCompilerOf(source) : "";
  if (compiler.empty() || source.isClangCommand)
    return {};
  std::vector<std::string> command{compiler};
  llvm::copy_if(source.flags, std::back_inserter(command),
                [](const std::string &flag) { return standard.match(flag); });
  llvm::ArrayRef<std::string> words = source.deviceArguments;
  for (size_t i = 1; i < words.size(); ++i)
    if (words[i - 1] == "-Xcompiler" && harmless.match(words[i]))
      command.push_back(words[i]);
  return command;
}

} // namespace

void addHostSide(Job &job, const std::shared_ptr<const OtherFiles::Database> &database,
                 const std::shared_ptr<const SourceOptions> &options) {
  if (job.isBinary)
    return;
  job.settings.hostCompiler = hostCompilerWithFlags(job.source);
  if (database->empty())
    return;
  auto sourceOf = [options, gpu = job.settings.analysis.gpus.front()](
                      const CompileCommand &command) -> std::optional<Source> {
    std::optional<DeviceCompile> compile = llvm::expectedToOptional(readCompile(command, *options));
    if (!compile || !compile->error.empty())
      return std::nullopt;
    return sourceFor(command, *compile, gpu);
  };
  job.settings.otherFiles = std::make_shared<OtherFiles>(database, job.source.file, sourceOf);
}

} // namespace warplint
