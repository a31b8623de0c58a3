#include "driver/recorded_code.h"

#include "driver/binary.h"
#include "support/symbol.h"

namespace warplint {

llvm::Expected<std::vector<Job>> jobsForRecordedCode(Recording &recording, const Job &pattern) {
  if (recording.cubins.empty())
    return llvm::createStringError(
        "the recording holds no machine code, so name the program's sources or its binary, or a "
        "build folder with -p; or record again, without --no-code");
  std::map<size_t, std::vector<RecordedLaunch *>> byCubin;
  for (RecordedLaunch &launch : recording.launches)
    if (launch.cubin && launch.arch == recording.launches.front().arch)
      byCubin[*launch.cubin].push_back(&launch);

  std::vector<Job> jobs;
  std::map<std::string, unsigned> lastVariant;
  for (const auto &[cubin, launches] : byCubin) {
    Job &job = jobs.emplace_back(pattern);
    job.cubin = recording.cubins[cubin];
    unsigned variant = 1;
    for (const RecordedLaunch *launch : launches)
      variant = std::max(variant, lastVariant[signatureOf(launch->symbol)] + 1);
    if (variant > 1)
      job.variant = " #" + std::to_string(variant);
    for (RecordedLaunch *launch : launches) {
      std::string signature = signatureOf(launch->symbol);
      lastVariant[signature] = variant;
      for (const Launch &call : launch->calls)
        if (auto &own = job.settings.recorded[signature]; !llvm::is_contained(own, call))
          own.push_back(call);
      launch->symbol = variantSymbol(launch->symbol, job.variant);
    }
  }
  if (jobs.empty())
    return llvm::createStringError("the recording holds no machine code for " +
                                   recording.launches.front().arch + ", so name the sources");
  return jobs;
}

} // namespace warplint
