#include "cli/apply_fixes.h"

#include "analysis/report/outcome.h"
#include "cli/formats/source_cache.h"
#include "plugin/fixes/apply.h"
#include "support/output.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include <set>

namespace warplint {
namespace {

/// By file.
using Changes = std::map<std::string, std::vector<Edit>>;

/// `changes` with the edits of `fix`, unless they clash, are there already or do not fit the files.
std::optional<Changes> with(Changes changes, const Fix &fix, SourceCache &sources) {
  for (const Edit &edit : fix.edits) {
    std::vector<Edit> &inFile = changes[edit.range.file];
    if (llvm::any_of(inFile, [&](const Edit &it) { return it.range == edit.range; }))
      return std::nullopt;
    inFile.push_back(edit);
    if (llvm::errorToBool(applyEdits(sources.contents(edit.range.file), inFile).takeError()))
      return std::nullopt;
  }
  return changes;
}

} // namespace

llvm::Expected<std::vector<const Finding *>> applyFixes(const Report &report, bool allowUnsafe,
                                                        llvm::sys::TimePoint<> analysed) {
  SourceCache sources;
  Changes changes;
  std::set<Location> fixedKernels;
  std::vector<const Finding *> fixed;
  for (const Finding &finding : report.findings) {
    const Fix *fix = chooseFix(finding, allowUnsafe);
    std::set<Location> kernels;
    for (unsigned index : finding.accesses)
      kernels.insert(report.kernelOf(report.accesses[index]).location);
    if (fix == nullptr ||
        llvm::any_of(kernels, [&](const Location &it) { return fixedKernels.contains(it); }))
      continue;
    if (std::optional<Changes> more = with(changes, *fix, sources)) {
      changes = std::move(*more);
      fixedKernels.merge(kernels);
      fixed.push_back(&finding);
    }
  }

  std::map<std::string, std::string> texts;
  for (const auto &[file, edits] : changes) {
    llvm::sys::fs::file_status status;
    if (llvm::sys::fs::status(file, status) ||
        (status.getLastModificationTime() > analysed &&
         status.getLastModificationTime() <= std::chrono::system_clock::now()))
      return llvm::createStringError("'" + file + "' changed during the analysis; run again");
    texts[file] = llvm::cantFail(applyEdits(sources.contents(file), edits));
  }
  if (llvm::Error error = replaceFiles(texts))
    return error;
  return fixed;
}

} // namespace warplint
