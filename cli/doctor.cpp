#include "analysis/report/names.h"
#include "cli/formats/text.h"
#include "cli/formats/wording.h"
#include "cli/jobs/run.h"
#include "generated/build_info.h"
#include "project/configuration/configuration.h"
#include "project/tools/clang_installation.h"
#include "project/tools/toolkit.h"
#include "support/installation.h"
#include "support/paths.h"
#include "support/printable.h"

#include <clang/Basic/Version.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Program.h>

namespace warplint {
namespace {

constexpr const char *trialName = "warplint-doctor-trial.cu";
constexpr const char *trialText =
    "__global__ void trial(float *p) { p[threadIdx.x * 8] = 0; }\n"
    "int main() { float *p; cudaMalloc(&p, 1024); trial<<<1, 32>>>(p); }\n";

class DoctorCommand : public Command {
public:
  DoctorCommand() {
    name = "doctor";
    summary = "Check the installation, and show how given files would be parsed";
    sources.addTo(*this);
  }

  llvm::Expected<int> run() override {
    tell("warplint", std::string(version) + ", on " + clang::getClangFullVersion());
    std::string headers = clangResources() + "/include";
    if (llvm::sys::fs::exists(headers + "/__clang_cuda_runtime_wrapper.h"))
      tell("Clang's headers", headers);
    else
      complain("Clang's headers", std::string("not found; install Clang ") + clangMajor);
    llvm::Expected<std::string> toolkit = findToolkit(sources.toolkit);
    if (toolkit)
      tell("CUDA headers", toolkitVersion(*toolkit) + " in " + toolkitHeaders(*toolkit));
    else
      complain("CUDA headers", llvm::toString(toolkit.takeError()));
    for (const char *tool : {"nvcc", "nvdisasm", "cuobjdump"})
      showTool(tool, toolkit ? *toolkit : "");
    showCompanion("plugin", "lib/warplint.so");
    showCompanion("recorder", "bin/warplint-record");
    checkConfiguration();
    if (isHealthy)
      tryKernel(*toolkit);
    if (isHealthy && hasTools)
      tryMachineCode(*toolkit);
    if (toolkit)
      checkVersions(*toolkit);
    if (!sources.files.empty() || !sources.buildDirectory.empty())
      showJobs();
    return isHealthy ? exitClean : exitFailure;
  }

private:
  static void tell(llvm::StringRef topic, llvm::StringRef text, llvm::StringRef mark = "ok") {
    llvm::outs() << llvm::formatv("{0,-8}{1,-17}{2}\n", mark, topic, printable(text));
  }

  void complain(llvm::StringRef topic, llvm::StringRef text) {
    tell(topic, text, "FAILED");
    isHealthy = false;
  }

  /// A part that the command can do without. `place` is relative to the installation.
  static void showCompanion(llvm::StringRef topic, llvm::StringRef place) {
    std::string path = installationRoot() / place.str();
    tell(topic, path, llvm::sys::fs::exists(path) ? "ok" : "absent");
  }

  /// Without it, counts are estimated from source.
  void showTool(llvm::StringRef name, const std::string &toolkit) {
    llvm::Expected<std::string> path = findTool(name, toolkit);
    if (path)
      return tell(name, *path);
    tell(name, llvm::toString(path.takeError()), "absent");
    hasTools = false;
  }

  /// pip puts each part of CUDA into one folder, whatever its version.
  void checkVersions(const std::string &toolkit) {
    std::string nvcc = llvm::expectedToOptional(findTool("nvcc", toolkit)).value_or("");
    std::string answer = dryRun(nvcc, {"-E"});
    auto macro = [&](llvm::StringRef name) {
      return llvm::StringRef(answer).split(name).second.take_while(llvm::isDigit).str();
    };
    std::string compiler = macro("__CUDACC_VER_MAJOR__=") + "." + macro("__CUDACC_VER_MINOR__=");
    std::string headers = toolkitVersion(toolkit);
    if (compiler != "." && headers != "unknown" && compiler != headers)
      complain("CUDA versions", "nvcc is of CUDA " + compiler + ", and the runtime's headers of " +
                                    headers + ". Install all parts in one version; with pip, " +
                                    "'cuda-toolkit[nvcc,crt,cccl,nvvm]==" + headers + ".*'");
  }

  void checkConfiguration() {
    std::string path = sources.configuration;
    if (path.empty())
      path = findConfiguration(sources.files.empty() ? trialName : sources.files.front());
    if (llvm::Error error = loadConfiguration(path).takeError())
      complain("configuration", llvm::toString(std::move(error)));
    else
      tell("configuration", path.empty() ? "none; the defaults apply" : path);
  }

  void tryKernel(const std::string &toolkit) {
    Job job{{.file = absolutePath(trialName), .directory = absolutePath("."), .toolkit = toolkit}};
    job.source.contents[job.source.file] = trialText;
    Outcome outcome = runJobs(job, {.noCache = true});
    if (outcome.problems.empty() && !outcome.report.findings.empty())
      return tell("trial", "a strided kernel gets its warning");
    complain("trial", "a strided kernel was not analysed cleanly");
    writeProblems(outcome, llvm::outs(), /*verbose=*/true);
  }

  void tryMachineCode(const std::string &toolkit) {
    llvm::SmallString<128> path;
    int descriptor = -1;
    if (std::error_code error =
            llvm::sys::fs::createTemporaryFile("warplint", "cu", descriptor, path))
      return complain("machine code", "cannot create a temporary file: " + error.message());
    llvm::FileRemover remover(path);
    llvm::raw_fd_ostream(descriptor, /*shouldClose=*/true) << trialText;
    Job job{{.file = path.str().str(), .directory = absolutePath("."), .toolkit = toolkit}};
    job.settings.analysis.code = CodeChoice::Machine;
    Outcome outcome = runJobs(job, {.noCache = true});
    if (!outcome.problems.empty())
      return complain("machine code", outcome.problems.front().message);
    if (outcome.report.accesses.empty() || outcome.report.accesses[0].certainty != Certainty::Exact)
      return complain("machine code", "the trial kernel's count is not exact");
    tell("machine code", "the trial kernel's count is exact");
  }

  void showJobs() {
    llvm::Expected<std::vector<Job>> jobs = planJobs(sources);
    if (!jobs)
      return complain("sources", llvm::toString(jobs.takeError()));
    tell("sources", counted(jobs->size(), "translation unit"));
    for (const Job &job : *jobs) {
      const Source &source = job.source;
      if (!job.error.empty() || !llvm::sys::fs::exists(source.file)) {
        complain("source", source.file + ": " + (job.error.empty() ? "no such file" : job.error));
      } else if (!sources.files.empty()) {
        tell("source", source.file);
        tell("",
             llvm::formatv("parsed for {0} with CUDA {1}, predicted for {2} and {3}", source.arch,
                           toolkitVersion(source.toolkit), job.settings.analysis.gpus[0].name,
                           nameOf(job.settings.analysis.compiler))
                 .str(),
             "");
        // Hide the flags that imitate the compiler's predefined macros.
        std::vector<std::string> flags = source.flags;
        std::erase_if(flags, [](const std::string &it) { return it.starts_with("-D__WARPLINT"); });
        tell("", "flags: " + (flags.empty() ? "none" : llvm::join(flags, " ")), "");
        if (!source.untrusted.empty())
          tell("", "counted from source: " + source.untrusted, "");
      }
    }
  }

  SourceOptions sources;
  bool isHealthy = true;
  bool hasTools = true;
};

} // namespace

std::unique_ptr<Command> makeDoctorCommand() { return std::make_unique<DoctorCommand>(); }

} // namespace warplint
