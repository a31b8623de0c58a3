#include "analysis/hardware/lane_map.h"
#include "analysis/report/brief.h"
#include "analysis/report/names.h"
#include "cli/formats/wording.h"
#include "cli/lsp/features.h"
#include "cli/lsp/request_cost.h"
#include "support/printable.h"

#include <llvm/Support/FormatVariadic.h>

#include <map>

namespace warplint::lsp {
namespace {

/// Markdown, or plain text.
struct Style {
  bool isMarkdown;

  /// Messages quote the user's code, which must not turn into Markdown or HTML.
  std::string escaped(llvm::StringRef text) const {
    std::string plain;
    for (char c : printable(text)) {
      if (isMarkdown && llvm::StringRef("\\`*_[]<>&~|$").contains(c))
        plain += '\\';
      plain += c;
    }
    return plain;
  }

  std::string bold(llvm::StringRef text) const {
    return isMarkdown ? "**" + escaped(text) + "**" : escaped(text);
  }

  std::string block(const std::string &lines) const {
    return isMarkdown ? "```text\n" + lines + "```\n" : lines;
  }
};

void describeAccess(const Report &report, const Access &access, Style style,
                    llvm::raw_ostream &out) {
  const Gpu &gpu = report.gpus.front();
  const LaunchInfo &launch = report.launches[access.launch];
  Cost cost = typicalCost(report, access);
  out << style.bold(llvm::formatv("{0} {1} of {2} bytes{3}", nameOf(access.space),
                                  nameOf(access.op), access.bytes,
                                  access.array.empty() ? "" : ", '" + access.array + "'")
                        .str())
      << ": ";
  if (cost.actual > 0 && access.certainty != Certainty::Unknown)
    out << llvm::formatv("{0} {1}{2} per request, ideal {3}", cost.actual, cost.unit,
                         cost.actual == 1 ? "" : "s", cost.ideal);
  else if (std::string bounds = shortCost(report, access); !bounds.empty())
    out << bounds << " per request";
  else
    out << "no request is counted";
  out << " (" << nameOf(access.certainty) << ", " << gpu.name << ")\n\n";
  if (access.typical)
    out << style.block(drawLaneMap(gpu, *access.typical)) << "\n";

  Launch shape = launch.launch;
  shape.location.reset();
  out << "- " << style.escaped(report.kernelOf(access).name) << ", " << describeLaunch(shape);
  if (!access.totals.empty()) {
    Cost total = headline(gpu, access.space, access.totals.front());
    out << llvm::formatv(": {0:N} {1}s in {2:N} requests, ideal {3:N}", total.actual, total.unit,
                         access.totals.front().requests, total.ideal);
  }
  out << "\n";
  if (!access.reason.empty())
    out << "- Not exact: " << style.escaped(access.reason) << "\n";
  if (!launch.assumptions.empty())
    out << "- Assumed: " << style.escaped(listed(launch.assumptions)) << "\n";
  out << "\n";
}

} // namespace

llvm::json::Value hover(const Report &report, const std::string &path, llvm::lsp::Position position,
                        const Files &files, bool isMarkdown) {
  Style style{isMarkdown};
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
  answer.contents.kind =
      isMarkdown ? llvm::lsp::MarkupKind::Markdown : llvm::lsp::MarkupKind::PlainText;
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
    describeAccess(report, *access, style, out);
  for (const Finding &finding : report.findings) {
    if (finding.location != *inner)
      continue;
    out << style.bold(nameOf(finding.check)) << ": " << style.escaped(finding.message) << "\n\n";
    // The access has stated the launch and its assumptions.
    for (const Note &note : briefNotes(finding))
      if (note.kind != NoteKind::Launch || worst.empty())
        out << "- " << style.escaped(note.message) << "\n";
    out << "\n";
  }
  for (const KernelInfo &kernel : report.kernels)
    if (kernel.location == *inner && !kernel.skipped.empty())
      out << style.escaped(kernel.name + " was not analysed: " + kernel.skipped) << "\n\n";
  answer.contents.value = llvm::StringRef(answer.contents.value).rtrim().str();
  return answer;
}

} // namespace warplint::lsp
