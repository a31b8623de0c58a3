#include "analysis/report/merge.h"

#include "analysis/report/json.h"
#include "cli/jobs/instantiate.h"
#include "cli/report_options.h"
#include "support/inputs.h"

#include <llvm/Support/MemoryBuffer.h>

#include <set>

namespace warplint {
namespace {

llvm::Expected<Outcome> readReport(const std::string &path) {
  noteInput(path == "-" ? "/dev/stdin" : path);
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  llvm::Expected<Outcome> outcome = readJson((*file)->getBuffer());
  if (!outcome)
    return llvm::createFileError(path, outcome.takeError());
  return outcome;
}

/// A lost shard must not pass for a part without findings.
llvm::Error checkComplete(llvm::ArrayRef<Outcome> outcomes) {
  std::map<std::pair<unsigned, std::string>, std::set<unsigned>> present;
  for (const Outcome &outcome : outcomes)
    if (outcome.shard)
      present[{outcome.shard->count, outcome.shard->project}].insert(outcome.shard->index);
  for (const auto &[run, indices] : present)
    for (unsigned index = 1; index <= run.first; ++index) {
      if (indices.contains(index))
        continue;
      bool isOfAnother = llvm::any_of(present, [&](const auto &other) {
        return other.first.first == run.first && other.second.contains(index);
      });
      return llvm::createStringError(
          "shard " + llvm::Twine(index) + "/" + llvm::Twine(run.first) +
          (isOfAnother ? " was cut from a different list of files; run all shards on one "
                         "commit, from the same folder"
                       : " is missing"));
    }
  return llvm::Error::success();
}

class MergeCommand : public Command {
public:
  MergeCommand() {
    name = "merge";
    summary = "Join JSON reports into one, in any format";
    options.push_back(
        {"reports", "REPORT", "From --shard, --format json or the plugin's json=", &paths});
    reporting.addTo(*this);
  }

  llvm::Expected<int> run() override {
    if (paths.empty())
      return llvm::createStringError("no input: name the reports to merge");
    if (llvm::Error error = reporting.prepare())
      return error;
    std::vector<Outcome> outcomes;
    for (const std::string &path : paths) {
      if (llvm::Error error = readReport(path).moveInto(outcomes.emplace_back()))
        return error;
      if (!std::ranges::equal(outcomes.back().report.gpus, outcomes.front().report.gpus, {},
                              &Gpu::name, &Gpu::name))
        return llvm::createStringError("'" + path + "' and '" + paths.front() +
                                       "' are for different architectures");
    }
    if (llvm::Error error = checkComplete(outcomes))
      return error;
    Outcome merged = merge(outcomes);
    if (const std::optional<Shard> &shard = outcomes.front().shard)
      reportUnmatchedKernels(shard->kernels, merged);
    return reporting.deliver(std::move(merged));
  }

private:
  std::vector<std::string> paths;
  ReportOptions reporting;
};

} // namespace

std::unique_ptr<Command> makeMergeCommand() { return std::make_unique<MergeCommand>(); }

} // namespace warplint
