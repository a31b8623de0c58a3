#include "analysis/analyze.h"

#include "analysis/checks/checks.h"
#include "analysis/cost/prices.h"
#include "analysis/predict/certainty.h"
#include "analysis/predict/scenarios.h"
#include "analysis/source/compile.h"
#include "analysis/source/work.h"
#include "support/wording.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace warplint {
namespace {

using namespace engine;

void addAccesses(const PreparedKernel &kernel, const Forecast &forecast, Report &report) {
  for (auto [group, prediction] : llvm::zip(kernel.groups, forecast.groups)) {
    Access &access = report.accesses.emplace_back(group.access);
    access.launch = report.launches.size() - 1;
    access.certainty = prediction.certainty;
    access.reason = wordingOf(prediction.reason);
    access.totals = prediction.totals;
    access.typical = prediction.typical;
    access.best = prediction.range.best;
    access.worst = prediction.range.worst;
  }
}

void analyzeLaunch(const Program &program, unsigned number, PreparedKernel &kernel,
                   const Launch &given, Report &report, Findings &findings, Prices &prices) {
  Launch launch = given;
  std::string invalid = whyInvalid(launch);
  if (!invalid.empty())
    launch.grid = launch.block = {};
  Forecast forecast = kernel.forecast(launch, program.isCancelled);

  LaunchInfo &info = report.launches.emplace_back(
      LaunchInfo{number, given,
                 assumptionsOf(kernel.kernel, forecast.scenario, forecast.run, source::arguments,
                               /*mostValues=*/SIZE_MAX)});
  if (!invalid.empty())
    info.incomplete = "the launch cannot start: " + invalid;
  else if (forecast.run.endlessLoop)
    info.incomplete = wordingOf({Why::EndlessLoop});
  else if (!kernel.kernel.hiddenCalls.empty())
    info.incomplete = "a call is not followed: " + wordingOf(kernel.kernel.hiddenCalls[0].reason);

  unsigned firstAccess = report.accesses.size();
  addAccesses(kernel, forecast, report);
  prices.add(forecast, report, firstAccess);
  Context context(kernel, forecast, report, firstAccess, findings);
  runChecks(context);
}

} // namespace

Report analyze(const Program &program, const AnalysisOptions &options) {
  Report report{.gpus = options.gpus, .compiler = options.compiler};
  Findings findings(options);
  Prices prices(options);
  for (const KernelFunction &kernel : program.kernels) {
    const KernelInfo &info = report.kernels.emplace_back(kernel.info);
    if (!info.skipped.empty())
      findings.add({Finding{.check = Check::NotAnalysed,
                            .location = info.location,
                            .message = "kernel " + inQuotes(info.name) +
                                       " was not analysed: " + info.skipped}});
  }

  KernelCompiler compiler(*program.module, options, program.isSystemFile);
  for (auto [number, kernel] : llvm::enumerate(program.kernels)) {
    if (!kernel.function || kernel.function->isDeclaration())
      continue;
    if (program.isCancelled && program.isCancelled())
      break;
    {
      Kernel compiled =
          compiler.compile(*kernel.function, llvm::any_of(kernel.launches, hasKnownSize));
      compiled.work = estimateWork(compiled);
      checkInvariants(compiled);
      PreparedKernel prepared(compiled, kernel.info.location, options);
      prices.startKernel(prepared);
      if (program.dump) {
        dump(compiled, *program.dump);
        dump(prepared.code, *program.dump);
      }
      if (kernel.launches.empty())
        analyzeLaunch(program, number, prepared, Launch(), report, findings, prices);
      for (const Launch &launch : distinctLaunches(kernel.launches, prepared.code))
        analyzeLaunch(program, number, prepared, launch, report, findings, prices);
    }
    // Inlined kernels are large, and a file may have hundreds.
    kernel.function->deleteBody();
  }
  report.findings = findings.take(report);
  prices.apply(report);
  return report;
}

} // namespace warplint
