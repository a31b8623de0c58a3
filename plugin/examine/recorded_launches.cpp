#include "plugin/examine/recorded_launches.h"

#include "plugin/source/files.h"
#include "support/symbol.h"
#include "support/wording.h"

#include <clang/AST/ASTContext.h>

#include <set>

namespace warplint {
namespace {

/// Of a pointer, only its place within 256 bytes is the same in each run.
bool agrees(const ArgumentField &field, const Argument &recorded) {
  unsigned known = field.kind == ArgumentField::Kind::Bits         ? field.bytes
                   : field.kind == ArgumentField::Kind::Allocation ? 1
                                                                   : 0;
  for (const ArgumentField &other : recorded)
    for (unsigned byte = 0; byte < known; ++byte)
      if (unsigned at = field.offset + byte - other.offset;
          at < other.bytes && ((field.value >> 8 * byte) ^ (other.value >> 8 * at)) % 256 != 0)
        return false;
  return true;
}

bool mayBe(const Launch &host, const Launch &recorded) {
  auto fits = [](std::optional<uint32_t> own, std::optional<uint32_t> other) {
    return !own || own == other;
  };
  for (auto [fields, bytes] : llvm::zip(host.arguments, recorded.arguments))
    for (const ArgumentField &field : fields)
      if (!agrees(field, bytes))
        return false;
  return std::ranges::equal(host.grid, recorded.grid, fits) &&
         std::ranges::equal(host.block, recorded.block, fits);
}

} // namespace

std::vector<std::string> dropOutdatedLaunches(const Unit &unit, Settings &settings) {
  if (!settings.whyOutdated || settings.onlyRecorded)
    return {};
  SourceFiles files(unit.ast.getSourceManager(), unit.ast.getLangOpts());
  std::vector<std::string> paths = files.allFiles();
  std::erase_if(paths, [&](const std::string &path) { return !files.userFile(path); });
  llvm::sort(paths);
  std::set<std::string> notices;
  std::erase_if(settings.recorded, [&](const auto &entry) {
    std::string why = settings.whyOutdated(entry.first, paths);
    if (!why.empty())
      notices.insert("measured counts are dropped where the code has changed: " + why +
                     ", so its recorded launches are out of date too; record again");
    return !why.empty();
  });
  return {notices.begin(), notices.end()};
}

std::vector<Launch> withUnrecorded(llvm::ArrayRef<Launch> recorded, llvm::ArrayRef<Launch> host) {
  std::vector<Launch> launches = recorded;
  for (const Launch &launch : host)
    if (launch.origin == LaunchOrigin::HostCode &&
        llvm::none_of(recorded, [&](const Launch &it) { return mayBe(launch, it); }))
      launches.push_back(launch);
  return launches;
}

void noteUnrecorded(const Settings &settings, Outcome &outcome) {
  std::set<std::string> names;
  for (const LaunchInfo &info : outcome.report.launches)
    if (const KernelInfo &kernel = outcome.report.kernels[info.kernel];
        info.launch.origin == LaunchOrigin::HostCode &&
        settings.recorded.contains(signatureOf(kernel.symbol)))
      names.insert(inQuotes(shortName(kernel.name)));
  if (!names.empty())
    outcome.notices.push_back("launches of " + listed(std::vector(names.begin(), names.end())) +
                              " that the recording lacks are taken from the host code; if it is "
                              "out of date, record again");
}

} // namespace warplint
