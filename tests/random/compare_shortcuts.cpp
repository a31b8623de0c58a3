// compare_shortcuts FILE: analyses a file as usual, and again with every warp and iteration run by
// itself. Fails if any total differs.

#include "cli/jobs/plan.h"
#include "plugin/lint.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

using namespace warplint;

int main(int argc, char **argv) {
  if (argc != 2)
    return 2;
  Job job = llvm::ExitOnError()(planJobs({.files = {argv[1]}})).at(0);
  job.settings.analysis.stepBudget = uint64_t{1} << 40;
  Report inBulk = lint(job.source, job.settings).report;
  job.settings.analysis.shortcuts = false;
  Report oneByOne = lint(job.source, job.settings).report;

  size_t equal = 0;
  for (auto [a, b] : llvm::zip(inBulk.accesses, oneByOne.accesses)) {
    if (!a.totals.empty() && a.totals == b.totals)
      ++equal;
    else
      llvm::outs() << a.location.file << ':' << a.location.line << ": the totals differ\n";
  }
  llvm::outs() << equal << " of " << oneByOne.accesses.size() << " accesses are equal\n";
  return equal > 0 && equal == oneByOne.accesses.size() ? 0 : 1;
}
