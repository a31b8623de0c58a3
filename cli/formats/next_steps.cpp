#include "cli/formats/next_steps.h"

#include "analysis/report/brief.h"
#include "analysis/report/findings.h"
#include "project/database/file_kind.h"
#include "support/wording.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

constexpr size_t mostKernels = 3;

bool isWarning(const Finding &finding) { return finding.severity != Severity::Remark; }

/// How many lanes meet in such an atomic is a guess, and it gets no remedy.
bool restsOnRetries(const Finding &finding) {
  return finding.check == Check::AtomicContention && finding.remedies.empty();
}

/// In the launch and on the device that were priced.
std::optional<double> gainAsPriced(const Finding &finding) {
  return finding.gainCondition.empty() ? finding.gain : 1.0;
}

std::string quotedName(const KernelInfo &kernel) { return inQuotes(shortName(kernel.name)); }

/// The warnings and the priced remarks that are listed under one kernel.
struct Prospect {
  unsigned kernel = 0;
  /// The highest in rank.
  const Finding *first = nullptr;
  unsigned findings = 0;
  double savedNanoseconds = 0;
  std::optional<double> gain;
};

/// By kernel, the sum over its launches.
std::vector<LaunchCost> costsOf(const Report &report) {
  std::vector<LaunchCost> costs(report.kernels.size());
  for (const LaunchInfo &launch : report.launches)
    if (launch.cost)
      addCost(costs[launch.kernel], *launch.cost);
  return costs;
}

/// The kernels with a warning, and those whose remarks promise a gain. By severity, and then by the
/// time saved.
std::vector<Prospect> prospectsOf(const Report &report) {
  llvm::MapVector<unsigned, Prospect> byKernel;
  for (const Finding &finding : report.findings)
    if (std::optional<unsigned> kernel = mainKernel(finding, report);
        kernel && (isWarning(finding) || (finding.gain && !restsOnRetries(finding)))) {
      Prospect &prospect = byKernel.insert({*kernel, {*kernel, &finding}}).first->second;
      ++prospect.findings;
      prospect.savedNanoseconds += static_cast<double>(finding.savedNanoseconds);
      prospect.gain = std::max(prospect.gain, gainAsPriced(finding));
    }
  std::vector<LaunchCost> costs = costsOf(report);
  std::vector<Prospect> prospects;
  for (auto &[kernel, prospect] : byKernel) {
    // Each of several cures may gain little while the others are not made.
    if (const LaunchCost &cost = costs[kernel]; prospect.findings > 1 && cost.idealNanoseconds != 0)
      prospect.gain =
          std::max(prospect.gain.value_or(1), static_cast<double>(cost.nanoseconds) /
                                                  static_cast<double>(cost.idealNanoseconds));
    if (isWarning(*prospect.first) || prospect.gain >= worthwhileGain)
      prospects.push_back(prospect);
  }
  llvm::sort(prospects, [](const Prospect &a, const Prospect &b) {
    return std::tie(a.first->severity, a.savedNanoseconds, b.first) >
           std::tie(b.first->severity, b.savedNanoseconds, a.first);
  });
  return prospects;
}

/// "'norms' (norms.cu:9): up to 23 times as fast"
std::string describeProspect(const Prospect &prospect, const Report &report) {
  const Location &place = prospect.first->location;
  std::string text =
      quotedName(report.kernels[prospect.kernel]) + " (" + placeOf({place.file, place.line}) + ")";
  if (!prospect.gain || prospect.first->severity == Severity::Error)
    return text;
  if (*prospect.gain < noticeableGain)
    return text + ", though it gains nothing at these sizes";
  return text + ": up to " + gainText(*prospect.gain) + " as fast" +
         (isWarning(*prospect.first) ? "" : ", with its remarks cured");
}

/// Whether a fix can write one of its remedies. Others change data that unseen code shares, or a
/// library's call.
bool hasWritableRemedy(const Finding &finding) {
  return llvm::any_of(finding.remedies, [&](const Remedy &it) {
    using namespace remedy;
    if (it.as<ChangeSpace>())
      return finding.check == Check::ConstantDivergence;
    return !(it.as<ChangeAlgorithm>() || it.as<SeparateFields>() || it.as<TransposeArray>() ||
             it.as<PadPitch>() || it.as<ShiftArray>());
  });
}

