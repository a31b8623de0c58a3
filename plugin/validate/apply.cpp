#include "plugin/validate/apply.h"

#include "analysis/report/outcome.h"
#include "support/lines.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace warplint {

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

void keepOneFixPerKernel(Report &report) {
  std::set<Location> fixedKernels;
  std::set<std::pair<Location, std::string>> made;
  for (Finding &finding : report.findings) {
    std::erase_if(finding.fixes, [&](const Fix &fix) {
      return llvm::all_of(fix.edits,
                          [&](const Edit &it) { return made.contains({it.range, it.text}); });
    });
    std::set<Location> kernels;
    for (unsigned index : finding.accesses)
      kernels.insert(report.kernelOf(report.accesses[index]).location);
    if (llvm::any_of(kernels, [&](const Location &it) { return fixedKernels.contains(it); }))
      for (Fix &fix : finding.fixes)
        if (fix.unsafe.empty())
          fix.unsafe = "another fix of this kernel comes first; apply that, and run again";
    if (const Fix *fix = chooseFix(finding)) {
      fixedKernels.merge(kernels);
      for (const Edit &edit : fix->edits)
        made.emplace(edit.range, edit.text);
    }
  }
}

} // namespace warplint
