#include "analysis/analyze.h"

#include "analysis/checks/checks.h"
#include "analysis/cost/prices.h"
#include "analysis/machine/front_end.h"
#include "analysis/pairing.h"
#include "analysis/predict/certainty.h"
#include "analysis/predict/refusal.h"
#include "analysis/predict/scenarios.h"
#include "analysis/predict/sizing.h"
#include "analysis/source/compile.h"
#include "analysis/source/work.h"
#include "support/wording.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace warplint {
namespace {

using namespace engine;

void addAccesses(const PreparedKernel &kernel, const Forecast &forecast, Report &report) {
  bool isRecorded = report.launches.back().launch.origin == LaunchOrigin::Recording;
  for (auto [group, prediction] : llvm::zip(kernel.groups, forecast.groups)) {
    Access &access = report.accesses.emplace_back(group.access);
    access.launch = report.launches.size() - 1;
    access.certainty = prediction.certainty;
    access.reason = wordingOf(prediction.reason);
    access.totals = prediction.totals;
    access.typical = prediction.typical;
    access.best = prediction.range.best;
    access.worst = prediction.range.worst;
    // A recording does not count the lanes that access another block's shared memory.
    for (unsigned site : group.sites)
      if (std::optional offset = kernel.kernel.descriptions[site].offset;
          offset && isRecorded && kernel.kernel.sites[site].kind != Site::Kind::Remote) {
        const Prediction &own = forecast.sites[site];
        access.instructions.push_back(
            {*offset, own.certainty,
             own.totals.empty() ? std::nullopt : std::optional(own.totals[0])});
      }
  }
}

class Analysis {
public:
  Analysis(const Program &program, const AnalysisOptions &options)
      : program(program), options(options),
        report{.gpus = options.gpus, .compiler = options.compiler}, findings(options),
        prices(options) {}

  Report run() {
    std::vector<PairedKernel> kernels = pairKernels(program);
    for (const PairedKernel &kernel : kernels)
      report.kernels.push_back(kernel.info);
    if (program.module)
      compiler.emplace(*program.module, options, program.isSystemFile);
    for (auto [number, kernel] : llvm::enumerate(kernels)) {
      if (program.isCancelled && program.isCancelled())
        break;
      analyzeKernel(number, kernel);
      // Inlined kernels are large, and a file may have hundreds.
      if (kernel.function)
        kernel.function->deleteBody();
    }
    for (const KernelInfo &info : report.kernels)
      if (!info.skipped.empty())
        findings.add({Finding{.check = Check::NotAnalysed,
                              .location = info.location,
                              .message = "kernel " + inQuotes(info.name) +
                                         " was not analysed: " + info.skipped}});
    TriedCosts tried;
    report.findings = findings.take(report, tried);
    prices.apply(report, tried);
    return std::move(report);
  }

private:
  void analyzeKernel(unsigned number, const PairedKernel &kernel);
  std::optional<machine::LiftedKernel> lift(KernelInfo &info, const PairedKernel &kernel,
                                            const Kernel *source);
  void analyzeLaunch(unsigned number, PreparedKernel &kernel, const Launch &given);