std::string adviseUntriedFixes(const Report &report) {
  size_t curable = 0;
  std::optional<double> gain;
  for (const Finding &finding : llvm::make_filter_range(report.findings, isWarning))
    if (hasWritableRemedy(finding) &&
        gainAsPriced(finding).value_or(worthwhileGain) >= worthwhileGain) {
      ++curable;
      gain = std::max(gain, gainAsPriced(finding));
    }
  if (curable == 0)
    return "--fix is not expected to gain here; --show-fixes tries all the same.";
  return "--fix may cure " + counted(static_cast<double>(curable), "warning") +
         (gain ? ", for up to " + gainText(*gain) + " the speed" : "") +
         "; --show-fixes tries that, and shows the edits.";
}

/// "--fix would speed up 'a' (2.0 times) and 'b' (1.3 times)", for the kernels that gain more with
/// `consent` than `known` says. It raises `known`, which is by kernel.
std::string gainsWith(llvm::StringRef options, Consent consent, const Report &report,
                      std::map<unsigned, double> &known) {
  llvm::MapVector<unsigned, const Fix *> better;
  for (const Finding &finding : report.findings) {
    const Fix *fix = chooseFix(finding, consent);
    std::optional<unsigned> kernel = fix ? mainKernel(finding, report) : std::nullopt;
    if (kernel && fix->gain.value_or(1) > known[*kernel]) {
      known[*kernel] = fix->gain.value_or(1);
      better[*kernel] = fix;
    }
  }
  if (better.empty())
    return "";
  std::vector<std::string> items;
  for (auto [kernel, fix] : better.getArrayRef().take_front(mostKernels))
    items.push_back(quotedName(report.kernels[kernel]) +
                    (fix->gain ? " (" + gainText(*fix->gain) + ")" : ""));
  if (better.size() > mostKernels)
    items.push_back(counted(static_cast<double>(better.size() - mostKernels), "more kernel"));
  return options.str() + " would speed up " + listed(items);
}

std::string adviseTriedFixes(const Report &report) {
  std::map<unsigned, double> known;
  std::vector<std::string> parts{gainsWith("--fix", {}, report, known),
                                 gainsWith("--fix --reorder", {.reorders = true}, report, known),
                                 gainsWith("--fix --reorder --unsafe-fixes",
                                           {.reorders = true, .unsafe = true}, report, known)};
  std::erase(parts, "");
  return parts.empty() ? "" : llvm::join(parts, "; ") + ".";
}

} // namespace

std::vector<std::string> adviseKernels(const Report &report) {
  std::vector<Prospect> prospects = prospectsOf(report);
  std::vector<std::string> lines;
  for (const Prospect &prospect : llvm::ArrayRef(prospects).take_front(mostKernels))
    lines.push_back((lines.empty() ? "Look first at " : "Then at ") +
                    describeProspect(prospect, report) + ".");
  if (size_t more = prospects.size() - lines.size())
    lines.back() +=
        " " + counted(static_cast<double>(more), "more kernel follows", "more kernels follow") +
        ".";
  return lines;
}

std::string adviseFixes(const Outcome &outcome, bool wereTried) {
  const Report &report = outcome.report;
  if (std::string gains = wereTried ? adviseTriedFixes(report) : ""; !gains.empty())
    return gains;
  auto isCurable = [](const Finding &it) { return isWarning(it) && !it.accesses.empty(); };
  auto isSource = [](const std::string &file) { return kindOfFile(file) == FileKind::Source; };
  if (llvm::none_of(report.findings, isCurable) || llvm::none_of(outcome.files, isSource))
    return "";
  return wereTried ? "No fix is offered." : adviseUntriedFixes(report);
}

std::string adviseAll(const Report &report) {
  if (report.findings.empty())
    return "";
  size_t remarks = llvm::count_if(report.findings, isMinor);
  size_t notes = 0;
  for (const Finding &finding : report.findings)
    if (!isMinor(finding))
      notes += llvm::count_if(finding.notes, isAbridged);
  std::vector<std::string> items;
  if (remarks != 0)
    items.push_back(counted(static_cast<double>(remarks), "remark") + " in full");
  if (notes != 0)
    items.push_back(counted(static_cast<double>(notes), "note"));
  if (!report.accesses.empty())
    items.push_back("a table of " +
                    counted(static_cast<double>(report.accesses.size()), "access", "accesses"));
  return items.empty() ? "" : "--all adds " + listed(items) + ".";
}

} // namespace warplint
