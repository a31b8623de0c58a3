#include "cli/fix/fix_options.h"

#include "cli/fix/rounds.h"
#include "cli/formats/text.h"
#include "cli/jobs/instantiate.h"
#include "support/printable.h"
#include "support/wording.h"

namespace warplint {
namespace {

/// Lists the fixes, and says how to get those that the user has not asked for.
void tell(const Cure &cure, llvm::StringRef verb, Consent consent) {
  for (const Note &fix : cure.fixes)
    llvm::errs() << printable(placeOf(fix.location)) << ": " << verb << ": "
                 << printable(fix.message) << "\n";
  double reordering = 0, unsafe = 0;
  for (const Finding &finding : cure.outcome.report.findings)
    if (!finding.fixes.empty() && chooseFix(finding, consent) == nullptr)
      ++(chooseFix(finding, {.reorders = true}) ? reordering : unsafe);
  if (reordering != 0)
    llvm::errs() << "warplint: note: " << counted(reordering, "finding has", "findings have")
                 << " a fix that may change rounding; apply it with --fix --reorder\n";
  if (unsafe != 0)
    llvm::errs() << "warplint: note: " << counted(unsafe, "finding has", "findings have")
                 << " an unsafe fix; see --show-fixes, and apply with --fix --unsafe-fixes\n";
}

} // namespace

void FixOptions::addTo(Command &command) {
  command.options.insert(
      command.options.end(),
      {{"--fix", "", "Apply the safe fixes to the sources", &writes},
       {"--diff", "", "Print what --fix would change as a patch, and write nothing", &printsPatch},
       {"--reorder", "", "Also apply fixes that only change the rounding of floating-point results",
        &consent.reorders},
       {"--unsafe-fixes", "", "Also apply fixes that could not be checked in full",
        &consent.unsafe},
       {"--min-fix-gain", "X", "Offer a fix only if it gains X times; default: 1.1",
        &minGainText}});
}

llvm::Error FixOptions::prepare() {
  if ((consent.unsafe || consent.reorders) && !applies())
    return llvm::createStringError(llvm::Twine(consent.unsafe ? "--unsafe-fixes" : "--reorder") +
                                   " needs --fix or --diff");
  if (minGainText.empty())
    return llvm::Error::success();
  if (llvm::StringRef(minGainText).getAsDouble(minGain.emplace()) ||
      !(minGain >= 0 && minGain <= 1000))
    return llvm::createStringError("bad --min-fix-gain '" + minGainText +
                                   "': expected a number between 0 and 1000");
  return llvm::Error::success();
}

void FixOptions::adjust(Settings &settings) const {
  settings.minFixGain = minGain.value_or(settings.minFixGain);
}

llvm::Expected<Outcome> FixOptions::fix(llvm::ArrayRef<Job> jobs, const SourceOptions &sources,
                                        const RunOptions &running) const {
  llvm::Expected<Cure> cured = cure(jobs, sources, running, consent);
  if (llvm::Error error = cured ? write(*cured) : cured.takeError())
    return error;
  tell(*cured, "fixed", consent);
  return std::move(cured->outcome);
}

llvm::Expected<int> FixOptions::printPatch(llvm::ArrayRef<Job> jobs, const SourceOptions &sources,
                                           const RunOptions &running) const {
  llvm::Expected<Cure> cured = cure(jobs, sources, running, consent);
  if (!cured)
    return cured.takeError();
  reportUnmatchedKernels(sources.kernels, cured->outcome);
  writeProblems(cured->outcome, llvm::errs());
  tell(*cured, "would fix", consent);
  llvm::outs() << patchOf(*cured);
  if (cured->outcome.failed())
    return exitFailure;
  return cured->files.empty() ? exitClean : exitFindings;
}

} // namespace warplint
