#include "project/comments/suppression.h"

#include "analysis/report/outcome.h"
#include "support/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/GlobPattern.h>

#include <set>

namespace warplint {

bool namesCheck(llvm::StringRef pattern, Check check) {
  auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern));
  return glob && glob->match(fullName(check));
}

bool governs(const Directive &directive, const Access &access) {
  return directive.governs(access.location) ||
         llvm::any_of(access.callers, [&](const Location &at) { return directive.governs(at); });
}

bool isSuppressed(const Finding &finding, const Report &report,
                  llvm::ArrayRef<Directive> directives, UsedPatterns &used) {
  auto isCovered = [&](const auto &isGoverned) {
    bool covered = false;
    for (const Directive &directive : directives)
      if (isGoverned(directive))
        for (const std::string &pattern : directive.patterns)
          // A split access is an uncoalesced one whose cause is known.
          if (namesCheck(pattern, finding.check) ||
              (finding.check == Check::SplitAccess && namesCheck(pattern, Check::Uncoalesced))) {
            used.insert(&pattern);
            covered = true;
          }
    return covered;
  };
  bool isHere = isCovered([&](const Directive &it) { return it.governs(finding.location); });
  size_t covered = llvm::count_if(finding.accesses, [&](unsigned index) {
    return isCovered([&](const Directive &it) { return governs(it, report.accesses[index]); });
  });
  return isHere || (covered != 0 && covered == finding.accesses.size());
}

void dropSuppressed(std::vector<Finding> &findings, const Report &report,
                    llvm::ArrayRef<std::string> excluded) {
  std::set<std::string> files;
  for (const Finding &finding : findings) {
    files.insert(finding.location.file);
    for (unsigned index : finding.accesses) {
      files.insert(report.accesses[index].location.file);
      for (const Location &caller : report.accesses[index].callers)
        files.insert(caller.file);
    }
  }
  std::vector<Directive> directives;
  for (const std::string &file : files)
    llvm::append_range(directives, readDirectives(file));
  UsedPatterns used;
  std::erase_if(findings, [&](const Finding &finding) {
    return isSuppressed(finding, report, directives, used) ||
           isExcluded(absolutePath(finding.location.file), excluded);
  });
}

} // namespace warplint
