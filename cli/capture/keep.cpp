#include "cli/capture/keep.h"

#include "cli/jobs/plan.h"
#include "project/compile/built_code.h"
#include "support/isolate.h"
#include "support/output.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>

namespace warplint {

void keepObjects(llvm::StringRef text, llvm::sys::TimePoint<> start,
                 const std::string &cacheDirectory) {
  llvm::SmallString<128> database;
  if (llvm::sys::fs::createTemporaryFile("warplint-capture", "json", database))
    return;
  llvm::FileRemover remover(database);
  if (llvm::errorToBool(writeOutput(database, [&](llvm::raw_ostream &out) { out << text; })))
    return;
  SourceOptions sources;
  sources.buildDirectory = database.str();
  for (Job &job : llvm::expectedToOptional(planJobs(sources)).value_or(std::vector<Job>())) {
    job.settings.cacheDirectory = cacheDirectory;
    if (job.error.empty())
      llvm::consumeError(isolate([&] {
                           keepBuiltCode(job.source, job.settings, start);
                           return std::string();
                         }).takeError());
  }
}

} // namespace warplint
