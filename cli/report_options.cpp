#include "cli/report_options.h"

#include "analysis/report/json.h"
#include "cli/baseline/compare.h"
#include "cli/formats/github.h"
#include "cli/formats/html.h"
#include "cli/formats/metrics.h"
#include "cli/formats/next_steps.h"
#include "cli/formats/sarif.h"
#include "cli/formats/source_cache.h"
#include "cli/formats/text.h"
#include "cli/formats/wording.h"
#include "support/inputs.h"
#include "support/output.h"
#include "support/paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

constexpr std::array<llvm::StringRef, 6> formats{"text",  "concise", "json",
                                                 "sarif", "github",  "html"};

/// `text` is the baseline as it is now, which another run may have updated since this one began.
llvm::Expected<std::string> updatedText(llvm::StringRef text, const BaselineScope &scope,
                                        const Outcome &outcome, Baseline &baseline) {
  llvm::Expected<Baseline> old = text.empty() ? Baseline() : readBaseline(text);
  if (!old)
    return old.takeError();
  baseline = updateBaseline(*old, scope, outcome);
  for (const std::string &file : old->files)
    if (!baseline.files.contains(file) && llvm::sys::fs::exists(absolutePath(file, scope.folder)))
      return llvm::createStringError("the baseline is for " + old->arch + ", and an update for " +
                                     baseline.arch + " would lose the entries of '" + file +
                                     "'; pass --arch " + old->arch +
                                     ", or update from all its files");
  std::string updated;
  llvm::raw_string_ostream out(updated);
  writeBaseline(baseline, out);
  return updated;
}

} // namespace

void ReportOptions::addTo(Command &command) {
  command.options.insert(
      command.options.end(),
      {{"--format", "FORMAT", "text, concise, json, sarif, github or html", &format},
       {"-o,--output", "FILE", "Write the report there instead of to stdout", &output},
       {"--all", "", "Show every note and remark, and list each access with its cost", &listsAll},
       {"--metrics", "", "List the metrics of older profilers, such as gld_efficiency",
        &listsMetrics},
       {"--show-fixes", "", "Try fixes, and show those that keep the results and gain", &showFixes},
       {"--baseline", "FILE", "Report only what is new or worse than in this file", &baselineFile},
       {"--update-baseline", "", "Accept today's findings into the baseline", &updatesBaseline},
       {"--exit-zero", "", "Exit with 0, not 1, when there are warnings", &exitsZero},
       {"-v,--verbose", "", "Show all compiler errors, also those in host code", &verbose}});
}

llvm::Error ReportOptions::prepare() {
  if (!llvm::is_contained(formats, format))
    return llvm::createStringError("unknown format '" + format +
                                   "'; known are text, concise, json, sarif, github and html");
  if (updatesBaseline)
    if (llvm::Error error = checkOutput(baselineFile))
      return error;
  noteInput(baselineFile);
  if (llvm::Error error = checkOutput(output))
    return error;
  if (baselineFile.empty())
    return updatesBaseline ? llvm::createStringError("--update-baseline needs --baseline FILE")
                           : llvm::Error::success();
  auto file = llvm::MemoryBuffer::getFile(baselineFile);
  if (!file && file.getError() == std::errc::no_such_file_or_directory)
    return updatesBaseline ? llvm::Error::success()
                           : llvm::createStringError("there is no baseline '" + baselineFile +
                                                     "'; --update-baseline creates it");
  if (!file)
    return llvm::createFileError(baselineFile, file.getError());
  if (updatesBaseline && (*file)->getBufferSize() == 0)
    return llvm::Error::success();
  if (llvm::Error error = readBaseline((*file)->getBuffer()).moveInto(baseline))
    return llvm::createFileError(baselineFile, std::move(error));
  return llvm::Error::success();
}

