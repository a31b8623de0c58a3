#include "cli/compare/plan.h"
#include "cli/compare/report.h"
#include "cli/formats/github.h"
#include "cli/formats/sarif.h"
#include "cli/formats/text.h"
#include "cli/jobs/progress.h"
#include "cli/jobs/run.h"
#include "support/children.h"
#include "support/inputs.h"
#include "support/json.h"
#include "support/output.h"
#include "support/paths.h"
#include "support/printable.h"
#include "support/store.h"
#include "support/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace warplint {
namespace {

constexpr int formatVersion = 1;

void writeComparisonJson(const ComparisonReport &report, llvm::raw_ostream &out) {
  llvm::json::Array problems, notices;
  for (const auto &[location, message, fatal] : report.outcome.problems)
    problems.push_back(llvm::json::Object{{"file", validUtf8(location.file)},
                                          {"line", location.line},
                                          {"column", location.column},
                                          {"message", validUtf8(message)},
                                          {"fatal", fatal}});
  for (const std::string &notice : report.outcome.notices)
    notices.push_back(validUtf8(notice));
  out << "{\n  \"format_version\": " << formatVersion << ",\n  \"pairs\": [";
  llvm::ListSeparator separator(",");
  for (const ComparisonReport::Pair &pair : report.pairs)
    out << separator << "\n    " << pair.json;
  out << (report.pairs.empty() ? "]" : "\n  ]");
  auto add = [&](const char *name, const llvm::json::Value &value) {
    out << ",\n  \"" << name << "\": " << value;
  };
  add("added", report.added);
  add("removed", report.removed);
  add("problems", std::move(problems));
  add("notices", std::move(notices));
  out << "\n}\n";
}

Rules rulesOf(const ComparisonReport &report) {
  Rules rules{comparisonRules()};
  for (const std::string &name : report.rules)
    rules.ofFinding.push_back(
        llvm::find_if(rules.all, [&](const Rule &it) { return it.name == name; }) -
        rules.all.begin());
  return rules;
}

class CompareCommand : public Command {
public:
  CompareCommand() {
    name = "compare";
    summary = "Tell whether new kernels give the same results as old ones, and which are faster";
    sources.addTo(*this);
    sources.addLaunchOptions(*this);
    running.addTo(*this);
    std::erase_if(options, [](const Option &it) {
      return it.names == "--checks" || it.names == "--min-gain";
    });
    options.front().help = "OLD and NEW; one file with --with; with --base any, default: all";
    options.insert(
        options.end(),
        {{"--with", "NAME", "The new kernel, where --kernel names the old one", &how.with},
         {"--base", "REV", "Compare the working tree with this Git revision", &base},
         {"--reorder", "", "Accept results that differ only in rounding", &tolerance.reorders},
         {"--max-slowdown", "X", "Fail if an estimate grows more than X times; default: 1.1",
          &maxSlowdown},
         {"--cost-only", "", "Price the kernels, and do not compare results", &how.costOnly},
         {"--format", "FORMAT", "text, json, sarif or github", &format},
         {"-o,--output", "FILE", "Write the report there instead of to stdout", &output},
         {"-v,--verbose", "", "Show all compiler errors, also those in host code", &verbose}});
  }

  llvm::Expected<int> run() override {
    if (llvm::Error error = checkOptions())
      return error;
    how.onlyChanged = !base.empty();
    llvm::Expected<ComparisonPlan> plan =
        base.empty() ? planFiles(sources) : planRevision(sources, base);
    if (!plan)
      return plan.takeError();
    ComparisonReport report = compareAll(*plan);
    if (report.pairs.empty() && base.empty() && !report.outcome.failed())
      report.outcome.problems.push_back(
          {{}, "no two kernels were paired; name them with --kernel OLD --with NEW"});
    if (llvm::Error error = deliver(report))
      return error;
    if (report.outcome.failed())
      return exitFailure;
    if (report.count(Standing::Rejected) != 0)
      return exitFindings;
    return report.count(Standing::Undecided) != 0 ? exitFailure : exitClean;
  }

private:
  llvm::Error checkOptions() {
    if (!llvm::is_contained({"text", "json", "sarif", "github"}, format))
      return llvm::createStringError("unknown format '" + format +
                                     "'; known are text, json, sarif and github");
    if (double &most = tolerance.maxSlowdown;
        !maxSlowdown.empty() && (llvm::StringRef(maxSlowdown).getAsDouble(most) || !(most > 0)))
      return llvm::createStringError("bad --max-slowdown '" + maxSlowdown +
                                     "': expected a number above 0");
    if (!how.with.empty() && (sources.kernels.empty() || !base.empty()))
      return llvm::createStringError("--with needs --kernel, and takes no --base");
    if (base.empty() && sources.files.size() != 2 &&
        (sources.files.size() != 1 || how.with.empty()))
      return llvm::createStringError(
          "give two files, or one with --kernel OLD --with NEW, or --base REV");
    return checkOutput(output);
  }

