#include "plugin/lint.h"

#include "analysis/report/ranking.h"
#include "plugin/examine/examine.h"
#include "plugin/examine/recorded_launches.h"
#include "plugin/validate/fixes.h"
#include "project/compile/machine_code.h"

namespace warplint {

Outcome lint(const Unit &unit, const Settings &given) {
  Settings settings = given;
  std::vector<std::string> outdated = dropOutdatedLaunches(unit, settings);
  auto [outcome, kernels] = examine(unit, settings);
  llvm::append_range(outcome.notices, outdated);
  noteUnrecorded(settings, outcome);
  if (settings.proveFixes)
    proveFixes(unit, settings, kernels, outcome);
  rankFindings(outcome.report.findings, settings.analysis);
  return std::move(outcome);
}

Outcome lint(const Parse &parse, const Settings &settings) {
  return withUnit(parse, settings, [&](const Unit &unit) { return lint(unit, settings); });
}

Outcome lint(const Source &source, const Settings &settings, Observations *compiled) {
  llvm::Expected<Parse> parse = prepare(source);
  if (!parse)
    return failure(source.file, settings.analysis, llvm::toString(parse.takeError()));
  Settings withCode = settings;
  std::unique_ptr<MachineCodeJob> machineCode = startMachineCode(source, withCode);
  Outcome outcome = lint(*parse, withCode);
  if (compiled && machineCode)
    compiled->merge(machineCode->observations().value_or(Observations()));
  return outcome;
}

} // namespace warplint
