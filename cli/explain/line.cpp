#include "analysis/hardware/lane_map.h"
#include "analysis/report/gpus.h"
#include "analysis/report/names.h"
#include "cli/explain/explanations.h"
#include "cli/formats/source_cache.h"
#include "cli/formats/text.h"
#include "cli/formats/wording.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace warplint {
namespace {

std::string draw(const Report &report, const Access &access) {
  if (!access.typical || access.certainty == Certainty::Unknown) {
    std::string range = perRequest(report, access);
    if (access.certainty != Certainty::Unknown)
      return "no request to draw\n";
    return "the addresses are not known" +
           (range == "-" ? ""
                         : "; a request takes " + range + " " +
                               headline(report.gpus.front(), access.space, {}).unit + "s") +
           "\n";
  }
  std::vector<std::string> maps;
  maps.reserve(report.gpus.size());
  for (size_t gpu = 0; gpu < report.gpus.size(); ++gpu)
    maps.push_back(drawLaneMap(gpuFor(report, access, gpu), *access.typical, warpSize));
  return llvm::join(maps, "\n");
}

void writeAccess(const Report &report, const Access &access, size_t alike, llvm::StringRef drawing,
                 llvm::raw_ostream &out) {
  const LaunchInfo &launch = report.launches[access.launch];
  std::string text =
      llvm::formatv("{0}: {1} of '{2}' in {3}", placeOf(access.location), describeKind(access),
                    access.array, report.kernelOf(access).name);
  if (alike != 0)
    text += ", and " + withCommas(alike) + " more like it";
  out << printable(text) << "\n  " << printable(describeLaunch(launch.launch)) << "\n";
  for (const std::string &assumption : launch.assumptions)
    out << "  assuming " << printable(assumption) << "\n";
  out << "  " << nameOf(access.certainty);
  if (!access.totals.empty() && access.certainty != Certainty::Unknown) {
    Cost cost = headline(report.gpus.front(), access.space, access.totals.front());
    out << ", " << counted(cost.actual, cost.unit) << " in "
        << counted(access.totals.front().requests, "request") << ", ideally "
        << withCommas(cost.ideal);
  }
  out << (access.reason.empty() ? "" : ": " + printable(access.reason)) << "\n\n";
  writeIndented(drawing, 2, out);
  out << "\n";
}

} // namespace

llvm::Error explainLine(const Outcome &outcome, const Location &place, llvm::raw_ostream &out) {
  const Report &report = outcome.report;
  std::map<std::string, bool> isFile;
  std::set<unsigned> lines;
  auto isThere = [&](const Location &location) {
    auto [entry, isNew] = isFile.try_emplace(location.file);
    if (isNew)
      entry->second = llvm::sys::fs::equivalent(location.file, place.file);
    if (entry->second)
      lines.insert(location.line);
    return entry->second && location.line == place.line &&
           (place.column == 0 || location.column == place.column ||
            (location.column < place.column && place.column < location.endColumn));
  };

  // Unrolled loops and instantiations repeat one picture many times.
  using Picture = std::tuple<Location, Op, std::string>;
  llvm::MapVector<Picture, std::vector<const Access *>, std::map<Picture, unsigned>> pictures;
  std::set<unsigned> shown;
  for (auto [index, access] : llvm::enumerate(report.accesses))
    if (isThere(access.location) || llvm::any_of(access.callers, isThere)) {
      pictures[{access.location, access.op, draw(report, access)}].push_back(&access);
      shown.insert(index);
    }
  if (pictures.empty()) {
    auto distance = [&](unsigned line) { return std::abs(int64_t{line} - int64_t{place.line}); };
    return llvm::createStringError(
        "no kernel accesses memory at " + placeOf(place) +
        (lines.empty() ? ", or anywhere in that file"
                       : "; the nearest access is on line " +
                             std::to_string(*std::ranges::min_element(lines, {}, distance))));
  }
  for (const auto &[picture, accesses] : pictures)
    writeAccess(report, *accesses.front(), accesses.size() - 1, std::get<2>(picture), out);

  Outcome causes;
  for (const Finding &finding : report.findings)
    if (llvm::any_of(finding.accesses, [&](unsigned index) { return shown.contains(index); }))
      causes.report.findings.push_back(finding);
  writeFindings(causes, out);
  return llvm::Error::success();
}

} // namespace warplint
