#include "cli/formats/text.h"

#include "analysis/report/brief.h"
#include "analysis/report/names.h"
#include "cli/formats/cost_table.h"
#include "cli/formats/patch.h"
#include "cli/formats/table.h"
#include "cli/formats/wording.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/WithColor.h>

namespace warplint {
namespace {

using llvm::HighlightColor;

constexpr size_t errorsShownPerFile = 10;

llvm::ColorMode colours() {
  bool isRefused = !llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  return isRefused ? llvm::ColorMode::Disable : llvm::ColorMode::Auto;
}

std::string withoutTabs(llvm::StringRef text) {
  std::string spaced;
  for (char c : printable(text))
    spaced += c == '\t' ? std::string(8 - widthOf(spaced) % 8, ' ') : std::string(1, c);
  return spaced;
}

void writeMessage(llvm::raw_ostream &out, const Location &location, llvm::StringRef label,
                  HighlightColor colour, llvm::StringRef message) {
  out << (location.file.empty() ? "warplint" : printable(placeOf(location))) << ": ";
  llvm::WithColor(out, colour, colours()) << label << ": ";
  out << printable(message) << "\n";
}

void writeExcerpt(llvm::raw_ostream &out, const Location &location, SourceCache &sources) {
  llvm::StringRef line = sources.line(location.file, location.line);
  if (line.empty() || location.column == 0 || line.size() > 1000)
    return;
  size_t start = location.column - 1;
  size_t before = widthOf(withoutTabs(line.take_front(start)));
  size_t through = widthOf(withoutTabs(line.take_front(start + sources.text(location).size())));
  std::string number = llvm::formatv("{0,5}", location.line);
  out << number << " | " << withoutTabs(line) << "\n";
  out.indent(number.size()) << " | ";
  llvm::WithColor(out.indent(before), HighlightColor::String, colours())
      << "^" << std::string(std::max(through, before + 1) - before - 1, '~');
  out << "\n";
}

void writeHeadline(llvm::raw_ostream &out, const Finding &finding, const std::string &message) {
  constexpr std::array highlights{HighlightColor::Remark, HighlightColor::Warning,
                                  HighlightColor::Error};
  writeMessage(out, finding.location, nameOf(finding.severity),
               highlights[static_cast<size_t>(finding.severity)],
               message + " " + checkLabel(finding));
}

void writeFinding(llvm::raw_ostream &out, const Finding &finding, SourceCache &sources) {
  writeHeadline(out, finding, finding.message);
  writeExcerpt(out, finding.location, sources);
  for (const Note &note : finding.notes)
    writeMessage(out, note.location, "note", HighlightColor::Tag, note.message);
  for (const Fix &fix : finding.fixes) {
    writeMessage(out, finding.location, "note", HighlightColor::Tag, describe(fix));
    for (llvm::StringRef line : patchLines(fix, sources))
      out.indent(8) << line.front() << withoutTabs(line.drop_front()) << "\n";
  }
  for (const Note &refusal : finding.refusals)
    writeMessage(out, refusal.location, "note", HighlightColor::Tag, refusal.message);
}

std::vector<std::string> rowOf(const Report &report, const Access &access,
                               const KernelInfo &kernel) {
  Location place = access.location;
  std::string where = place.line == 0 ? "-"
                      : place.file == kernel.location.file
                          ? llvm::formatv("{0}:{1}", place.line, place.column).str()
                          : printable(placeOf(place));
  bool hasTotals = !access.totals.empty();
  std::vector<std::string> row{where, printable(access.array), describeKind(access),
                               hasTotals ? withCommas(access.totals[0].requests) : "-"};
  for (auto [index, gpu] : llvm::enumerate(report.gpus)) {
    Cost cost = headline(gpu, access.space, hasTotals ? access.totals[index] : Counts());
    row.push_back(perRequest(report, access, index) + " " + cost.unit + "s");
    row.push_back(hasTotals ? withCommas(cost.actual) : "-");
    row.push_back(hasTotals ? withCommas(cost.ideal) : "-");
  }
  row.push_back(nameOf(access.certainty).str() +
                (access.reason.empty() ? "" : ": " + printable(access.reason)));
  return row;
}

} // namespace

void writeFindings(const Outcome &outcome, llvm::raw_ostream &out) {
  SourceCache sources;
  for (const Finding &finding : outcome.report.findings)
    writeFinding(out, finding, sources);
}

void writeBrief(const Outcome &outcome, llvm::raw_ostream &out) {
  SourceCache sources;
  for (const Finding &finding : briefFindings(outcome.report)) {
    if (isMinor(finding))
      writeHeadline(out, finding, finding.message);
    else
      writeFinding(out, finding, sources);
  }
}

void writeConcise(const Outcome &outcome, llvm::raw_ostream &out) {
  for (const Finding &finding : outcome.report.findings) {
    const Fix *fix = chooseFix(finding, {.reorders = true, .unsafe = true});
    writeHeadline(out, finding,
                  fix ? finding.message + "; " + describe(*fix) : messageWithGain(finding));
  }
}

void writeProblems(const Outcome &outcome, llvm::raw_ostream &out, bool verbose) {
  SourceCache sources;
  std::map<std::string, size_t> shown;
  size_t hidden = 0;
  for (const Problem &problem : outcome.problems) {
    if (!verbose && (!problem.fatal || ++shown[problem.location.file] > errorsShownPerFile)) {
      ++hidden;
      continue;
    }
    writeMessage(out, problem.location, problem.fatal ? "error" : "note",
                 problem.fatal ? HighlightColor::Error : HighlightColor::Tag, problem.message);
    writeExcerpt(out, problem.location, sources);
  }
  for (const std::string &notice : outcome.notices)
    writeMessage(out, {}, "note", HighlightColor::Tag, notice);
  if (hidden != 0)
    writeMessage(out, {}, "note", HighlightColor::Tag,
                 "--verbose shows " + counted(hidden, "more compiler error"));
}

void writeAccesses(const Outcome &outcome, llvm::raw_ostream &out) {
  const Report &report = outcome.report;
  std::vector<std::string> headings{"line", "array", "access", ">requests"};
  for (const Gpu &gpu : report.gpus)
    headings.insert(headings.end(),
                    {report.gpus.size() == 1 ? "per request/ideal" : gpu.name + "/ideal",
                     ">predicted", ">ideal"});
  headings.emplace_back("certainty");

  std::vector<Table> tables(report.launches.size(), Table(headings));
  for (const Access &access : report.accesses)
    tables[access.launch].add(rowOf(report, access, report.kernelOf(access)));
  for (auto [info, table] : llvm::zip(report.launches, tables)) {
    const KernelInfo &kernel = report.kernels[info.kernel];
    out << printable(shortName(kernel.name) + " (" +
                     placeOf({kernel.location.file, kernel.location.line}) +
                     "): " + describeLaunch(info.launch))
        << "\n";
    for (const std::string &assumption : info.assumptions)
      out << "  assuming " << printable(assumption) << "\n";
    if (!info.incomplete.empty())
      out << "  stopped early: " << printable(info.incomplete) << "\n";
    table.print(out, 2);
    if (info.cost)
      writeCost(*info.cost, out);
    out << "\n";
  }
}

void writeSummary(const Outcome &outcome, llvm::raw_ostream &out) {
  for (const std::string &line : summarise(outcome))
    out << line << "\n";
}

} // namespace warplint
