#include "plugin/validate/verdict.h"

#include <llvm/Support/FormatVariadic.h>

#include <map>

namespace warplint {
namespace {

/// What a kernel's accesses to one space cost.
struct KernelCost {
  /// Over the launches whose totals are known.
  uint64_t total = 0;
  /// For the other accesses, one request each.
  uint64_t sample = 0;
  /// The findings' rank, which weighs those accesses by how often they are made.
  uint64_t waste = 0;
  /// The accesses of which nothing is known.
  unsigned unknown = 0;
  bool exact = true;
  const char *unit = "";
};

using Bills = std::map<std::pair<std::string, Space>, KernelCost>;

Bills billsOf(const Report &report) {
  Bills bills;
  const Gpu &gpu = report.gpus.front();
  auto billOf = [&](const Access &access) -> KernelCost & {
    return bills[{report.kernelOf(access).symbol, access.space}];
  };
  for (const Access &access : report.accesses) {
    KernelCost &bill = billOf(access);
    bill.unit = headline(gpu, access.space, {}).unit;
    bill.exact &= access.certainty == Certainty::Exact;
    if (!access.totals.empty())
      bill.total += headline(gpu, access.space, access.totals.front()).actual;
    else if (access.typical)
      bill.sample += headline(gpu, access.space, count(gpu, *access.typical)).actual;
    else if (access.certainty == Certainty::Unknown)
      ++bill.unknown;
  }
  for (const Finding &finding : report.findings)
    if (!finding.accesses.empty() && report.accesses[finding.accesses.front()].totals.empty())
      billOf(report.accesses[finding.accesses.front()]).waste += finding.waste;
  return bills;
}

bool isWorse(const KernelCost &before, const KernelCost &after) {
  return after.total > before.total || after.sample > before.sample || after.waste > before.waste ||
         after.unknown > before.unknown;
}

const Problem *newProblem(const Outcome &before, const Outcome &after) {
  std::multiset<std::string> known;
  for (const Problem &problem : before.problems)
    known.insert(problem.message);
  for (const Problem &problem : after.problems)
    if (!known.extract(problem.message))
      return &problem;
  return nullptr;
}

size_t faultsIn(const Report &report) {
  return llvm::count_if(report.findings,
                        [](const Finding &it) { return it.check == Check::MisalignedVector; });
}

std::set<std::string> finishedKernels(const Report &report) {
  std::set<std::string> symbols;
  for (const LaunchInfo &launch : report.launches)
    symbols.insert(report.kernels[launch.kernel].symbol);
  for (const LaunchInfo &launch : report.launches)
    if (!launch.incomplete.empty())
      symbols.erase(report.kernels[launch.kernel].symbol);
  return symbols;
}

} // namespace

llvm::Expected<std::string> judge(const Outcome &before, const Outcome &after,
                                  const std::set<std::string> &targets, Space space) {
  if (const Problem *problem = newProblem(before, after))
    return llvm::createStringError("it brings an error: " + problem->message);
  if (!std::ranges::includes(finishedKernels(after.report), targets))
    return llvm::createStringError("the kernel is not analysed to its end");
  if (faultsIn(after.report) > faultsIn(before.report))
    return llvm::createStringError("it would misalign an access");
  Bills old = billsOf(before.report);
  Bills current = billsOf(after.report);
  for (const auto &[key, bill] : current)
    if (isWorse(old[key], bill))
      return llvm::createStringError("other accesses would cost more");

  auto sum = [&](Bills &bills) {
    KernelCost all;
    for (const std::string &symbol : targets) {
      const KernelCost &bill = bills[{symbol, space}];
      all.total += bill.total;
      all.sample += bill.sample;
      all.exact &= bill.exact;
      all.unit = *bill.unit != '\0' ? bill.unit : all.unit;
    }
    return all;
  };
  KernelCost from = sum(old);
  KernelCost to = sum(current);
  if (to.total < from.total)
    return llvm::formatv("{0}{1:N} {2}s become {3:N}", from.exact && to.exact ? "" : "about ",
                         from.total, from.unit, to.total)
        .str();
  if (to.sample < from.sample)
    return llvm::formatv("{0:N} {1}s become {2:N}, for one request of each access", from.sample,
                         from.unit, to.sample)
        .str();
  return llvm::createStringError("it gains nothing");
}

} // namespace warplint
