#include "plugin/validate/apply.h"

#include "analysis/report/agreement.h"
#include "support/lines.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetOperations.h>

namespace warplint {
namespace {

std::vector<std::string> sourcesOf(const Fix &fix) {
  std::vector<std::string> sources = fix.checkedIn;
  llvm::append_range(sources, fix.launchedFrom);
  return sources;
}

bool shareAny(llvm::ArrayRef<std::string> first, llvm::ArrayRef<std::string> second) {
  return llvm::any_of(first, [&](const std::string &it) { return llvm::is_contained(second, it); });
}

} // namespace

llvm::Expected<std::string> applyEdits(llvm::StringRef text, llvm::ArrayRef<Edit> edits) {
  Lines lines(text);
  auto isInText = [&](unsigned line, unsigned column) {
    return line <= lines.count() && column <= lines[line].size() + 1;
  };
  std::set<std::tuple<size_t, size_t, llvm::StringRef>> ordered;
  for (const auto &[range, replacement] : edits) {
    if (!isInText(range.line, range.column) || !isInText(range.endLine, range.endColumn))
      return llvm::createStringError("an edit lies outside the text");
    size_t begin = lines.offsetOf(range.line, range.column);
    size_t end = range.endLine == 0 ? begin : lines.offsetOf(range.endLine, range.endColumn);
    ordered.emplace(begin, end, replacement);
  }
  std::string edited;
  size_t done = 0;
  std::optional<size_t> previous;
  for (auto [begin, end, replacement] : ordered) {
    if (begin < done || begin == previous || end < begin)
      return llvm::createStringError("two edits overlap");
    edited += text.slice(done, begin);
    edited += replacement;
    done = end;
    previous = begin;
  }
  return edited + text.substr(done).str();
}

std::map<std::string, std::vector<Edit>> byFile(llvm::ArrayRef<Edit> edits) {
  std::map<std::string, std::vector<Edit>> grouped;
  for (const Edit &edit : edits)
    grouped[edit.range.file].push_back(edit);
  return grouped;
}

bool overlap(llvm::ArrayRef<Edit> first, llvm::ArrayRef<Edit> second) {
  auto startsIn = [](const Location &one, const Location &other) {
    std::pair start(one.line, one.column), otherStart(other.line, other.column);
    return one.file == other.file &&
           (start == otherStart ||
            (start > otherStart && start < std::pair(other.endLine, other.endColumn)));
  };
  for (const Edit &a : first)
    for (const Edit &b : second)
      if (startsIn(a.range, b.range) || startsIn(b.range, a.range))
        return true;
  return false;
}

bool FixSet::add(const Fix &fix, const Finding &finding, const Report &report) {
  std::set<Location> own = kernelsOf(finding, report);
  if (llvm::set_intersects(kernels, own) || overlap(edits, fix.edits) ||
      llvm::any_of(fixes, [&](const Fix *other) {
        return shareAny(sourcesOf(fix), sourcesOf(*other)) &&
               (fix.editsSharedCode || other->editsSharedCode ||
                shareAny(fix.newNames, other->newNames));
      }))
    return false;
  kernels.merge(own);
  fixes.push_back(&fix);
  llvm::append_range(edits, fix.edits);
  return true;
}

bool FixSet::covers(const Fix &fix) const {
  return llvm::all_of(fix.edits, [&](const Edit &edit) {
    return llvm::any_of(
        edits, [&](const Edit &it) { return it.range == edit.range && it.text == edit.text; });
  });
}

void distrustOtherFiles(Outcome &outcome) {
  for (Finding &finding : outcome.report.findings)
    for (Fix &fix : finding.fixes) {
      if (!fix.unsafe.empty())
        continue;
      if (fix.needsAllLaunches)
        fix.unsafe = "it changes the launch, and other files may launch the kernel too";
      for (const Edit &edit : fix.edits)
        if (!llvm::is_contained(sourcesOf(fix), edit.range.file))
          fix.unsafe = "it changes a header, which other files may use in other ways";
    }
}

void keepOneFixPerKernel(Report &report) {
  FixSet kept;
  for (Finding &finding : report.findings) {
    std::erase_if(finding.fixes, [&](const Fix &fix) { return kept.covers(fix); });
    for (Fix &fix : finding.fixes)
      if (fix.isSafe() && !kept.add(fix, finding, report))
        fix.unsafe = "another fix comes first; apply that, and run again";
  }
}

} // namespace warplint
