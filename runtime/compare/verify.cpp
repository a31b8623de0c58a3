#include "analysis/report/findings.h"
#include "analysis/report/metrics.h"
#include "analysis/report/recorded_counts.h"
#include "runtime/compare/counters.h"
#include "runtime/compare/estimates.h"
#include "runtime/compare/files.h"
#include "runtime/compare/lines.h"
#include "runtime/compare/measured.h"
#include "runtime/compare/reconcile.h"
#include "runtime/compare/sum.h"
#include "support/symbol.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace warplint {
namespace {

using LaunchKey = std::tuple<Extents, Extents, std::vector<Argument>>;

LaunchKey keyOf(const Launch &launch) { return {launch.grid, launch.block, launch.arguments}; }

/// Rows in the order of the source, then the counters.
auto keyOf(const Row &row) {
  std::vector<std::pair<std::string, unsigned>> lines;
  lines.reserve(row.places.size());
  for (const Location &place : row.places)
    lines.emplace_back(place.file, place.line);
  return std::tuple(row.isCounter, lines.empty(), lines, row.space, row.op);
}

/// The launches of one kernel so far.
struct Sums {
  VerifiedKernel kernel;
  std::map<decltype(keyOf(Row{})), Row> rows;
  Counters counters;
  SourceTraffic traffic;
  CostSums costs;

  /// Once any launch has measured a row, those that did not are left out of both its sums.
  void add(Row row) {
    if (row.verdict == Verdict::Confirmed && row.certainty != Certainty::Exact)
      row.note.clear();
    if (row.verdict == Verdict::Contradicted && kernel.launches > 1)
      row.note += llvm::formatv(" in launch {0}", kernel.launches);
    auto [entry, isNew] = rows.try_emplace(keyOf(row), row);
    Row &sum = entry->second;
    if (isNew || (sum.measured && !row.measured))
      return;
    if (row.measured && !sum.measured) {
      sum = std::move(row);
      return;
    }
    std::string note = row.verdict > sum.verdict ? row.note : sum.note;
    sum.add(row);
    sum.verdict = std::max(sum.verdict, row.verdict);
    sum.note = note;
  }
};

class Verifier {
public:
  Verifier(const Recording &recording, const Report &report)
      : recording(recording), report(report), accesses(accessesByLaunch(report)) {
    for (auto [index, kernel] : llvm::enumerate(report.kernels))
      kernels[signatureOf(kernel.symbol)].push_back(index);
    for (auto [index, info] : llvm::enumerate(report.launches))
      launches[{info.kernel, keyOf(info.launch)}] = index;
  }

  Verification run(const AnalysisOptions &options) {
    result.device = recording.launches.front().device;
    result.notices = recording.notices;
    for (const RecordedLaunch &launch : recording.launches)
      if (std::string reason = compare(launch); !reason.empty())
        unverified[{launch.symbol, reason}] += launch.calls.size();

    result.unverified = recording.skipped;
    for (const auto &[key, number] : unverified)
      result.unverified.push_back({key.first, key.second, number});
    for (auto &[kernel, each] : sums) {
      llvm::append_range(each.kernel.rows, llvm::make_second_range(each.rows));
      each.kernel.reconciliation = reconcile(each.counters, each.traffic);
      each.costs.finish(each.kernel);
      for (const Row &row : each.kernel.rows)
        if (std::optional<Finding> finding = measuredWaste(row, options)) {
          finding->accesses = accessesOf(row, kernel);
          addFinding(std::move(*finding), row.op);
        }
      result.kernels.push_back(std::move(each.kernel));
    }
    sortFindings(result.findings);
    return std::move(result);
  }

private:
  /// A site has one finding, with the figures of the instantiation that wastes most.
  void addFinding(Finding finding, Op op) {
    auto [entry, isNew] =
        findingNumbers.try_emplace({finding.location, finding.check, op}, result.findings.size());
    if (isNew)
      result.findings.push_back(std::move(finding));
    else
      mergeFinding(result.findings[entry->second], std::move(finding));
  }

