#include "cli/formats/html_source.h"

#include "analysis/report/brief.h"
#include "analysis/report/gpus.h"
#include "analysis/report/names.h"
#include "cli/formats/lane_picture.h"
#include "cli/formats/patch.h"
#include "cli/formats/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// Lines shown around an annotated one, and the longest stretch between two that is not cut out.
constexpr unsigned contextLines = 2;
constexpr unsigned longestGap = 12;

/// The access to draw: one at the finding's own place if there is one, and of those the costliest.
const Access *exampleOf(const Finding &finding, const Report &report) {
  auto rank = [&](const Access &access) {
    Gpu gpu = gpuFor(report, access);
    return std::tuple(access.location == finding.location ||
                          llvm::is_contained(access.callers, finding.location),
                      headline(gpu, access.space, count(gpu, *access.typical)).actual);
  };
  const Access *example = nullptr;
  for (unsigned index : finding.accesses)
    if (const Access &access = report.accesses[index];
        access.typical && (example == nullptr || rank(access) > rank(*example)))
      example = &access;
  return example;
}

const char *styleOfPatchLine(llvm::StringRef line) {
  if (line.starts_with("+++ b/") || line.starts_with("@@"))
    return "faint";
  return line.front() == '+' ? "added" : line.front() == '-' ? "removed" : "kept";
}

} // namespace

std::string htmlText(llvm::StringRef raw) {
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(printable(raw), out);
  return escaped;
}

void HtmlSource::writeFinding(const Finding &finding) {
  const Location &place = finding.location;
  out << "<div class=\"source\"><div class=\"path\">" << htmlText(placeOf(place)) << "</div>\n";
  if (sources.hasLine(place.file, place.line)) {
    writePlainLines(place.file, place.line - std::min(place.line - 1, contextLines), place.line);
    writeLine(place.file, place.line, /*isFlagged=*/true);
  }
  out << "<div class=\"finding " << nameOf(finding.severity) << "\">";
  writeHeadline(finding, finding.message);
  writeNotes(briefNotes(finding), place);
  if (const Access *example = exampleOf(finding, report)) {
    writePicture(*example->typical);
    drawn.insert(finding.accesses.begin(), finding.accesses.end());
  }
  for (const Fix &fix : finding.fixes)
    writeFix(fix);
  writeNotes(finding.refusals, place);
  std::vector<Note> details;
  llvm::copy_if(finding.notes, std::back_inserter(details), isAbridged);
  if (!details.empty()) {
    out << "<details><summary>More</summary>";
    writeNotes(details, place);
    out << "</details>";
  }
  out << "</div></div>\n";
}

void HtmlSource::writeLines(const KernelView &view) {
  for (const auto &[file, lines] : view.lines)
    writeFile(view, file, lines);
}

void HtmlSource::writeFile(const KernelView &view, const std::string &file,
                           const std::map<unsigned, LineView> &lines) {
  out << "<div class=\"source\"><div class=\"path\">" << htmlText(file) << "</div>\n";
  unsigned next = 0;
  for (const auto &[number, line] : lines) {
    if (next != 0 && number - next > longestGap) {
      writePlainLines(file, next, next + contextLines);
      out << "<div class=\"line\"><span>&#8942;</span></div>\n";
      next = number - contextLines;
    }
    writePlainLines(file, next == 0 ? number : next, number);
    writeLine(file, number, llvm::any_of(line.findings, [&](unsigned index) {
                return !isMinor(report.findings[index]);
              }));
    for (unsigned index : line.findings)
      if (const Finding &finding = report.findings[index]; isMinor(finding)) {
        out << "<details class=\"finding remark\"><summary>";
        writeHeadline(finding, messageWithGain(finding));
        out << "</summary>";
        writeNotes(finding.notes, finding.location);
        writeNotes(finding.refusals, finding.location);
        out << "</details>\n";
      }
    writeAccesses(line);
    writeMeasurements(line.measurements, view.instances.size() != 1);
    next = number + 1;
  }
  writePlainLines(file, next, next + 1);
  out << "</div>\n";
}

void HtmlSource::writeLine(const std::string &file, unsigned number, bool isFlagged) {
  out << (isFlagged ? "<div class=\"line flagged\"><span>" : "<div class=\"line\"><span>") << number
      << "</span><span>" << htmlText(sources.line(file, number)) << "</span></div>\n";
}

void HtmlSource::writePlainLines(const std::string &file, unsigned first, unsigned end) {
  for (unsigned number = first; number < end && sources.hasLine(file, number); ++number)
    writeLine(file, number, /*isFlagged=*/false);
}

void HtmlSource::writeHeadline(const Finding &finding, const std::string &message) {
  out << "<b>" << nameOf(finding.severity) << ":</b> " << htmlText(message)
      << " <code class=\"faint\">" << checkLabel(finding) << "</code>";
}

