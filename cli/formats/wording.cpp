#include "cli/formats/wording.h"

#include "analysis/report/gpus.h"
#include "analysis/report/names.h"
#include "support/printable.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

namespace warplint {
namespace {

std::string describeExtents(const Extents &extents) {
  if (extents == Extents())
    return "unknown";
  std::vector<std::string> sizes;
  for (const std::optional<uint32_t> &size : extents)
    sizes.push_back(size ? std::to_string(*size) : "?");
  while (sizes.size() > 1 && sizes.back() == "1")
    sizes.pop_back();
  return llvm::join(sizes, "x");
}

std::string describeCoverage(const Outcome &outcome) {
  const Report &report = outcome.report;
  std::vector<std::string> models;
  models.reserve(report.gpus.size());
  for (const Gpu &gpu : report.gpus)
    models.push_back(gpu.name + (isMeasured(gpu) ? " (measured model)" : " (documented model)"));
  size_t kernels = llvm::count_if(report.kernels, [](auto &it) { return it.skipped.empty(); });
  return llvm::formatv("Analysed {0} and {1} in {2}, for {3} and {4}.", counted(kernels, "kernel"),
                       counted(report.accesses.size(), "access", "accesses"),
                       counted(outcome.files.size(), "file"), llvm::join(models, ", "),
                       nameOf(report.compiler));
}

/// " Left out: 2 kernels (not matching --kernel), 1 (it does not compile)."
std::string describeLeftOut(const Outcome &outcome) {
  std::map<llvm::StringRef, size_t> byReason;
  for (const KernelInfo &kernel :
       llvm::concat<const KernelInfo>(outcome.report.kernels, outcome.leftOut))
    if (!kernel.skipped.empty())
      ++byReason[llvm::StringRef(kernel.skipped).split(": ").first];
  std::string text;
  for (auto [reason, number] : byReason)
    text += (text.empty() ? " Left out: " + counted(number, "kernel") : ", " + withCommas(number)) +
            " (" + printable(reason) + ")";
  return text.empty() ? "" : text + ".";
}

std::string describeGaps(const Outcome &outcome) {
  const Report &report = outcome.report;
  size_t kernels = llvm::count_if(report.kernels, [](auto &it) { return !it.skipped.empty(); });
  size_t launches =
      llvm::count_if(report.launches, [](auto &it) { return !it.incomplete.empty(); });
  size_t accesses = llvm::count_if(
      report.accesses, [](const Access &it) { return it.certainty == Certainty::Unknown; });
  std::string gaps = "Not analysed: " + counted(kernels, "kernel") + ", " +
                     counted(accesses, "access", "accesses");
  if (launches != 0)
    gaps += "; " + counted(launches, "launch", "launches") + " stopped early";
  if (size_t errors = llvm::count_if(outcome.problems, [](auto &it) { return it.fatal; }))
    gaps += "; more may be missing, after " + counted(errors, "error");
  return gaps + "." + describeLeftOut(outcome);
}

} // namespace

std::string describeLaunch(const Launch &launch) {
  constexpr std::array origins{"from the recording",     "from the command line",
                               "from the configuration", "from the host code",
                               "from Triton's cache",    "assumed"};
  std::string text = "grid " + describeExtents(launch.grid) + ", block " +
                     describeExtents(launch.block) + ", " +
                     origins[static_cast<size_t>(launch.origin)];
  if (launch.location)
    text += (launch.origin == LaunchOrigin::HostCode ? " at " : " and ") +
            placeOf({launch.location->file, launch.location->line});
  if (launch.times > 1)
    text += ", " + withCommas(launch.times) + " times";
  return text;
}

std::string describeKind(const Access &access) {
  return llvm::formatv("{0} {1}, {2} B", nameOf(access.space), nameOf(access.op), access.bytes);
}

std::string perRequest(const Report &report, const Access &access, size_t gpu) {
  auto average = [&](const Counts &counts) -> std::string {
    Cost cost = headline(report.gpus[gpu], access.space, counts);
    auto requests = static_cast<double>(counts.requests);
    return requests == 0 ? "-"
                         : decimal(static_cast<double>(cost.actual) / requests) + "/" +
                               decimal(static_cast<double>(cost.ideal) / requests);
  };
  if (!access.totals.empty())
    return average(access.totals[gpu]);
  // The lanes of a copy do not tell all that it takes.
  if (access.typical && access.certainty != Certainty::Unknown &&
      count(report.gpus[0], *access.typical).sectors >= access.best.sectors)
    return average(count(gpuFor(report, access, gpu), *access.typical));
  if (gpu != 0 || access.worst.requests == 0)
    return "-";
  return llvm::formatv("{0}-{1}", headline(report.gpus[0], access.space, access.best).actual,
                       headline(report.gpus[0], access.space, access.worst).actual);
}

std::string plainName(const KernelInfo &kernel) {
  return kernel.name.substr(0, kernel.name.find('<'));
}

std::vector<std::string> summarise(const Outcome &outcome) {
  const Report &report = outcome.report;
  std::vector<std::string> found;
  for (Severity severity : {Severity::Error, Severity::Warning, Severity::Remark}) {
    size_t number =
        llvm::count_if(report.findings, [&](const Finding &it) { return it.severity == severity; });
    if (number != 0 || severity == Severity::Warning)
      found.push_back(counted(number, nameOf(severity)));
  }
  std::map<Certainty, size_t> certainties;
  for (const Access &access : report.accesses)
    ++certainties[access.certainty];
  std::vector<std::string> shares;
  shares.reserve(certainties.size());
  for (auto [certainty, number] : certainties)
    shares.push_back(withCommas(number) + " " + nameOf(certainty).str());
  return {llvm::join(found, ", ") + ". " + describeCoverage(outcome),
          (shares.empty() ? "" : "Counts: " + llvm::join(shares, ", ") + ". ") +
              describeGaps(outcome)};
}

} // namespace warplint