  void notice(const std::string &text) {
    if (!llvm::is_contained(result.notices, text))
      result.notices.push_back(text);
  }

  /// The indices of the predictions that `row` of `kernel` stands for.
  std::vector<unsigned> accessesOf(const Row &row, unsigned kernel) const {
    std::vector<unsigned> indices;
    for (unsigned index = 0; index < report.accesses.size(); ++index) {
      const Access &access = report.accesses[index];
      if (report.launches[access.launch].kernel == kernel && access.space == row.space &&
          access.op == row.op && row.hasLineOf(access.location))
        indices.push_back(index);
    }
    return indices;
  }

  /// Static kernels of different files may share a name; then the recorded file must tell.
  std::vector<unsigned> candidatesFor(const RecordedLaunch &launch) {
    std::vector<unsigned> candidates = kernels[signatureOf(launch.symbol)];
    const RecordedFile *file = kernelFile(recording, launch);
    if (candidates.empty() || file == nullptr)
      return candidates;
    auto closeness = [&](unsigned kernel) {
      return commonEnding(report.kernels[kernel].location.file, file->path);
    };
    size_t best = closeness(*std::ranges::max_element(candidates, {}, closeness));
    llvm::erase_if(candidates, [&](unsigned kernel) { return closeness(kernel) < best; });
    return candidates;
  }

  /// Returns why the launch is not verified, if it is not.
  std::string compare(const RecordedLaunch &launch) {
    std::vector<unsigned> candidates = candidatesFor(launch);
    if (candidates.empty())
      return "not among the kernels analysed";
    const KernelInfo &info = report.kernels[candidates.front()];
    if (llvm::any_of(candidates, [&](unsigned other) {
          return report.kernels[other].location != info.location;
        }))
      return "several files have a kernel of this name; verify them one by one";
    if (launch.arch != recording.launches.front().arch)
      return "ran on another kind of GPU than the first launch";
    std::vector<unsigned> analysed;
    for (const Launch &call : launch.calls) {
      auto found = launches.find({candidates.front(), keyOf(call)});
      if (found == launches.end())
        return "not analysed" + (info.skipped.empty() ? "" : ": " + info.skipped);
      analysed.push_back(found->second);
    }

    Sums &own = sums[candidates.front()];
    if (own.kernel.launches == 0) {
      own.kernel.index = candidates.front();
      own.kernel.info = info;
      own.kernel.info.symbol = launch.symbol;
      own.kernel.launch = launch.calls.front();
    }
    own.kernel.launches += analysed.size();
    own.kernel.measuredLaunches += launch.isMeasured() ? analysed.size() : 0;
    addLaunch(own, launch, analysed);
    return launch.isMeasured() ? "" : launch.unmeasured;
  }