/// A note names its own place unless that is on the line of `place`.
void HtmlSource::writeNotes(llvm::ArrayRef<Note> notes, const Location &place) {
  if (notes.empty())
    return;
  out << "<ul>";
  for (const Note &note : notes) {
    out << "<li>" << htmlText(note.message);
    bool isInFile = note.location.file == place.file;
    if (!isInFile || note.location.line != place.line)
      out << " <code class=\"faint\">"
          << htmlText(isInFile ? "line " + std::to_string(note.location.line)
                               : placeOf(note.location))
          << "</code>";
  }
  out << "</ul>";
}

void HtmlSource::writeFix(const Fix &fix) {
  out << "<details class=\"fix\" open><summary>" << htmlText(describe(fix))
      << "</summary><div class=\"diff\">\n";
  for (const std::string &line : patchLines(fix, sources))
    out << "<div class=\"" << styleOfPatchLine(line) << "\">" << htmlText(line) << "</div>\n";
  out << "</div></details>";
}

/// Accesses that read alike, as in unrolled loops and instantiations, are shown once.
void HtmlSource::writeAccesses(const LineView &line) {
  struct Alike {
    const Access *first = nullptr;
    size_t number = 0;
    Counts total;
    bool hasTotal = true;
    bool isDrawn = false;
  };
  std::map<std::pair<unsigned, std::string>, Alike> groups;
  for (unsigned index : line.accesses) {
    const Access &access = report.accesses[index];
    Alike &group = groups[{access.location.column, describeAccess(access)}];
    group.first = group.first != nullptr ? group.first : &access;
    ++group.number;
    group.hasTotal &= !access.totals.empty();
    group.total += access.totals.empty() ? Counts() : access.totals.front();
    group.isDrawn |= drawn.contains(index);
  }
  for (const auto &[key, group] : groups) {
    const Access &access = *group.first;
    out << "<details><summary>" << key.second << "</summary>";
    if (access.typical && !group.isDrawn)
      writePicture(*access.typical);
    out << "<p class=\"faint\">";
    if (Cost cost = headline(report.gpus.front(), access.space, group.total); group.hasTotal)
      out << "In all " << counted(cost.actual, cost.unit) << " where " << withCommas(cost.ideal)
          << " would do, in " << counted(group.total.requests, "request") << ". ";
    if (group.number > 1)
      out << "This stands for " << group.number << " accesses. ";
    out << (access.reason.empty() ? "" : "Not exact: " + htmlText(access.reason) + ".")
        << "</p></details>\n";
  }
}

std::string HtmlSource::describeAccess(const Access &access) const {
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
                    (report.gpus.size() > 1 ? " on " + htmlText(each.name) : ""));
  return llvm::formatv("{0} <code>{1}</code> {2}: {3} <span class=\"faint\">({4})</span>", mark,
                       htmlText(access.array), describeKind(access), llvm::join(costs, ", "),
                       nameOf(access.certainty));
}

void HtmlSource::writePicture(const Request &request) {
  LanePicture picture = drawLanes(request);
  size_t id = pictures.try_emplace(picture.shapes, pictures.size()).first->second;
  out << llvm::formatv("<figure><svg viewBox=\"{0}\" role=\"img\" aria-label=\"{1}\">"
                       "<use href=\"#p{2}\"/></svg><figcaption>{1}</figcaption></figure>",
                       lanePictureBox, picture.caption, id);
}

void HtmlSource::writeMeasurements(llvm::ArrayRef<const Measurement *> rows, bool namesKernel) {
  if (rows.empty())
    return;
  auto figure = [](std::optional<uint64_t> it) { return it ? withCommas(*it) : "none"; };
  out << "<div class=\"measured wide\"><table><tr><th>Count<th class=\"number\">Predicted"
         "<th class=\"number\">Measured<th>Verdict\n";
  for (const Measurement *row : rows)
    out << "<tr><td>" << htmlText(row->what)
        << (namesKernel ? " in " + htmlText(llvm::demangle(row->kernel)) : "")
        << "<td class=\"number\">" << figure(row->predicted) << "<td class=\"number\">"
        << figure(row->measured)
        << (row->verdict.starts_with("contradicted") ? "<td class=\"bad\">&#10007; " : "<td>")
        << htmlText(row->verdict) << "\n";
  out << "</table></div>\n";
}

void HtmlSource::writeShapes() {
  out << "<svg width=\"0\" height=\"0\" aria-hidden=\"true\"><defs>\n";
  for (const auto &[shapes, id] : pictures)
    out << "<g id=\"p" << id << "\">" << shapes << "</g>\n";
  out << "</defs></svg>\n";
}

} // namespace warplint
