#include "cli/compare/report.h"

#include "analysis/report/packed.h"
#include "cli/compare/formats.h"
#include "support/json.h"
#include "support/paths.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace warplint {
namespace {

template <class T> void addNew(std::vector<T> &all, const std::vector<T> &more) {
  for (const T &item : more)
    if (!llvm::is_contained(all, item))
      all.push_back(item);
}

void shorten(KernelPair &pair) {
  auto shorten = [here = absolutePath(".")](Location &at) { at.file = pathBelow(at.file, here); };
  shorten(pair.costs.before.location);
  shorten(pair.costs.after.location);
  if (pair.results)
    forEachLocation(*pair.results, [&](Location &at, bool) { shorten(at); });
}

} // namespace

void ComparisonReport::add(const ComparisonReport &more) {
  addNew(outcome.files, more.outcome.files);
  addNew(outcome.problems, more.outcome.problems);
  addNew(outcome.notices, more.outcome.notices);
  addNew(pairs, more.pairs);
  addNew(added, more.added);
  addNew(removed, more.removed);
  for (auto [finding, rule] : llvm::zip(more.outcome.report.findings, more.rules))
    if (llvm::none_of(outcome.report.findings, [&](const Finding &known) {
          return known.location == finding.location && known.message == finding.message;
        })) {
      outcome.report.findings.push_back(finding);
      rules.push_back(rule);
    }
}

size_t ComparisonReport::count(Standing standing) const {
  return llvm::count_if(pairs, [&](const Pair &it) { return it.standing == standing; });
}

ComparisonReport reportOn(SourceComparison comparison, const Tolerance &tolerance) {
  ComparisonReport report{.outcome = {.report = {.gpus = {Gpu()}},
                                      .problems = std::move(comparison.problems),
                                      .notices = std::move(comparison.notices)}};
  shortenPaths(report.outcome);
  for (KernelPair &pair : comparison.pairs) {
    shorten(pair);
    Judgement judgement = judge(pair, tolerance);
    report.pairs.push_back({textOf(pair, judgement), jsonOf(pair, judgement), judgement.standing});
    for (Statement &statement : judgement.statements) {
      report.rules.push_back(std::move(statement.rule));
      report.outcome.report.findings.push_back(std::move(statement.finding));
    }
  }
  for (const KernelInfo &kernel : comparison.added)
    report.added.push_back(validUtf8(kernel.name));
  for (const KernelInfo &kernel : comparison.removed)
    report.removed.push_back(validUtf8(kernel.name));
  return report;
}

// One line of JSON, and then the packed outcome.
std::string pack(const ComparisonReport &report) {
  llvm::json::Array pairs;
  for (const auto &[text, json, standing] : report.pairs)
    pairs.push_back(llvm::json::Array{text, json, static_cast<int>(standing)});
  llvm::json::Value rest = llvm::json::Object{{"rules", report.rules},
                                              {"pairs", std::move(pairs)},
                                              {"added", report.added},
                                              {"removed", report.removed}};
  return llvm::formatv("{0}\n", rest).str() + pack(report.outcome);
}

llvm::Expected<ComparisonReport> unpackComparison(llvm::Expected<std::string> bytes) {
  if (!bytes)
    return bytes.takeError();
  auto [line, packed] = llvm::StringRef(*bytes).split('\n');
  ComparisonReport report;
  if (llvm::Error error = unpack(packed.str()).moveInto(report.outcome))
    return error;
  llvm::json::Value rest = llvm::cantFail(llvm::json::parse(line));
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper fields(rest, root);
  fields.map("rules", report.rules);
  fields.map("added", report.added);
  fields.map("removed", report.removed);
  for (const llvm::json::Value &each : *rest.getAsObject()->getArray("pairs")) {
    const llvm::json::Array &pair = *each.getAsArray();
    report.pairs.push_back({pair[0].getAsString()->str(), pair[1].getAsString()->str(),
                            static_cast<Standing>(*pair[2].getAsInteger())});
  }
  return report;
}

} // namespace warplint
