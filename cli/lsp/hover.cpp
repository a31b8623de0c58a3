#include "analysis/hardware/lane_map.h"
#include "analysis/report/names.h"
#include "cli/formats/wording.h"
#include "cli/lsp/features.h"
#include "cli/lsp/request_cost.h"
#include "support/json.h"

#include <llvm/Support/FormatVariadic.h>

#include <map>

namespace warplint::lsp {
namespace {

/// Messages quote the user's code, which must not turn into Markdown or HTML.
std::string escaped(llvm::StringRef text) {
  std::string plain;
  for (char c : text) {
    if (llvm::StringRef("\\`*_[]<>&~|$").contains(c))
      plain += '\\';
    plain += c;
  }
  return plain;
}

void describeAccess(const Report &report, const Access &access, llvm::raw_ostream &out) {
  const Gpu &gpu = report.gpus.front();
  const LaunchInfo &launch = report.launches[access.launch];
  Cost cost = typicalCost(report, access);
  out << llvm::formatv("**{0} {1} of {2} bytes{3}**: ", nameOf(access.space), nameOf(access.op),
                       access.bytes,
                       access.array.empty() ? "" : ", '" + escaped(access.array) + "'");
  if (cost.actual > 0 && access.certainty != Certainty::Unknown)
    out << llvm::formatv("{0} {1}{2} per request, ideal {3}", cost.actual, cost.unit,
                         cost.actual == 1 ? "" : "s", cost.ideal);
  else if (std::string bounds = shortCost(report, access); !bounds.empty())
    out << bounds << " per request";
  else
    out << "no request is counted";
  out << " (" << nameOf(access.certainty) << ", " << gpu.name << ")\n\n";
  if (access.typical)
    out << "```text\n" << drawLaneMap(gpu, *access.typical) << "```\n\n";

  Launch shape = launch.launch;
  shape.location.reset();
  out << "- " << escaped(report.kernelOf(access).name) << ", " << describeLaunch(shape);
  if (!access.totals.empty()) {
    Cost total = headline(gpu, access.space, access.totals.front());
    out << llvm::formatv(": {0:N} {1}s in {2:N} requests, ideal {3:N}", total.actual, total.unit,
                         access.totals.front().requests, total.ideal);
  }
  out << "\n";
  if (!access.reason.empty())
    out << "- Not exact: " << escaped(access.reason) << "\n";
  for (const std::string &assumption : launch.assumptions)
    out << "- Assumed: " << escaped(assumption) << "\n";
  out << "\n";
}

} // namespace

llvm::json::Value hover(const Report &report, const std::string &path, llvm::lsp::Position position,
                        const Files &files) {
  std::shared_ptr<const Text> text = files(path).text;
  // In `a[b[i]]` the innermost place counts: it starts last, and ends first.
  const Location *inner = nullptr;
  auto consider = [&](const Location &place) {
    if (place.file != path)
      return;
    llvm::lsp::Range range = text->rangeOf(place);
    if ((range.contains(position) || range.start == position) &&
        (!inner || text->rangeOf(*inner).contains(range)))
      inner = &place;
  };
  for (const Access &access : report.accesses) {
    consider(access.location);
    llvm::for_each(access.callers, consider);
  }
  for (const Finding &finding : report.findings)
    consider(finding.location);
  for (const KernelInfo &kernel : report.kernels)
    if (!kernel.skipped.empty())
      consider(kernel.location);
  if (!inner)
    return nullptr;

  llvm::lsp::Hover answer(text->rangeOf(*inner));
  llvm::raw_string_ostream out(answer.contents.value);
  std::map<std::pair<Space, Op>, const Access *> worst;
  for (const Access &access : report.accesses) {
    if (access.location != *inner && !llvm::is_contained(access.callers, *inner))
      continue;
    const Access *&shown = worst[{access.space, access.op}];
    if (!shown || isWorse(report, access, *shown))
      shown = &access;
  }
  for (const auto &[kind, access] : worst)
    describeAccess(report, *access, out);
  for (const Finding &finding : report.findings) {
    if (finding.location != *inner)
      continue;
    out << "**" << nameOf(finding.check) << "**: " << escaped(finding.message) << "\n\n";
    for (const Note &note : finding.notes)
      out << "- " << escaped(note.message) << "\n";
    out << "\n";
  }
  for (const KernelInfo &kernel : report.kernels)
    if (kernel.location == *inner && !kernel.skipped.empty())
      out << escaped(kernel.name + " was not analysed: " + kernel.skipped) << "\n\n";
  answer.contents.value = validUtf8(llvm::StringRef(answer.contents.value).rtrim());
  return answer;
}

} // namespace warplint::lsp
