#include "cli/baseline/launches.h"

#include "support/wording.h"

namespace warplint {
namespace {

bool covers(double accepted, double cost) { return cost <= accepted * costTolerance; }
bool isSame(double a, double b) { return covers(a, b) && covers(b, a); }

/// Cheapest first. An entry with a single launch does not name its instantiation.
std::vector<SiteLaunch> acceptedBy(const BaselineEntry &entry) {
  std::vector<SiteLaunch> accepted;
  for (const auto &[name, costs] : entry.launches)
    for (double cost : costs)
      accepted.push_back({name, cost});
  if (accepted.empty())
    accepted.push_back({"", entry.cost});
  llvm::sort(accepted, [](auto &a, auto &b) { return a.cost < b.cost; });
  return accepted;
}

} // namespace

std::string worseThan(double before, double now) {
  return "worse than the baseline: " + decimal(now) + " times the ideal, up from " +
         decimal(before);
}

void keepLaunches(const BaselineEntry &before, BaselineAccess &now) {
  BaselineEntry &entry = now.entry;
  if (before.checks.empty() || before.counting != entry.counting)
    return;
  std::vector<SiteLaunch> all = now.launches;
  std::vector<SiteLaunch> unmatched = all;
  for (const SiteLaunch &old : acceptedBy(before)) {
    auto same = llvm::find_if(unmatched, [&](const SiteLaunch &it) {
      return (old.kernel.empty() || old.kernel == it.kernel) && isSame(old.cost, it.cost);
    });
    if (same == unmatched.end())
      all.push_back(old);
    else
      unmatched.erase(same);
  }
  llvm::sort(all, [](auto &a, auto &b) { return a.cost > b.cost; });
  entry.launches.clear();
  if (all.size() > 1)
    for (const SiteLaunch &launch : all)
      entry.launches[launch.kernel].push_back(launch.cost);
  entry.cost = std::max(entry.cost, before.cost);
  entry.mean = std::max(entry.mean, before.mean);
  std::set<std::string> checks(before.checks.begin(), before.checks.end());
  checks.insert(entry.checks.begin(), entry.checks.end());
  entry.checks.assign(checks.begin(), checks.end());
}

std::string launchRegression(const BaselineEntry &before, const BaselineAccess &now) {
  std::vector<SiteLaunch> unused = acceptedBy(before);
  std::vector<SiteLaunch> left = now.launches;
  llvm::sort(left, [](auto &a, auto &b) {
    return std::tie(a.isReported, a.cost) > std::tie(b.isReported, b.cost);
  });
  auto isGone = [&](const SiteLaunch &old) {
    return llvm::none_of(now.launches, [&](auto &it) { return it.kernel == old.kernel; });
  };
  std::vector<SiteLaunch> matched;
  auto match = [&](auto fits) {
    std::erase_if(left, [&](const SiteLaunch &launch) {
      auto old = llvm::find_if(unused, [&](const SiteLaunch &it) { return fits(it, launch); });
      if (old == unused.end())
        return false;
      unused.erase(old);
      matched.push_back(launch);
      return true;
    });
  };
  match([&](auto &old, auto &it) { return old.kernel == it.kernel && isSame(old.cost, it.cost); });
  match([&](auto &old, auto &it) { return old.kernel == it.kernel && covers(old.cost, it.cost); });
  match([&](auto &old, auto &it) { return isGone(old) && covers(old.cost, it.cost); });

  for (const SiteLaunch &launch : left) {
    if (!launch.isReported)
      continue;
    auto old = llvm::find_if(llvm::reverse(unused), [&](const SiteLaunch &it) {
      return it.kernel == launch.kernel || isGone(it);
    });
    if (old != unused.rend())
      return worseThan(old->cost, launch.cost) + ", in " + launch.kernel;
    // A further launch of an accepted instantiation at the same cost is no regression.
    if (llvm::none_of(matched, [&](const SiteLaunch &it) {
          return it.kernel == launch.kernel && isSame(it.cost, launch.cost);
        }))
      return "not in the baseline: a launch of " + launch.kernel + " at " + decimal(launch.cost) +
             " times the ideal";
  }
  return "";
}

} // namespace warplint
