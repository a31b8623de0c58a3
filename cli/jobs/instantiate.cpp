#include "cli/jobs/instantiate.h"

#include "analysis/report/merge.h"
#include "cli/formats/wording.h"
#include "plugin/lower/instances.h"
#include "support/kernel_pattern.h"
#include "support/output.h"
#include "support/paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>

namespace warplint {
namespace {

const KernelInfo *findTemplate(llvm::StringRef name, const Outcome &outcome) {
  for (const std::vector<KernelInfo> *kernels : {&outcome.leftOut, &outcome.report.kernels})
    for (const KernelInfo &kernel : *kernels)
      if ((kernel.symbol.empty() || kernel.name != plainName(kernel)) &&
          matchesKernel(name, kernel.name, ""))
        return &kernel;
  return nullptr;
}

/// Runs `job` on a file that includes its source and then names the instance, so that Clang and the
/// compiler see the same. `before` is the job's own outcome.
Outcome runWithInstance(Job job, const std::string &instance, RunOptions options,
                        const Outcome &before) {
  llvm::SmallString<128> path;
  llvm::Error error =
      llvm::errorCodeToError(llvm::sys::fs::createTemporaryFile("warplint", "cu", path));
  llvm::FileRemover remover(path);
  if (!error)
    error = writeOutput(path, [&](llvm::raw_ostream &out) {
      out << "#include \"" << job.source.file << "\"\n"
          << instantiationOf(instance, "warplint_instance");
    });
  if (error)
    return failure(before.files.front(), job.settings.analysis, llvm::toString(std::move(error)));
  job.source.file = absolutePath(path);
  job.source.output.clear();
  job.settings.kernels = {instance};
  options.noCache = true;
  Outcome outcome = runJobs(job, options);

  // With a typedef or a default argument, the instance is printed otherwise than it was asked for.
  auto isNew = [&](const KernelInfo &kernel) {
    auto isSame = [&](const KernelInfo &other) { return other.symbol == kernel.symbol; };
    return !kernel.symbol.empty() && llvm::none_of(before.leftOut, isSame) &&
           llvm::none_of(before.report.kernels, isSame) &&
           matchesKernel(instance.substr(0, instance.find('<')), kernel.name, "");
  };
  if (auto found = llvm::find_if(outcome.leftOut, isNew);
      outcome.report.kernels.empty() && found != outcome.leftOut.end()) {
    job.settings.kernels = {found->symbol};
    outcome = runJobs(job, options);
    for (KernelInfo &kernel : outcome.report.kernels)
      kernel.name = instance;
  }

  for (Problem &problem : outcome.problems)
    if (!problem.location.file.empty() && absolutePath(problem.location.file) == job.source.file)
      problem = {{}, "cannot instantiate '" + instance + "': " + problem.message};
  outcome.files = before.files;
  outcome.leftOut.clear();
  return outcome;
}

} // namespace

void instantiateIfMissing(const std::string &pattern, llvm::ArrayRef<Job> jobs,
                          const RunOptions &options, Outcome &outcome) {
  size_t arguments = pattern.find('<');
  std::string name = pattern.substr(0, arguments);
  if (!namesOneInstance(pattern) || findTemplate(name, outcome) == nullptr ||
      llvm::any_of(outcome.report.kernels, [&](const KernelInfo &kernel) {
        return matchesKernel(pattern, kernel.name, kernel.symbol);
      }))
    return;
  for (const Job &job : jobs) {
    if (job.isBinary)
      continue;
    Outcome own = jobs.size() == 1 ? outcome : runJobs(job, options);
    if (const KernelInfo *generic = findTemplate(name, own)) {
      Outcome more =
          runWithInstance(job, plainName(*generic) + pattern.substr(arguments), options, own);
      outcome = merge({std::move(outcome), std::move(more)});
      return;
    }
  }
}

void reportUnmatchedKernels(llvm::ArrayRef<std::string> patterns, Outcome &outcome) {
  for (const std::string &pattern : patterns)
    if (llvm::none_of(outcome.report.kernels, [&](const KernelInfo &kernel) {
          return matchesKernel(pattern, kernel.name, kernel.symbol);
        }))
      outcome.problems.push_back({{}, "no kernel matches --kernel '" + pattern + "'"});
}

} // namespace warplint