  /// `analysed` has the index in the report of each of the calls of `launch`.
  void addLaunch(Sums &own, const RecordedLaunch &launch, llvm::ArrayRef<unsigned> analysed) {
    std::vector<Access> sum;
    for (unsigned index : analysed)
      addPredictions(sum, accesses[index]);
    auto predicted = llvm::to_vector_of<const Access *>(llvm::make_pointer_range(sum));
    std::vector<std::string> files = matchFiles(recording, launch, own.kernel.info, predicted);
    bool isWhole =
        own.kernel.info.code == CodeKind::Machine && llvm::all_of(analysed, [&](unsigned index) {
          return report.launches[index].incomplete.empty();
        });
    std::vector<Row> rows = compareLines(predicted, launch, files, isWhole);
    // The sum of unlike launches does not tell what one of them took.
    if (llvm::all_equal(analysed))
      for (const auto &[access, counts] : measureAccesses(predicted, launch, files, rows)) {
        const Access *original = accesses[analysed.front()][access - sum.data()];
        MeasuredAccess &measurement = own.kernel.measurements[original - report.accesses.data()];
        measurement.sum += counts;
        measurement.launches += analysed.size();
      }
    compareCounters(rows, launch.counters, isWhole);
    // Code that the launch never reached says nothing either way.
    llvm::erase_if(rows, [](const Row &row) {
      return row.predicted == Counts{} && (!row.measured || row.measured == Counts{});
    });
    std::vector<std::string> edits = editsTo(files);
    if (!edits.empty())
      own.kernel.change = edits.front();
    for (Row &row : rows) {
      if (row.verdict == Verdict::Contradicted) {
        for (const std::string &edit : edits)
          notice(edit);
        if (own.kernel.change.empty())
          own.kernel.change = "the GPU contradicts the prediction for '" + own.kernel.info.name +
                              "' (" + row.note + ")";
      }
      own.add(std::move(row));
    }
    if (!launch.counters.empty())
      own.traffic.add(launch, predicted);
    for (const auto &[name, value] : launch.counters)
      own.counters[name] += value;
    for (unsigned index : analysed) {
      own.costs.add(report.launches[index].cost, launch.counters);
      if (const std::string &why = report.launches[index].incomplete; !why.empty())
        notice("the analysis of '" + own.kernel.info.name + "' stopped early: " + why);
    }
    if (launch.accesses && !launch.accesses->empty() && kernelFile(recording, launch) == nullptr)
      notice("the program was built without line information, so kernels are verified as wholes. "
             "For lines, build with -lineinfo (Clang: -gline-tables-only)");
    if (launch.isDebugBuild)
      notice("the program was built with -G, for which no prediction is exact. Build with "
             "-lineinfo instead");
  }

  /// A sentence for each of `files` that is not as it was recorded.
  std::vector<std::string> editsTo(llvm::ArrayRef<std::string> files) {
    std::vector<std::string> edits;
    for (auto [recorded, file] : llvm::zip(recording.files, files)) {
      if (file.empty())
        continue;
      auto [change, isNew] = changes.try_emplace({&recorded, file});
      if (isNew)
        change->second = changeOf(recorded, file);
      if (!change->second.empty())
        edits.push_back(change->second);
    }
    return edits;
  }

  const Recording &recording;
  const Report &report;
  /// Indices into the report: kernels by signature, launches by kernel and values.
  std::map<std::string, std::vector<unsigned>> kernels;
  std::map<std::pair<unsigned, LaunchKey>, unsigned> launches;
  /// By launch.
  std::vector<std::vector<const Access *>> accesses;
  llvm::MapVector<unsigned, Sums> sums;
  std::map<std::pair<std::string, std::string>, uint64_t> unverified;
  std::map<std::tuple<Location, Check, Op>, size_t> findingNumbers;
  std::map<std::pair<const RecordedFile *, std::string>, std::string> changes;
  Verification result;
};

} // namespace

/// Null unless they are of one call, and name their instructions.
static std::shared_ptr<const RecordedCounts> countsOf(const RecordedLaunch &recorded) {
  if (!recorded.accesses || recorded.calls.size() != 1)
    return nullptr;
  auto counts = std::make_shared<RecordedCounts>();
  for (const RecordedAccess &access : *recorded.accesses)
    if (!access.offset ||
        !counts->try_emplace({*access.offset, access.space, access.op}, access.counts).second)
      return nullptr;
  return counts;
}

std::map<std::string, std::vector<Launch>> launchesOf(const Recording &recording) {
  std::map<std::string, std::vector<Launch>> launches;
  std::set<std::pair<std::string, LaunchKey>> seen;
  for (const RecordedLaunch &recorded : recording.launches) {
    std::string signature = signatureOf(recorded.symbol);
    for (const Launch &call : recorded.calls)
      if (seen.insert({signature, keyOf(call)}).second)
        launches[signature].emplace_back(call).background.counts = countsOf(recorded);
  }
  return launches;
}

Verification verify(const Recording &recording, const Report &report,
                    const AnalysisOptions &options) {
  return Verifier(recording, report).run(options);
}

} // namespace warplint