  ComparisonReport compareAll(const ComparisonPlan &plan) {
    Progress progress;
    if (plan.jobs.size() == 1)
      how.onProgress = [&](const std::string &text) { progress.show(text); };
    std::vector<ComparisonReport> reports(plan.jobs.size());
    size_t done = 0;
    progress.showFiles(done, plan.jobs.size());
    runInChildren(
        plan.jobs.size(), running.jobs, [&](size_t number) { return compare(plan.jobs[number]); },
        [&](size_t number, llvm::Expected<std::string> bytes) {
          std::string file = pathBelow(plan.jobs[number].after.source.file, absolutePath("."));
          Outcome &outcome = reports[number].outcome;
          if (llvm::Error error = unpackComparison(std::move(bytes)).moveInto(reports[number]))
            outcome.problems = {
                {{file}, "the file was not compared: " + llvm::toString(std::move(error))}};
          outcome.files = {file};
          progress.showFiles(++done, plan.jobs.size());
        });
    Store(running.cacheFolder()).prune();
    ComparisonReport all{.outcome = {.report = {.gpus = {Gpu()}}, .notices = plan.notices}};
    for (const ComparisonReport &report : reports)
      all.add(report);
    return all;
  }

  std::string compare(const ComparisonJob &job) const {
    const Job &after = job.after;
    SourceComparison comparison;
    Settings settings = after.settings;
    settings.cacheDirectory = running.cacheFolder();
    if (after.error.empty())
      comparison = compareSources(job.before, after.source, settings, how);
    else
      comparison.problems = {{{after.source.file}, after.error}};
    if (!after.note.empty())
      comparison.notices.push_back(after.note);
    return pack(reportOn(std::move(comparison), tolerance));
  }

  void conclude(const ComparisonReport &report, llvm::raw_ostream &out) const {
    for (const std::string &kernel : report.added)
      out << "Only the new code has " << printable(inQuotes(shortName(kernel))) << ".\n";
    for (const std::string &kernel : report.removed)
      out << "Only the old code has " << printable(inQuotes(shortName(kernel))) << ".\n";
    std::vector<std::string> parts;
    for (auto [standing, word] : {std::pair{Standing::Accepted, " accepted"},
                                  {Standing::Rejected, " rejected"},
                                  {Standing::Undecided, " undecided"}})
      if (size_t count = report.count(standing))
        parts.push_back(withCommas(count) + word);
    if (!parts.empty())
      out << "Compared " << counted(double(report.pairs.size()), "pair")
          << " of kernels: " << listed(parts) << ".\n";
    else if (!report.outcome.failed())
      out << "No kernel differs from " << printable(base) << ".\n";
  }

  llvm::Error deliver(const ComparisonReport &report) const {
    writeProblems(report.outcome, llvm::errs(), verbose);
    bool isText = format == "text";
    if (llvm::Error error = writeOutput(output, [&](llvm::raw_ostream &out) {
          if (format == "json")
            return writeComparisonJson(report, out);
          if (!isText)
            return (format == "sarif" ? writeSarifUnder : writeGithubUnder)(rulesOf(report),
                                                                            report.outcome, out);
          for (const ComparisonReport::Pair &pair : report.pairs)
            out << pair.text << "\n";
          conclude(report, out);
        }))
      return error;
    if (!isText || (!output.empty() && output != "-"))
      conclude(report, llvm::errs());
    return llvm::Error::success();
  }

  SourceOptions sources;
  RunOptions running;
  CompareOptions how;
  Tolerance tolerance;
  std::string base, maxSlowdown, output;
  std::string format = "text";
  bool verbose = false;
};

} // namespace

std::unique_ptr<Command> makeCompareCommand() { return std::make_unique<CompareCommand>(); }

} // namespace warplint