  const Program &program;
  const AnalysisOptions &options;
  Report report;
  Findings findings;
  Prices prices;
  std::optional<KernelCompiler> compiler;
};

std::optional<machine::LiftedKernel> Analysis::lift(KernelInfo &info, const PairedKernel &kernel,
                                                    const Kernel *source) {
  const MachineProgram &machine = program.machine;
  llvm::StringRef symbol = kernel.machineSymbol;
  if (!machine.module || (symbol.empty() && !source))
    return std::nullopt;
  llvm::Expected<machine::LiftedKernel> lifted =
      symbol.empty()
          ? llvm::createStringError("the compiler made no such kernel")
          : machine::liftKernel(*machine.module, symbol, source, machine.userFile, kernel.hints);
  if (!lifted) {
    std::string why = llvm::toString(lifted.takeError());
    if (source && options.code == CodeChoice::Auto)
      machine.onFailure(info, why);
    else
      info.skipped = why;
    return std::nullopt;
  }
  info.skipped.clear();
  info.code = CodeKind::Machine;
  info.registers = lifted->kernel.work.registers;
  info.spillBytes = lifted->spillBytes;
  if (!lifted->kernel.caveat && llvm::any_of(options.gpus, [&](const Gpu &gpu) {
        return gpu.capability != options.gpus[0].capability;
      }))
    lifted->kernel.caveat = {Why::OtherArchitecture, options.gpus[0].name};
  return std::move(*lifted);
}

void Analysis::analyzeKernel(unsigned number, const PairedKernel &kernel) {
  std::optional<Kernel> source;
  if (kernel.function && !kernel.function->isDeclaration()) {
    source = compiler->compile(*kernel.function, kernel.hints);
    source->work = estimateWork(*source);
  }
  // Recorded arguments are laid out as the machine code has them.
  if (source && !kernel.machineSymbol.empty() && !kernel.launches.empty() &&
      kernel.launches.front().origin == LaunchOrigin::Recording &&
      !machine::haveSameParameters(*program.machine.module, kernel.machineSymbol, *source))
    source.reset();
  KernelInfo &info = report.kernels[number];
  std::optional lifted = lift(info, kernel, source ? &*source : nullptr);
  if (!info.skipped.empty() || (!lifted && !source))
    return;
  const Kernel &counted = lifted ? lifted->kernel : *source;
  checkInvariants(counted);
  PreparedKernel prepared(counted, info.location, options);
  prices.startKernel(prepared);
  if (program.dump) {
    dump(counted, *program.dump);
    dump(prepared.code, *program.dump);
  }
  if (kernel.launches.empty())
    analyzeLaunch(number, prepared, Launch());
  for (const Launch &launch :
       program.onlyPrices ? kernel.launches : distinctLaunches(kernel.launches, prepared.code))
    // Launches from the host code have the source's parameter layout. If that differs from the
    // machine code's, only the recorded launches are analysed.
    if (source || launch.origin == LaunchOrigin::Recording ||
        kernel.launches.front().origin != LaunchOrigin::Recording)
      analyzeLaunch(number, prepared, launch);
}

void Analysis::analyzeLaunch(unsigned number, PreparedKernel &kernel, const Launch &given) {
  Launch launch = given;
  // Both forms of a kernel must be priced in the same way, and only one has recorded counts.
  if (program.onlyPrices)
    launch.background.counts.reset();
  std::string invalid = whyRefused(launch, kernel.kernel, options);
  if (!invalid.empty())
    launch.grid = launch.block = {};
  Forecast forecast = kernel.forecast(launch, program.isCancelled);

  LaunchInfo &info = report.launches.emplace_back(
      LaunchInfo{number, given,
                 assumptionsOf(kernel.kernel, forecast.scenario, forecast.run, source::arguments,
                               /*mostValues=*/SIZE_MAX)});
  info.launch.sizes = sizesOf(forecast.scenario, forecast.run);
  if (!invalid.empty())
    info.incomplete = "the launch cannot start: " + invalid;
  else if (forecast.run.endlessLoop)
    info.incomplete = wordingOf({Why::EndlessLoop});
  else if (!forecast.sites.empty() && forecast.sites[0].reason.why == Why::Trap)
    info.incomplete = wordingOf({Why::Trap});
  else if (kernel.kernel.caveat.why == Why::UnknownCode)
    info.incomplete = wordingOf(kernel.kernel.caveat);
  else if (!kernel.kernel.hiddenCalls.empty())
    info.incomplete = "a call is not followed: " + wordingOf(kernel.kernel.hiddenCalls[0].reason);

  unsigned firstAccess = report.accesses.size();
  addAccesses(kernel, forecast, report);
  prices.add(forecast, report, firstAccess);
  if (program.onlyPrices)
    return;
  Context context(kernel, forecast, report, firstAccess, findings);
  runChecks(context);
}

} // namespace

Report analyze(const Program &program, const AnalysisOptions &options) {
  return Analysis(program, options).run();
}

} // namespace warplint
