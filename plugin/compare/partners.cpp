#include "plugin/compare/partners.h"

#include "plugin/compare/identity.h"
#include "support/kernel_pattern.h"
#include "support/wording.h"

namespace warplint {
namespace {

using Kernels = std::vector<const Version::Kernel *>;
using Key = llvm::StringRef (*)(const KernelInfo &);

Kernels matching(const Version &version, llvm::ArrayRef<std::string> patterns) {
  Kernels kernels;
  for (const Version::Kernel &kernel : version.kernels)
    if (passesFilter(patterns, kernel.info.name, kernel.info.symbol))
      kernels.push_back(&kernel);
  return kernels;
}

llvm::StringRef symbolOf(const KernelInfo &kernel) {
  return kernel.symbol.empty() ? kernel.name : kernel.symbol;
}

llvm::StringRef nameOf(const KernelInfo &kernel) { return kernel.name; }

llvm::StringRef templateOf(const KernelInfo &kernel) { return nameOf(kernel).split('<').first; }

llvm::StringRef argumentsOf(const KernelInfo &kernel) { return nameOf(kernel).split('<').second; }

/// Moves the kernels into `partners` whose key each side has equally often. Several are paired in
/// order: `k<16>` and `k<32>` may have become `k<32>` and `k<64>`.
void pairBy(Key key, Kernels &before, Kernels &after, std::vector<Partners> &partners) {
  llvm::StringMap<std::pair<Kernels, Kernels>> groups;
  for (const Version::Kernel *kernel : before)
    groups[key(kernel->info)].first.push_back(kernel);
  for (const Version::Kernel *kernel : after)
    groups[key(kernel->info)].second.push_back(kernel);
  for (const auto &group : groups)
    if (const auto &[olds, news] = group.second; olds.size() == news.size())
      for (auto [old, current] : llvm::zip(olds, news)) {
        partners.push_back({old, current});
        llvm::erase(before, old);
        llvm::erase(after, current);
      }
}

std::vector<Partners> pairChosen(Kernels &before, Kernels &after) {
  std::vector<Partners> partners;
  if (before.size() != 1 && after.size() != 1) {
    pairBy(argumentsOf, before, after, partners);
  } else if (!before.empty() && !after.empty()) {
    for (const Version::Kernel *old : before)
      for (const Version::Kernel *current : after)
        partners.push_back({old, current});
    before = after = {};
  }
  return partners;
}

} // namespace

std::vector<Partners> findPartners(const Version &before, const Version &after,
                                   llvm::ArrayRef<std::string> patterns,
                                   const CompareOptions &options, SourceComparison &result) {
  Kernels olds = matching(before, patterns);
  Kernels news = options.with.empty() ? matching(after, patterns) : matching(after, options.with);
  if (!options.onlyChanged) {
    for (const std::string &pattern : patterns)
      if (matching(before, pattern).empty())
        result.problems.push_back({{}, "no kernel matches --kernel " + inQuotes(pattern)});
    if (!options.with.empty() && news.empty())
      result.problems.push_back({{}, "no kernel matches --with " + inQuotes(options.with)});
  }

  std::vector<Partners> partners;
  if (options.with.empty())
    for (Key key : {symbolOf, nameOf, templateOf})
      pairBy(key, olds, news, partners);
  else
    partners = pairChosen(olds, news);
  llvm::sort(partners, [](const Partners &a, const Partners &b) {
    return std::tie(a.after, a.before) < std::tie(b.after, b.before);
  });
  for (const Version::Kernel *kernel : olds)
    result.removed.push_back(kernel->info);
  for (const Version::Kernel *kernel : news)
    result.added.push_back(kernel->info);

  for (Partners &each : partners)
    each.areIdentical = haveSameCode(*each.before, *each.after) &&
                        areSameLaunches(each.before->launches, each.after->launches);
  std::erase_if(partners, [&](const Partners &each) {
    const KernelInfo &kernel = each.after->info;
    // Under a revision, another file may instantiate the template.
    bool isPassedOver = kernel.symbol.empty() && each.before->info.symbol.empty() &&
                        (options.onlyChanged || (each.areIdentical && options.with.empty()));
    if (isPassedOver && !each.areIdentical)
      result.notices.push_back("the template " + inQuotes(kernel.name) +
                               " has changed, and is compared only where it is instantiated");
    return isPassedOver || (options.onlyChanged && each.areIdentical);
  });
  return partners;
}

} // namespace warplint