/// Returns what to tell the user of it.
llvm::Expected<std::string> ReportOptions::useBaseline(Outcome &outcome, bool isPartial) {
  BaselineScope scope{llvm::sys::path::parent_path(absolutePath(baselineFile)).str(), isPartial};
  const std::string &arch = outcome.report.gpus.front().name;
  if (outcome.files.empty())
    return "";
  if (updatesBaseline && outcome.failed())
    return "The baseline was left as it is, because of the errors.\n";
  if (updatesBaseline) {
    if (llvm::Error error = updateFile(baselineFile, [&](llvm::StringRef text) {
          return updatedText(text, scope, outcome, baseline);
        }))
      return error;
  } else if (baseline.arch != arch) {
    return llvm::createStringError("the baseline is for " + baseline.arch + ", not " + arch +
                                   "; pass --arch " + baseline.arch + " or --update-baseline");
  }

  Comparison comparison = applyBaseline(baseline, scope, outcome);
  std::string told;
  for (const std::string &improvement : comparison.improvements)
    told += "improved: " + printable(improvement) + "\n";
  told += (updatesBaseline ? "Wrote the baseline, with " : "The baseline covers ") +
          counted(comparison.known, "finding") + ".";
  if (!comparison.improvements.empty())
    told += " --update-baseline locks in " +
            counted(comparison.improvements.size(), "improvement") + ".";
  if (comparison.countings)
    told +=
        "\nThe baseline was counted by " + printable(comparison.countings->first) +
        ", and this run by " + comparison.countings->second +
        ". So only edited accesses can fail it" +
        (comparison.excused == 0 ? ""
                                 : ", and " + counted(comparison.excused, "warning became a remark",
                                                      "warnings became remarks")) +
        ". Run once with --update-baseline, and commit the file.";
  return told + "\n";
}

std::vector<std::string> ReportOptions::nextSteps(const Outcome &outcome) const {
  std::vector<std::string> steps;
  // The page has a ranking of its own.
  if (format != "html")
    steps = adviseKernels(outcome.report);
  if (showFixes || !hasAppliedFixes)
    steps.push_back(adviseFixes(outcome, showFixes));
  if (format == "text" && !listsAll)
    steps.push_back(adviseAll(outcome.report));
  std::erase(steps, "");
  return steps;
}

void ReportOptions::write(const Outcome &outcome, llvm::ArrayRef<std::string> steps,
                          llvm::raw_ostream &out) const {
  if (format == "text") {
    if (listsAll)
      writeAccesses(outcome, out);
    if (listsMetrics || (listsAll && llvm::any_of(outcome.report.gpus, countsTransactions)))
      writeMetrics(outcome.report, out);
    (listsAll ? writeFindings : writeBrief)(outcome, out);
  } else if (format == "concise") {
    writeConcise(outcome, out);
  } else if (format == "json") {
    writeJson(outcome, out);
  } else if (format == "sarif") {
    writeSarif(outcome, out);
  } else if (format == "github") {
    writeGithub(outcome, out);
  } else {
    writeHtml(outcome, out, {}, steps);
  }
}

llvm::Expected<int> ReportOptions::deliver(Outcome outcome, bool isPartial) {
  const std::vector<KernelInfo> &kernels = outcome.report.kernels;
  // Another shard may instantiate the templates of this one.
  if (!outcome.shard && !outcome.failed() && !kernels.empty() &&
      llvm::none_of(kernels, [](const KernelInfo &it) { return it.skipped.empty(); }))
    outcome.problems.push_back(
        {{}, "no kernel could be analysed; --kernel 'NAME<ARGUMENTS>' instantiates a template"});
  writeProblems(outcome, llvm::errs(), verbose);
  if (llvm::Error error = checkOutput(output))
    return error;
  std::string baselineNews;
  if (!baselineFile.empty())
    if (llvm::Error error = useBaseline(outcome, isPartial).moveInto(baselineNews))
      return error;
  if (!wantsFixes() && !outcome.shard)
    for (Finding &finding : outcome.report.findings) {
      finding.fixes.clear();
      finding.refusals.clear();
    }

  bool isText = format == "text";
  std::vector<std::string> steps = nextSteps(outcome);
  auto conclude = [&](llvm::raw_ostream &out) {
    if (isText || format == "concise")
      for (const std::string &step : steps)
        out << printable(step) << "\n";
    out << baselineNews;
    writeSummary(outcome, out);
  };
  if (llvm::Error error = writeOutput(output, [&](llvm::raw_ostream &out) {
        write(outcome, steps, out);
        if (isText)
          conclude(out << (outcome.report.findings.empty() ? "" : "\n"));
      }))
    return error;
  if (!isText || (!output.empty() && output != "-"))
    conclude(llvm::errs());

  if (outcome.failed())
    return exitFailure;
  bool hasWarning = llvm::any_of(outcome.report.findings,
                                 [](const Finding &it) { return it.severity != Severity::Remark; });
  return hasWarning && !exitsZero ? exitFindings : exitClean;
}

} // namespace warplint
