#include "cli/formats/html.h"

#include "analysis/report/gpus.h"
#include "analysis/report/names.h"
#include "cli/formats/cost_table.h"
#include "cli/formats/kernel_views.h"
#include "cli/formats/lane_picture.h"
#include "cli/formats/source_cache.h"
#include "cli/formats/traffic_picture.h"
#include "cli/formats/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

constexpr const char *styles =
#include "generated/report.css.inc"
    ;

/// Lines shown around an annotated one, and the longest stretch between two that is not cut out.
constexpr unsigned contextLines = 2;
constexpr unsigned longestGap = 12;
constexpr size_t launchesShown = 4;

/// All that comes from the user passes through this.
std::string text(llvm::StringRef raw) {
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(printable(raw), out);
  return escaped;
}

std::string titleOf(const KernelView &view) {
  const KernelInfo &first = *view.instances.front();
  return view.instances.size() == 1 ? text(first.name)
                                    : text(plainName(first)) + " (" +
                                          counted(view.instances.size(), "instantiation") + ")";
}

/// A verification shows all kernels, as their measurements are its point.
bool isClean(const KernelView &view) {
  return view.findings.empty() && !view.launches.empty() && view.measurements.empty() &&
         llvm::all_of(llvm::make_second_range(view.lines), [](const auto &lines) {
           return llvm::all_of(lines,
                               [](const auto &it) { return it.second.measurements.empty(); });
         });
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
      : outcome(outcome), report(outcome.report), out(out) {}

  void write(const KernelViews &views, llvm::ArrayRef<std::string> notices) {
    out << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" "
           "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        << "<title>warplint report</title>\n<style>\n"
        << styles << "</style>\n<main>\n<h1>warplint report</h1>\n";
    for (const std::string &sentence : summarise(outcome))
      out << "<p>" << text(sentence) << "</p>\n";
    for (const std::string &notice : notices)
      out << "<p>" << text(notice) << "</p>\n";
    for (const Problem &problem : outcome.problems)
      if (problem.fatal)
        out << "<p><span class=\"bad\">&#10007; error</span> <code>"
            << text(placeOf(problem.location)) << "</code> " << text(problem.message) << "</p>\n";
    writeKernels(views.kernels);
    if (!views.rest.lines.empty() || !views.rest.measurements.empty())
      writeSection(views.rest, "rest", "Elsewhere");
    out << "</main>\n<svg width=\"0\" height=\"0\" aria-hidden=\"true\"><defs>\n";
    for (const auto &[shapes, id] : pictures)
      out << "<g id=\"p" << id << "\">" << shapes << "</g>\n";
    out << "</defs></svg>\n</html>\n";
  }

private:
  void writeRanking(llvm::ArrayRef<KernelView> views, bool areClean) {
    if (llvm::none_of(views, [&](const KernelView &view) { return isClean(view) == areClean; }))
      return;
    out << "<div class=\"wide\"><table class=\"ranking\">\n<tr><th>Kernel<th>Place"
           "<th class=\"number\">Findings<th>Limit<th class=\"number\">Time"
           "<th class=\"number\">Gain<th class=\"number\">Saved<th class=\"bar\">\n";
    double most = std::max(1.0, static_cast<double>(views.front().savedNanoseconds()));
    for (auto [index, view] : llvm::enumerate(views)) {
      if (isClean(view) != areClean)
        continue;
      const KernelInfo &kernel = *view.instances.front();
      out << llvm::formatv("<tr><td><a href=\"#k{0}\">{1}</a><td><code>{2}</code>"
                           "<td class=\"number\">{3}{4}\n",
                           index + 1, titleOf(view),
                           text(placeOf({kernel.location.file, kernel.location.line})),
                           view.findings.size(), costCells(view, most));
    }
    out << "</table></div>\n";
    if (!areClean)
      out << "<p class=\"faint\">Times are estimates for cold caches, with each "
             "launch counted once. Gain and time saved are for curing all of a kernel's findings. "
             "Kernels that save no time are ranked by their excess sectors and wavefronts.</p>\n";
  }

  /// Kernels with nothing to read about stand folded at the end.
  void writeKernels(llvm::ArrayRef<KernelView> views) {
    size_t clean = llvm::count_if(views, isClean);
    writeRanking(views, /*areClean=*/false);
    for (bool areClean : {false, true}) {
      if (areClean && clean != 0) {
        out << "<details id=\"clean\"><summary>" << counted(clean, "kernel")
            << " without findings</summary>\n";
        writeRanking(views, /*areClean=*/true);
      }
      for (auto [index, view] : llvm::enumerate(views))
        if (isClean(view) == areClean)
          writeSection(view, "k" + std::to_string(index + 1), titleOf(view));
    }
    out << (clean != 0 ? "</details>\n" : "");
  }

  void writeSection(const KernelView &view, llvm::StringRef id, llvm::StringRef title) {
    out << "<section id=\"" << id << "\">\n<h2>" << title << "</h2>\n";
    for (const LaunchInfo *info : llvm::ArrayRef(view.launches).take_front(launchesShown)) {
      out << "<p class=\"faint\">"
          << (view.instances.size() > 1 ? text(report.kernels[info->kernel].name) + ": " : "")
          << text(describeLaunch(info->launch));
      for (const std::string &assumption : info->assumptions)
        out << "; assuming " << text(assumption);
      out << "</p>\n";
    }
    if (view.launches.size() > launchesShown)
      out << "<p class=\"faint\">and "
          << counted(view.launches.size() - launchesShown, "more launch", "more launches")
          << "</p>\n";
    if (view.cost)
      out << "<p>" << (view.launches.size() > 1 ? "Its launches take " : "It takes ")
          << text(describeCost(*view.cost)) << ".</p>\n"
          << drawTraffic(*view.cost);
    writeMeasurements(view.measurements, view.instances.size() != 1);
    for (const auto &[file, lines] : view.lines)
      writeSource(view, file, lines);
    out << "</section>\n";
  }

  void writeSource(const KernelView &view, const std::string &file,
                   const std::map<unsigned, LineView> &lines) {
    out << "<div class=\"source\"><div class=\"path\">" << text(file) << "</div>\n";
    auto writeLine = [&](unsigned number, bool isFlagged) {
      out << (isFlagged ? "<div class=\"line flagged\"><span>" : "<div class=\"line\"><span>")
          << number << "</span><span>" << text(sources.line(file, number)) << "</span></div>\n";
    };
    auto writePlain = [&](unsigned first, unsigned end) {
      for (unsigned number = first; number < end && sources.hasLine(file, number); ++number)
        writeLine(number, false);
    };
    unsigned next = 0;
    for (const auto &[number, line] : lines) {
      if (next != 0 && number - next > longestGap) {
        writePlain(next, next + contextLines);
        out << "<div class=\"line\"><span>&#8942;</span></div>\n";
        next = number - contextLines;
      }
      writePlain(next == 0 ? number : next, number);
      writeLine(number, llvm::any_of(line.findings, [&](unsigned index) {
                  return report.findings[index].severity != Severity::Remark;
                }));
      for (unsigned index : line.findings)
        writeFinding(report.findings[index]);
      writeAccesses(view, line);
      writeMeasurements(line.measurements, view.instances.size() != 1);
      next = number + 1;
    }
    writePlain(next, next + 1);
    out << "</div>\n";
  }

  void writeFinding(const Finding &finding) {
    llvm::StringRef severity = nameOf(finding.severity);
    out << "<div class=\"finding " << severity << "\"><b>" << severity << ":</b> "
        << text(finding.message) << " <code class=\"faint\">[" << fullName(finding.check)
        << "]</code><ul>";
    for (const Note &note : finding.notes) {
      out << "<li>" << text(note.message);
      bool isInFile = note.location.file == finding.location.file;
      if (!isInFile || note.location.line != finding.location.line)
        out << " <code class=\"faint\">"
            << text(isInFile ? "line " + std::to_string(note.location.line)
                             : placeOf(note.location))
            << "</code>";
    }
    for (const Fix &fix : finding.fixes)
      out << "<li>" << text(describe(fix));
    out << "</ul></div>\n";
  }

  /// Accesses that read alike, as in unrolled loops and instantiations, are shown once.
  void writeAccesses(const KernelView &view, const LineView &line) {
    struct Alike {
      const Access *first = nullptr;
      size_t number = 0;
      Counts total;
      bool hasTotal = true;
      bool isReported = false;
    };
    std::map<std::pair<unsigned, std::string>, Alike> groups;
    for (unsigned index : line.accesses) {
      const Access &access = report.accesses[index];
      Alike &group = groups[{access.location.column, describeAccess(access)}];
      group.first = group.first != nullptr ? group.first : &access;
      ++group.number;
      group.hasTotal &= !access.totals.empty();
      group.total += access.totals.empty() ? Counts() : access.totals.front();
      group.isReported |= llvm::any_of(view.findings, [&](unsigned it) {
        const Finding &finding = report.findings[it];
        return finding.severity != Severity::Remark && llvm::is_contained(finding.accesses, index);
      });
    }
    for (const auto &[key, group] : groups) {
      const Access &access = *group.first;
      out << (group.isReported ? "<details open><summary>" : "<details><summary>") << key.second
          << "</summary>";
      if (access.typical)
        writePicture(*access.typical);
      out << "<p class=\"faint\">";
      if (Cost cost = headline(report.gpus.front(), access.space, group.total); group.hasTotal)
        out << "In all " << counted(cost.actual, cost.unit) << " where " << withCommas(cost.ideal)
            << " would do, in " << counted(group.total.requests, "request") << ". ";
      if (group.number > 1)
        out << "This stands for " << group.number << " accesses. ";
      out << (access.reason.empty() ? "" : "Not exact: " + text(access.reason) + ".")
          << "</p></details>\n";
    }
  }

  std::string describeAccess(const Access &access) const {
    Gpu gpu = gpuFor(report, access);
    // A measured access has totals, but no lanes.
    Counts totals = access.totals.empty() ? Counts() : access.totals.front();
    Cost cost = headline(gpu, access.space, access.typical ? count(gpu, *access.typical) : totals);
    const char *mark = cost.actual > cost.ideal ? "<span class=\"bad\">&#9650; above ideal</span>"
                                                : "<span class=\"good\">&#10003; ideal</span>";
    if (access.certainty == Certainty::Unknown || (!access.typical && totals.lanes == 0))
      mark = access.certainty == Certainty::Unknown ? "? unknown" : "&#8211; never run";
    std::vector<std::string> costs;
    for (auto [index, each] : llvm::enumerate(report.gpus))
      costs.push_back(perRequest(report, access, index) + " " +
                      headline(each, access.space, {}).unit + "s" +
                      (report.gpus.size() > 1 ? " on " + text(each.name) : ""));
    return llvm::formatv("{0} <code>{1}</code> {2}: {3} <span class=\"faint\">({4})</span>", mark,
                         text(access.array), describeKind(access), llvm::join(costs, ", "),
                         nameOf(access.certainty));
  }

  void writePicture(const Request &request) {
    LanePicture picture = drawLanes(request);
    size_t id = pictures.try_emplace(picture.shapes, pictures.size()).first->second;
    out << llvm::formatv("<figure><svg viewBox=\"{0}\" role=\"img\" aria-label=\"{1}\">"
                         "<use href=\"#p{2}\"/></svg><figcaption>{1}</figcaption></figure>",
                         lanePictureBox, picture.caption, id);
  }

  void writeMeasurements(llvm::ArrayRef<const Measurement *> rows, bool namesKernel) {
    if (rows.empty())
      return;
    auto figure = [](std::optional<uint64_t> it) { return it ? withCommas(*it) : "none"; };
    out << "<div class=\"measured wide\"><table><tr><th>Count<th class=\"number\">Predicted"
           "<th class=\"number\">Measured<th>Verdict\n";
    for (const Measurement *row : rows)
      out << "<tr><td>" << text(row->what)
          << (namesKernel ? " in " + text(llvm::demangle(row->kernel)) : "")
          << "<td class=\"number\">" << figure(row->predicted) << "<td class=\"number\">"
          << figure(row->measured)
          << (row->verdict.starts_with("contradicted") ? "<td class=\"bad\">&#10007; " : "<td>")
          << text(row->verdict) << "\n";
    out << "</table></div>\n";
  }

  const Outcome &outcome;
  const Report &report;
  llvm::raw_ostream &out;
  SourceCache sources;
  /// Each different picture, with its number.
  std::map<std::string, size_t> pictures;
};

} // namespace

void writeHtml(const Outcome &outcome, llvm::raw_ostream &out,
               llvm::ArrayRef<Measurement> measurements, llvm::ArrayRef<std::string> notices) {
  Page(outcome, out).write(viewByKernel(outcome.report, measurements), notices);
}

} // namespace warplint
