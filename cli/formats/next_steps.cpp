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

/// In the launch and on the device that were priced.
std::optional<double> gainAsPriced(const Finding &finding) {
  return finding.gainCondition.empty() ? finding.gain : 1.0;
}

std::string quotedName(const KernelInfo &kernel) { return inQuotes(shortName(kernel.name)); }

/// The warnings that are listed under one kernel.
struct Prospect {
  unsigned kernel = 0;
  /// The highest in rank.
  const Finding *first = nullptr;
  unsigned warnings = 0;
  double savedNanoseconds = 0;
  std::optional<double> gain;

  bool isUrgent() const { return first->severity == Severity::Error; }
  bool pays() const { return gain.value_or(1) >= noticeableGain; }
};

/// How many times as fast a kernel's launches would be with all their findings cured.
double idealGain(unsigned kernel, const Report &report) {
  LaunchCost sum;
  for (const LaunchInfo &launch : report.launches)
    if (launch.kernel == kernel && launch.cost)
      addCost(sum, *launch.cost);
  return static_cast<double>(sum.nanoseconds) /
         static_cast<double>(std::max<uint64_t>(sum.idealNanoseconds, 1));
}

/// Errors first, and then by the time saved.
std::vector<Prospect> prospectsOf(const Report &report) {
  llvm::MapVector<unsigned, Prospect> byKernel;
  for (const Finding &finding : llvm::make_filter_range(report.findings, isWarning))
    if (std::optional<unsigned> kernel = mainKernel(finding, report)) {
      Prospect &prospect = byKernel.insert({*kernel, {*kernel, &finding}}).first->second;
      ++prospect.warnings;
      prospect.savedNanoseconds += static_cast<double>(finding.savedNanoseconds);
      prospect.gain = std::max(prospect.gain, gainAsPriced(finding));
    }
  std::vector<Prospect> prospects;
  llvm::append_range(prospects, llvm::make_second_range(byKernel));
  llvm::sort(prospects, [](const Prospect &a, const Prospect &b) {
    return std::tuple(a.isUrgent(), a.savedNanoseconds, b.first) >
           std::tuple(b.isUrgent(), b.savedNanoseconds, a.first);
  });
  return prospects;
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
    return "The remedies promise no gain that --fix could bring; --show-fixes tries all the same.";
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

std::string adviseKernels(const Report &report) {
  std::vector<Prospect> prospects = prospectsOf(report);
  if (prospects.empty())
    return "";
  size_t all = prospects.size();
  prospects.resize(std::min(all, mostKernels));
  std::vector<std::string> items;
  for (Prospect &prospect : prospects) {
    // Each of several cures may gain little while the others are not made.
    if (prospect.warnings > 1 && prospect.gain)
      prospect.gain = std::max(*prospect.gain, idealGain(prospect.kernel, report));
    const Location &place = prospect.first->location;
    std::string worth = prospect.pays() ? ", up to " + gainText(*prospect.gain) + " as fast"
                        : prospect.gain && !prospect.isUrgent() ? ", no gain at these sizes"
                                                                : "";
    items.push_back(quotedName(report.kernels[prospect.kernel]) + " (" +
                    placeOf({place.file, place.line}) + worth + ")");
  }
  std::string text = "Look first at " + items.front();
  items.erase(items.begin());
  if (all > mostKernels)
    items.push_back(counted(static_cast<double>(all - mostKernels), "more kernel"));
  return text + (items.empty() ? "" : ", then at " + listed(items)) + ".";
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
