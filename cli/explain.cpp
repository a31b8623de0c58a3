#include "cli/explain/explanations.h"
#include "cli/formats/text.h"
#include "cli/jobs/run.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

/// "FILE:LINE" or "FILE:LINE:COLUMN", also with the colon that follows it in a diagnostic.
std::optional<Location> parsePlace(llvm::StringRef text) {
  text.consume_back(":");
  auto [file, last] = text.rsplit(':');
  Location place{file.str()};
  if (last.getAsInteger(10, place.line))
    return std::nullopt;
  auto [start, middle] = file.rsplit(':');
  if (unsigned line = 0; !middle.getAsInteger(10, line))
    return Location{start.str(), line, place.line};
  return place;
}

class ExplainCommand : public Command {
public:
  ExplainCommand() {
    name = "explain";
    summary = "Explain a check or a metric, or draw the accesses of a line";
    options = {
        {"subject", "CHECK|METRIC|FILE:LINE", "With none, lists the checks and metrics", &words}};
    sources.addBuildOptions(*this);
    sources.addLaunchOptions(*this);
    running.addTo(*this);
    tails = {{"--", "FLAGS...", "For FILE:LINE, the flags of nvcc or Clang", &sources.flags}};
  }

  llvm::Expected<int> run() override {
    std::string subject = llvm::join(words, " ");
    std::optional<Location> place = parsePlace(subject);
    if (subject.empty())
      listTopics(llvm::outs());
    else if (place)
      return drawLine(*place);
    else if (llvm::Error error = explainTopic(subject, llvm::outs()))
      return error;
    return exitClean;
  }

private:
  llvm::Expected<int> drawLine(const Location &place) {
    sources.files = {place.file};
    llvm::Expected<std::vector<Job>> jobs = planJobs(sources);
    if (!jobs)
      return jobs.takeError();
    Outcome outcome = runJobs(*jobs, running);
    writeProblems(outcome, llvm::errs());
    if (outcome.failed() && outcome.report.accesses.empty())
      return exitFailure;
    if (llvm::Error error = explainLine(outcome, place, llvm::outs()))
      return error;
    return outcome.failed() ? exitFailure : exitClean;
  }

  std::vector<std::string> words;
  SourceOptions sources;
  RunOptions running;
};

} // namespace

std::unique_ptr<Command> makeExplainCommand() { return std::make_unique<ExplainCommand>(); }

} // namespace warplint
