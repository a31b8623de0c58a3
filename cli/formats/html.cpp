#include "cli/formats/html.h"

#include "analysis/report/brief.h"
#include "cli/formats/cost_table.h"
#include "cli/formats/html_source.h"
#include "cli/formats/traffic_picture.h"
#include "cli/formats/wording.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

constexpr const char *styles =
#include "generated/report.css.inc"
    ;

constexpr size_t launchesShown = 4;

std::string titleOf(const KernelView &view) {
  const KernelInfo &first = *view.instances.front();
  return view.instances.size() == 1 ? htmlText(first.name)
                                    : htmlText(plainName(first)) + " (" +
                                          counted(view.instances.size(), "instantiation") + ")";
}

/// The ranking's cells from the limit on. The longest bar stands for `most` nanoseconds.
std::string costCells(const KernelView &view, double most) {
  if (!view.cost)
    return std::string("<td colspan=\"5\" class=\"faint\">") +
           (view.launches.empty() ? "not analysed" : "no estimate");
  auto time = static_cast<double>(view.cost->nanoseconds);
  auto saved = static_cast<double>(view.savedNanoseconds());
  return llvm::formatv("<td>{0}<td class=\"number\">{1}<td class=\"number\">{2}"
                       "<td class=\"number\">{3}<td class=\"bar\"><div style=\"width:{4}%\"></div>",
                       limitText(*view.cost), durationText(time),
                       saved > 0 ? gainText(time / std::max(time - saved, 1.0)) : "",
                       saved > 0 ? durationText(saved) : "", decimal(100 * saved / most));
}

class Page {
public:
  Page(const Outcome &outcome, llvm::raw_ostream &out)
      : outcome(outcome), report(outcome.report), out(out), source(report, out) {}

  void write(const KernelViews &views, llvm::ArrayRef<std::string> notices) {
    out << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" "
           "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        << "<title>warplint report</title>\n<style>\n"
        << styles << "</style>\n<main>\n<h1>warplint report</h1>\n";
    for (const std::string &sentence : summarise(outcome))
      out << "<p>" << htmlText(sentence) << "</p>\n";
    for (const std::string &notice : notices)
      out << "<p>" << htmlText(notice) << "</p>\n";
    for (const Problem &problem : outcome.problems)
      if (problem.fatal)
        out << "<p><span class=\"bad\">&#10007; error</span> <code>"
            << htmlText(placeOf(problem.location)) << "</code> " << htmlText(problem.message)
            << "</p>\n";
    writeKernels(views.kernels);
    if (!views.rest.lines.empty() || !views.rest.measurements.empty())
      writeSection(views.rest, "rest", "Elsewhere");
    out << "</main>\n";
    source.writeShapes();
    out << "</html>\n";
  }

private:
  void writeRanking(llvm::ArrayRef<KernelView> views, Interest interest) {
    out << "<div class=\"wide\"><table class=\"ranking\">\n<tr><th>Kernel<th>Place"
           "<th class=\"number\">Findings<th>Limit<th class=\"number\">Time"
           "<th class=\"number\">Gain<th class=\"number\">Saved<th class=\"bar\">\n";
    for (auto [index, view] : llvm::enumerate(views)) {
      if (view.interest != interest)
        continue;
      const KernelInfo &kernel = *view.instances.front();
      out << llvm::formatv("<tr><td><a href=\"#k{0}\">{1}</a><td><code>{2}</code>"
                           "<td class=\"number\">{3}{4}\n",
                           index + 1, titleOf(view),
                           htmlText(placeOf({kernel.location.file, kernel.location.line})),
                           view.findings.size(), costCells(view, mostSaved));
    }
    out << "</table></div>\n";
    if (interest == Interest::Warnings)
      out << "<p class=\"faint\">Times are estimates for cold caches, with each "
             "launch counted once. Gain and time saved are for curing all of a kernel's findings. "
             "Kernels that save no time are ranked by their excess sectors and wavefronts.</p>\n";
  }

  /// Kernels without a warning stand folded at the end.
  void writeKernels(llvm::ArrayRef<KernelView> views) {
    for (const KernelView &view : views)
      mostSaved = std::max(mostSaved, static_cast<double>(view.savedNanoseconds()));
    writeGroup(views, Interest::Warnings, "", "");
    writeGroup(views, Interest::Remarks, "minor", "with only remarks");
    writeGroup(views, Interest::None, "clean", "without findings");
  }

  /// With an `id` it is folded.
  void writeGroup(llvm::ArrayRef<KernelView> views, Interest interest, llvm::StringRef id,
                  llvm::StringRef label) {
    size_t number = std::ranges::count(views, interest, &KernelView::interest);
    if (number == 0)
      return;
    if (!id.empty())
      out << "<details class=\"group\" id=\"" << id << "\"><summary>" << counted(number, "kernel")
          << " " << label << "</summary>\n";
    writeRanking(views, interest);
    for (auto [index, view] : llvm::enumerate(views))
      if (view.interest == interest)
        writeSection(view, "k" + std::to_string(index + 1), titleOf(view));
    out << (id.empty() ? "" : "</details>\n");
  }

  void writeSection(const KernelView &view, llvm::StringRef id, llvm::StringRef title) {
    out << "<section id=\"" << id << "\">\n<h2>" << title << "</h2>\n";
    for (const LaunchInfo *info : llvm::ArrayRef(view.launches).take_front(launchesShown)) {
      out << "<p class=\"faint\">"
          << (view.instances.size() > 1 ? htmlText(report.kernels[info->kernel].name) + ": " : "")
          << htmlText(describeLaunch(info->launch));
      if (!info->assumptions.empty())
        out << "; assuming " << htmlText(listed(info->assumptions));
      out << "</p>\n";
    }
    if (view.launches.size() > launchesShown)
      out << "<p class=\"faint\">and "
          << counted(view.launches.size() - launchesShown, "more launch", "more launches")
          << "</p>\n";
    if (view.cost)
      out << "<p>" << (view.launches.size() > 1 ? "Its launches take " : "It takes ")
          << htmlText(describeCost(*view.cost)) << ".</p>\n"
          << drawTraffic(*view.cost);
    source.writeMeasurements(view.measurements, view.instances.size() != 1);
    writeFindings(view);
    out << "</section>\n";
  }

  /// The annotated source is folded below findings, unless it has measurements.
  void writeFindings(const KernelView &view) {
    size_t remarks = 0, accesses = 0;
    for (unsigned index : view.findings) {
      if (isMinor(report.findings[index]))
        ++remarks;
      else
        source.writeFinding(report.findings[index]);
    }
    if (remarks == view.findings.size() || view.isMeasured()) {
      source.writeLines(view);
      return;
    }
    for (const auto &[file, lines] : view.lines)
      for (const auto &[number, line] : lines)
        accesses += line.accesses.size();
    if (accesses + remarks == 0)
      return;
    out << "<details class=\"lines\"><summary>The source, with "
        << counted(accesses, "access", "accesses")
        << (remarks == 0 ? "" : " and " + counted(remarks, "remark")) << "</summary>\n";
    source.writeLines(view);
    out << "</details>\n";
  }

  const Outcome &outcome;
  const Report &report;
  llvm::raw_ostream &out;
  HtmlSource source;
  /// In nanoseconds: what the longest bar of the rankings stands for.
  double mostSaved = 1;
};

} // namespace

void writeHtml(const Outcome &outcome, llvm::raw_ostream &out,
               llvm::ArrayRef<Measurement> measurements, llvm::ArrayRef<std::string> notices) {
  Page(outcome, out).write(viewByKernel(outcome.report, measurements), notices);
}

} // namespace warplint
